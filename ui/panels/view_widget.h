#pragma once

#include "ui/panels/zoomable_widget.h"
#include "ui/views/view.h"

namespace evoscope {

/// Shows a view of the run in front. A click chooses what is under it or goes to the scene's editor. The keyboard moves
/// a pointer of its own, and so can do all that the mouse does.
class ViewWidget : public ZoomableWidget {
    Q_OBJECT

public:
    explicit ViewWidget(const Scene& scene);

    const ViewKind* kind() const { return m_kind; }
    ViewState state() const override;
    /// Without the options that the user has left alone, which an export fills in differently.
    const ViewState& chosenState() const { return m_state; }

    void setKind(const ViewKind* kind);
    void setOption(const ViewOption& option, bool isOn);
    void setChoice(const ViewChoice& choice, int index);

    void setSearch(const QString& text);

Q_SIGNALS:
    void settingsChosen(const evoscope::Settings& settings);
    void clicked(const evoscope::Focus& focus);
    void erased();

protected:
    void paint(Canvas& canvas) override;
    void drag(QPointF from, QPointF to) override;
    void click(QPointF place) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    bool hasView() const;

    /// Null unless this view shows what is being edited.
    Editor* editor() const;

    /// Returns false if the drag did not begin on an axis that can be brushed.
    bool brush(QPointF from, QPointF to);

    /// Undoes the zoom, but keeps what has been brushed, which so filters the other axes.
    void refit();
    void eraseAt(QPointF place);
    void aimAt(QPointF place);
    void moveByKey(QPointF direction, Qt::KeyboardModifiers modifiers);

    const ViewKind* m_kind = nullptr;
    std::optional<Focus> m_focusAtPointer;
    Pointed m_pointed;
    std::vector<BrushAxis> m_brushAxes;
    std::optional<QPointF> m_brushedFrom;
    QList<QPointF> m_targets;
    qsizetype m_target = -1;
    bool m_isAiming = false; ///< The pointer is the keyboard's.
};

}
