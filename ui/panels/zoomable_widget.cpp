#include "ui/panels/zoomable_widget.h"

#include <QMouseEvent>

namespace evoscope {

ZoomableWidget::ZoomableWidget(const Scene& scene) : m_scene(scene)
{
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
}

void ZoomableWidget::zoomIn(int steps)
{
    if (m_mapping)
        zoom(m_mapping->pixels.center(), steps);
}

void ZoomableWidget::fit()
{
    m_state.zoom.reset();
    update();
}

void ZoomableWidget::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    const ViewState completed = state();
    Canvas canvas(painter, rect(), m_scene, completed, false);
    paint(canvas);
    m_mapping = canvas.mapping;
    if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
        painter.setPen(m_scene.theme->accent());
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(QRectF(rect()).adjusted(1.5, 0.5, -1.5, -1.5), 6, 6);
    }
}

void ZoomableWidget::setWindow(QRectF window)
{
    const double finest = 1e-11 * (std::abs(window.x()) + std::abs(window.y())) + 1e-200;
    if (!m_mapping || std::min(window.width(), window.height()) < finest || window.width() + window.height() > 1e100)
        return;
    m_state.zoom = m_mapping->window = window;
    update();
}

void ZoomableWidget::zoom(QPointF centre, double steps)
{
    if (!m_mapping)
        return;
    const double factor = std::pow(0.8, steps);
    const QPointF fixed = m_mapping->fromPixels(centre);
    const QRectF window = m_mapping->window;
    setWindow({fixed + (window.topLeft() - fixed) * factor, window.size() * factor});
}

void ZoomableWidget::drag(QPointF from, QPointF to)
{
    if (m_mapping)
        setWindow(m_mapping->window.translated(m_mapping->fromPixels(from) - m_mapping->fromPixels(to)));
}

void ZoomableWidget::wheelEvent(QWheelEvent* event)
{
    constexpr double axisRoom = 70; // Further out, the pointer is over another plot.
    if (m_mapping && m_mapping->pixels.adjusted(-axisRoom, -axisRoom, axisRoom, axisRoom).contains(event->position()))
        zoom(event->position(), event->angleDelta().y() / 120.0);
}

void ZoomableWidget::mousePressEvent(QMouseEvent* event)
{
    m_dragFrom = event->position();
    m_isDragging = false;
}

void ZoomableWidget::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF here = event->position();
    m_state.pointer = here;
    if (event->buttons() & Qt::LeftButton && (m_isDragging || (here - m_dragFrom).manhattanLength() > 4)) {
        m_isDragging = true;
        m_state.pointer.reset();
        drag(std::exchange(m_dragFrom, here), here);
    }
    update();
}

void ZoomableWidget::mouseReleaseEvent(QMouseEvent* event)
{
    if (m_isDragging || event->button() != Qt::LeftButton)
        return;
    m_state.pointer = event->position();
    click(event->position());
}

void ZoomableWidget::mouseDoubleClickEvent(QMouseEvent*)
{
    fit();
}

void ZoomableWidget::leaveEvent(QEvent*)
{
    m_state.pointer.reset();
    update();
}

}
