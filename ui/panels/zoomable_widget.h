#pragma once

#include "ui/plots/canvas.h"

#include <QWidget>

namespace evoscope {

/// Paints on a canvas, and lets the user zoom and pan whatever reports a mapping there.
class ZoomableWidget : public QWidget {
public:
    explicit ZoomableWidget(const Scene& scene);

    virtual ViewState state() const { return m_state; }

    /// About the middle; negative steps zoom out.
    void zoomIn(int steps);
    void fit();

protected:
    virtual void paint(Canvas& canvas) = 0;

    /// By default it pans.
    virtual void drag(QPointF from, QPointF to);
    virtual void click(QPointF /*place*/) {}

    void paintEvent(QPaintEvent*) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent*) override;
    void leaveEvent(QEvent*) override;

    const Scene& m_scene;
    ViewState m_state;
    std::optional<Mapping> m_mapping; ///< Of the latest painting.

private:
    /// The part that is nearest to a place; `wholeView` for the view's own mapping. Empty if nothing zooms.
    std::optional<int> partAt(QPointF place) const;
    void zoom(QPointF centre, double steps);
    void setWindow(int part, QRectF window);

    static constexpr int wholeView = -1;

    std::map<int, Mapping> m_parts; ///< With the view's own.
    QPointF m_pressedAt;

    QPointF m_dragFrom;
    bool m_isDragging = false;
};

}
