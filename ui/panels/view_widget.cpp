#include "ui/panels/view_widget.h"

#include "ui/tour_draft.h"
#include "ui/views/projection.h"

#include <QMouseEvent>

namespace evoscope {

ViewWidget::ViewWidget(const Scene& scene) : m_scene(scene)
{
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(200, 110);
}

ViewState ViewWidget::state() const
{
    return m_kind && m_scene.run ? m_kind->completed(m_state, *m_scene.run) : m_state;
}

void ViewWidget::setKind(const ViewKind* kind)
{
    if (std::exchange(m_kind, kind) != kind)
        fit();
    setAccessibleName(kind ? kind->title : QString());
}

void ViewWidget::setOption(const QString& label, bool isOn)
{
    m_state.options[label] = isOn;
    if (m_kind && m_kind->optionsMoveAxes)
        fit();
    update();
}

void ViewWidget::fit()
{
    m_state.zoom.reset();
    update();
}

void ViewWidget::paintEvent(QPaintEvent*)
{
    if (!m_kind || !m_scene.run || !m_scene.run->isLoaded() || !m_kind->suits(*m_scene.run))
        return;
    QPainter painter(this);
    const ViewState completed = state();
    Canvas canvas(painter, rect(), m_scene, completed, false);
    m_kind->paint(canvas);
    m_mapping = canvas.mapping;
    m_focusAtPointer = canvas.focusAtPointer;
    if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
        painter.setPen(m_scene.theme->accent());
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(QRectF(rect()).adjusted(1.5, 0.5, -1.5, -1.5), 6, 6);
    }
}

void ViewWidget::setWindow(QRectF window)
{
    const double finest = 1e-11 * (std::abs(window.x()) + std::abs(window.y())) + 1e-200;
    if (!m_mapping || std::min(window.width(), window.height()) < finest || window.width() + window.height() > 1e100)
        return;
    m_state.zoom = m_mapping->window = window;
    update();
}

void ViewWidget::zoom(QPointF centre, double factor)
{
    if (!m_mapping)
        return;
    const QPointF fixed = m_mapping->fromPixels(centre);
    const QRectF window = m_mapping->window;
    setWindow({fixed + (window.topLeft() - fixed) * factor, window.size() * factor});
}

TourDraft* ViewWidget::draft() const
{
    return m_mapping && m_kind && m_kind->name == "tour" ? m_scene.draft.get() : nullptr;
}

std::optional<int> ViewWidget::cityAt(QPointF pixel) const
{
    const Projection projection(*m_scene.run->problem.tour);
    const auto away = [&](Point place) {
        const QPointF flat = projection.project(place);
        return (m_mapping->toPixels(flat.x(), flat.y()) - pixel).manhattanLength();
    };
    const std::vector<Point>& places = draft()->outline().places;
    const auto nearest = std::ranges::min_element(places, {}, away);
    return away(*nearest) <= cityReach ? std::optional(int(nearest - places.begin())) : std::nullopt;
}

Point ViewWidget::placeAt(QPointF pixel) const
{
    const QRectF visible = m_mapping->pixels.adjusted(-8, -6, 8, 4); // A city dragged further would be lost to sight.
    pixel = {std::clamp(pixel.x(), visible.left(), visible.right()),
             std::clamp(pixel.y(), visible.top(), visible.bottom())};
    return Projection(*m_scene.run->problem.tour).unproject(m_mapping->fromPixels(pixel));
}

void ViewWidget::deleteCityAt(QPointF pixel)
{
    m_heldCity.reset();
    if (const auto city = cityAt(pixel))
        draft()->remove(*city);
    update();
}

void ViewWidget::wheelEvent(QWheelEvent* event)
{
    zoom(event->position(), std::pow(0.8, event->angleDelta().y() / 120.0));
}

void ViewWidget::mousePressEvent(QMouseEvent* event)
{
    m_dragFrom = event->position();
    m_isDragging = false;
    m_heldCity = draft() ? cityAt(m_dragFrom) : std::nullopt;
    if (draft() && event->button() == Qt::RightButton)
        deleteCityAt(m_dragFrom);
}

void ViewWidget::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF here = event->position();
    m_state.pointer = here;
    if (m_mapping && event->buttons() & Qt::LeftButton && (m_isDragging || (here - m_dragFrom).manhattanLength() > 4)) {
        m_isDragging = true;
        m_state.pointer.reset();
        if (draft() && m_heldCity && *m_heldCity < draft()->outline().size())
            draft()->move(*m_heldCity, placeAt(here));
        else
            setWindow(m_mapping->window.translated(m_mapping->fromPixels(m_dragFrom) - m_mapping->fromPixels(here)));
        m_dragFrom = here;
    }
    update();
}

void ViewWidget::mouseReleaseEvent(QMouseEvent* event)
{
    if (m_isDragging || event->button() != Qt::LeftButton)
        return;
    m_state.pointer = event->position();
    if (draft() && !cityAt(event->position()) && draft()->outline().size() < mostCities)
        draft()->add(placeAt(event->position()));
    repaint(); // Painting finds out what is under the pointer.
    Q_EMIT clicked(m_focusAtPointer.value_or(Focus()));
}

void ViewWidget::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (draft())
        mousePressEvent(event);
    else
        fit();
}

void ViewWidget::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Plus || event->key() == Qt::Key_Equal || event->key() == Qt::Key_Minus)
        zoom(rect().center(), event->key() == Qt::Key_Minus ? 1.25 : 0.8);
    else if (draft() && m_state.pointer && (event->key() == Qt::Key_Delete || event->key() == Qt::Key_Backspace))
        deleteCityAt(*m_state.pointer);
    else
        QWidget::keyPressEvent(event);
}

void ViewWidget::leaveEvent(QEvent*)
{
    m_state.pointer.reset();
    update();
}

}
