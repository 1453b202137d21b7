#pragma once

#include "ui/views/view.h"

#include <QWidget>

namespace evoscope {

/// Shows a view, and lets the user zoom, pan and click it.
class ViewWidget : public QWidget {
    Q_OBJECT

public:
    explicit ViewWidget(const Scene& scene);

    const ViewKind* kind() const { return m_kind; }
    ViewState state() const;

    void setKind(const ViewKind* kind);
    void setOption(const QString& label, bool isOn);
    void fit();

Q_SIGNALS:
    void clicked(const evoscope::Focus& focus);

protected:
    void paintEvent(QPaintEvent*) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent*) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent*) override;

private:
    void zoom(QPointF centre, double factor);
    void setWindow(QRectF window);

    /// Null unless this view shows cities that are being edited.
    TourDraft* draft() const;
    std::optional<int> cityAt(QPointF pixel) const;
    Point placeAt(QPointF pixel) const;
    void deleteCityAt(QPointF pixel);

    const Scene& m_scene;
    const ViewKind* m_kind = nullptr;
    ViewState m_state;
    std::optional<Mapping> m_mapping;
    std::optional<Focus> m_focusAtPointer;
    QPointF m_dragFrom;
    bool m_isDragging = false;
    std::optional<int> m_heldCity;
};

}
