#pragma once

#include "ui/panels/zoomable_widget.h"
#include "ui/views/view.h"

namespace evoscope {

/// Shows a view of the run in front. A click chooses what is under it or, on a tour's draft, edits the cities.
class ViewWidget : public ZoomableWidget {
    Q_OBJECT

public:
    explicit ViewWidget(const Scene& scene);

    const ViewKind* kind() const { return m_kind; }
    ViewState state() const override;
    void setKind(const ViewKind* kind);
    void setOption(const ViewOption& option, bool isOn);

Q_SIGNALS:
    void clicked(const evoscope::Focus& focus);
    void cityDeleted();

protected:
    void paint(Canvas& canvas) override;
    void drag(QPointF from, QPointF to) override;
    void click(QPointF place) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    bool hasView() const;

    /// Null unless this view shows cities that are being edited.
    TourDraft* draft() const;
    std::optional<int> cityAt(QPointF pixel) const;
    Point placeAt(QPointF pixel) const;
    void deleteCityAt(QPointF pixel);

    const ViewKind* m_kind = nullptr;
    std::optional<Focus> m_focusAtPointer;
    std::optional<int> m_heldCity;
    bool m_hasMovedCity = false; ///< Since the button went down.
};

}
