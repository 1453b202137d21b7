#include "ui/labels.h"
#include "ui/maps/projection.h"
#include "ui/tours/tour_ui.h"

namespace evoscope {
namespace {

class CityEditor final : public Editor {
public:
    explicit CityEditor(const Scene& scene)
        : m_original(scene.run->problem.share<TourProblem>()),
          m_projection(m_original->places, m_original->isGeographic),
          m_draft(*m_original, scene.snapshot() ? scene.snapshot()->as<TourSnapshot>().route : std::vector<int>())
    {
    }

    const TourDraft& cities() const { return m_draft; }
    std::any draft() const override { return m_draft; }

    void press(const Mapping& mapping, QPointF place) override
    {
        m_held = cityAt(mapping, place);
        m_hasMoved = false;
    }

    bool drag(const Mapping& mapping, QPointF place) override
    {
        if (!m_held || *m_held >= m_draft.outline().size())
            return false;
        if (std::exchange(m_hasMoved, true))
            m_draft.undo(); // A whole drag is one change.
        m_draft.move(*m_held, placeAt(mapping, place));
        return true;
    }

    void click(const Mapping& mapping, QPointF place) override
    {
        if (!cityAt(mapping, place) && m_draft.outline().size() < mostCities)
            m_draft.add(placeAt(mapping, place));
    }

    bool erase(const Mapping& mapping, QPointF place) override
    {
        m_held.reset();
        const auto city = cityAt(mapping, place);
        if (city)
            m_draft.remove(*city);
        return city.has_value();
    }

    void undo() override { m_draft.undo(); }

    Notice notice() const override
    {
        QString losses;
        for (const auto& [role, member] : {std::pair{"start", &TourProblem::start}, {"end", &TourProblem::end}}) {
            if (const std::optional<int> stop = *m_original.*member; stop && !(m_draft.outline().*member))
                losses += QString("You have deleted the %1, “%2”, so the route has no fixed %1 any more.\n")
                              .arg(role, shortened(QString::fromStdString(m_original->nameOf(*stop)), 40));
        }
        return {
            losses +
                "Click to add a city, drag to move one, and right-click to delete one. Ctrl+Z undoes, and E cancels.\n"
                "With keys: Up and Down pick, Shift+arrows move, Ctrl+arrows aim, Return adds, and Delete deletes.",
            !losses.isEmpty()};
    }

private:
    std::optional<int> cityAt(const Mapping& mapping, QPointF pixel) const
    {
        const auto away = [&](Point place) {
            const QPointF flat = m_projection.project(place);
            return (mapping.toPixels(flat.x(), flat.y()) - pixel).manhattanLength();
        };
        const std::vector<Point>& places = m_draft.outline().places;
        const auto nearest = std::ranges::min_element(places, {}, away);
        return away(*nearest) <= cityReach ? std::optional(int(nearest - places.begin())) : std::nullopt;
    }

    Point placeAt(const Mapping& mapping, QPointF pixel) const
    {
        const QRectF visible = mapping.pixels.adjusted(-8, -6, 8, 4); // A city dragged further would be lost to sight.
        pixel = {std::clamp(pixel.x(), visible.left(), visible.right()),
                 std::clamp(pixel.y(), visible.top(), visible.bottom())};
        return m_projection.unproject(mapping.fromPixels(pixel));
    }

    std::shared_ptr<const TourProblem> m_original;
    Projection m_projection;
    TourDraft m_draft;
    std::optional<int> m_held;
    bool m_hasMoved = false; ///< Since the button went down.
};

}

std::shared_ptr<Editor> makeCityEditor(const Scene& scene)
{
    return std::make_shared<CityEditor>(scene);
}

const TourDraft* draftOf(const Scene& scene)
{
    const auto* editor = dynamic_cast<const CityEditor*>(scene.editor.get());
    return editor ? &editor->cities() : nullptr;
}

}
