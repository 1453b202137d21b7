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
    if (const auto part = partAt(m_state.pointer.value_or(QPointF())))
        zoom(m_parts.at(*part).pixels.center(), steps);
}

void ZoomableWidget::fit()
{
    m_state.zoom.reset();
    m_state.partZooms.clear();
    m_state.brushes.clear();
    update();
}

void ZoomableWidget::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    const ViewState completed = state();
    Canvas canvas(painter, rect(), m_scene, completed, false);
    paint(canvas);
    m_mapping = canvas.mapping;
    m_parts = canvas.partMappings;
    if (m_mapping)
        m_parts[wholeView] = *m_mapping;
    if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
        painter.setPen(m_scene.theme->accent());
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(QRectF(rect()).adjusted(1.5, 0.5, -1.5, -1.5), 6, 6);
    }
}

std::optional<int> ZoomableWidget::partAt(QPointF place) const
{
    const auto nearest = std::ranges::min_element(m_parts, {}, [&](const auto& part) {
        const QRectF box = part.second.pixels;
        return QLineF(place, {clip(place.x(), box.left(), box.right()), clip(place.y(), box.top(), box.bottom())})
            .length();
    });
    return nearest == m_parts.end() ? std::nullopt : std::optional(nearest->first);
}

void ZoomableWidget::setWindow(int part, QRectF window)
{
    const double finest = 1e-11 * (std::abs(window.x()) + std::abs(window.y())) + 1e-200;
    if (std::min(window.width(), window.height()) < finest || window.width() + window.height() > 1e100)
        return;
    m_parts.at(part).window = window;
    if (part == wholeView) {
        m_state.zoom = window;
        m_mapping = m_parts.at(part);
    } else {
        m_state.partZooms[part] = window;
    }
    update();
}

void ZoomableWidget::zoom(QPointF centre, double steps)
{
    const std::optional<int> part = partAt(centre);
    if (!part)
        return;
    const double factor = std::pow(0.8, steps);
    const QPointF fixed = m_parts.at(*part).fromPixels(centre);
    const QRectF window = m_parts.at(*part).window;
    setWindow(*part, {fixed + (window.topLeft() - fixed) * factor, window.size() * factor});
}

void ZoomableWidget::drag(QPointF from, QPointF to)
{
    if (const std::optional<int> part = partAt(m_pressedAt)) {
        const Mapping& mapping = m_parts.at(*part);
        setWindow(*part, mapping.window.translated(mapping.fromPixels(from) - mapping.fromPixels(to)));
    }
}

void ZoomableWidget::wheelEvent(QWheelEvent* event)
{
    const double steps = event->angleDelta().y() / 120.0;
    if (m_mapping && m_mapping->isList)
        setWindow(wholeView, m_mapping->window.translated(0, 3 * steps));
    else
        zoom(m_mapping && m_mapping->isOrbit ? m_mapping->pixels.center() : event->position(), steps);
}

void ZoomableWidget::mousePressEvent(QMouseEvent* event)
{
    m_pressedAt = m_dragFrom = event->position();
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
