#include "gpu/tours/tour_draft.h"

#include <algorithm>
#include <numbers>
#include <utility>

namespace evoscope {

bool TourDraft::canEdit(const TourProblem& problem)
{
    const bool isFlat = problem.distances.metric <= Metric::Ceiling && problem.distances.heights.empty();
    return (isFlat || problem.isGeographic) && problem.fixedEdges.empty() && problem.distances.metric != Metric::Matrix;
}

TourDraft::TourDraft(const TourProblem& problem, std::vector<int> route)
    : m_outline{.distances = {.cities = problem.size()},
                .places = problem.places,
                .isGeographic = problem.isGeographic,
                .names = problem.names,
                .isOpen = problem.isOpen,
                .start = problem.start,
                .end = problem.end},
      m_route(std::move(route))
{
    for (int city = 0; city < problem.size(); ++city) {
        m_origins.emplace_back(city);
        if (int(m_route.size()) == city)
            m_route.push_back(city);
    }
}

double TourDraft::span(Point from, Point to) const
{
    if (!m_outline.isGeographic)
        return std::hypot(to.x - from.x, to.y - from.y);
    const double shrink = std::cos((from.y + to.y) / 2 * std::numbers::pi / 180);
    return std::hypot(std::remainder(to.x - from.x, 360) * shrink, to.y - from.y);
}

void TourDraft::remember()
{
    constexpr std::size_t mostCitiesRemembered = 2'000'000;
    std::list<TourDraft> past = std::exchange(m_past, {});
    past.push_back(*this);
    if (past.size() * m_route.size() > mostCitiesRemembered)
        past.pop_front();
    m_past = std::move(past);
}

void TourDraft::undo()
{
    if (m_past.empty())
        return;
    std::list<TourDraft> past = std::exchange(m_past, {});
    *this = std::move(past.back());
    past.pop_back();
    m_past = std::move(past);
}

int TourDraft::add(Point place)
{
    remember();
    const int city = m_outline.size();
    int position = city;
    double least = INFINITY;
    for (int leg = 0; leg < m_outline.legCount(); ++leg) {
        const Point from = m_outline.places[m_route[leg]];
        const Point to = m_outline.places[m_route[(leg + 1) % city]];
        if (const double detour = span(from, place) + span(place, to) - span(from, to); detour < least) {
            least = detour;
            position = leg + 1;
        }
    }
    m_route.insert(m_route.begin() + position, city);
    m_origins.emplace_back();
    m_outline.places.push_back(place);
    ++m_outline.distances.cities;
    while (int(m_outline.names.size()) == city) {
        const std::string name = "New " + std::to_string(++m_added);
        if (std::ranges::count(m_outline.names, name) == 0)
            m_outline.names.push_back(name);
    }
    return city;
}

void TourDraft::move(int city, Point place)
{
    remember();
    m_outline.places[city] = place;
}

void TourDraft::remove(int city)
{
    if (m_outline.size() == 1)
        return;
    remember();
    --m_outline.distances.cities;
    m_origins.erase(m_origins.begin() + city);
    m_outline.places.erase(m_outline.places.begin() + city);
    if (!m_outline.names.empty())
        m_outline.names.erase(m_outline.names.begin() + city);
    std::erase(m_route, city);
    for (int& other : m_route)
        other -= other > city;
    for (std::optional<int>* stop : {&m_outline.start, &m_outline.end})
        *stop = !*stop || *stop == city ? std::nullopt : std::optional(**stop - (**stop > city));
}

}
