#include "ui/panels/view_widget.h"

#include "ui/tour_draft.h"
#include "ui/views/projection.h"

#include <QMouseEvent>

namespace evoscope {

ViewWidget::ViewWidget(const Scene& scene) : ZoomableWidget(scene)
{
    setMinimumSize(200, 110);
}

bool ViewWidget::hasView() const
{
    return m_kind && m_scene.run && m_scene.run->isLoaded() && m_kind->suits(*m_scene.run);
}

ViewState ViewWidget::state() const
{
    return hasView() ? m_kind->completed(m_state, *m_scene.run) : m_state;
}

void ViewWidget::setKind(const ViewKind* kind)
{
    if (std::exchange(m_kind, kind) != kind)
        fit();
    setAccessibleName(kind ? kind->title : QString());
}

void ViewWidget::setOption(const ViewOption& option, bool isOn)
{
    for (const ViewOption& other : m_kind->options) {
        if (option.axis && other.axis)
            m_state.options[other.label] = false;
    }
    m_state.options[option.label] = isOn;
    if (m_kind->optionsMoveAxes)
        fit();
    update();
}

void ViewWidget::paint(Canvas& canvas)
{
    if (hasView())
        m_kind->paint(canvas);
    m_focusAtPointer = canvas.focusAtPointer;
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
    if (const auto city = cityAt(pixel)) {
        draft()->remove(*city);
        Q_EMIT cityDeleted();
    }
    update();
}

void ViewWidget::mousePressEvent(QMouseEvent* event)
{
    ZoomableWidget::mousePressEvent(event);
    m_heldCity = draft() ? cityAt(event->position()) : std::nullopt;
    m_hasMovedCity = false;
    if (draft() && event->button() == Qt::RightButton)
        deleteCityAt(event->position());
}

void ViewWidget::drag(QPointF from, QPointF to)
{
    if (!draft() || !m_heldCity || *m_heldCity >= draft()->outline().size()) {
        ZoomableWidget::drag(from, to);
        return;
    }
    if (std::exchange(m_hasMovedCity, true))
        draft()->undo(); // A whole drag is one change.
    draft()->move(*m_heldCity, placeAt(to));
}

void ViewWidget::click(QPointF place)
{
    if (draft() && !cityAt(place) && draft()->outline().size() < mostCities)
        draft()->add(placeAt(place));
    repaint(); // Painting finds out what is under the pointer.
    Q_EMIT clicked(m_focusAtPointer.value_or(Focus()));
}

void ViewWidget::mouseDoubleClickEvent(QMouseEvent* event)
{
    draft() ? mousePressEvent(event) : fit();
}

void ViewWidget::keyPressEvent(QKeyEvent* event)
{
    if (draft() && m_state.pointer && (event->key() == Qt::Key_Delete || event->key() == Qt::Key_Backspace))
        deleteCityAt(*m_state.pointer);
    else
        QWidget::keyPressEvent(event);
}

}
