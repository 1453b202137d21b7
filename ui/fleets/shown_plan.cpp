#include "ui/fleets/shown_plan.h"

#include "ui/maps/route_marks.h"
#include "ui/numbers.h"

namespace evoscope {
namespace {

void showFacts(Canvas& canvas, const std::pair<QString, Facts>& description)
{
    QStringList rows{description.first};
    for (const auto& [name, value] : description.second)
        rows << name + ": " + value;
    canvas.tooltip(rows);
}

}

ShownPlan::ShownPlan(const Scene& scene) : ShownPlan(scene, selectionOf(scene).snapshot.as<FleetSnapshot>().plan())
{
    if (scene.focus.node && *scene.focus.node < fleet.sites.size()) {
        selectedStop = int(*scene.focus.node);
        selectedRoute = routeOf(*selectedStop);
    }
    for (int route = 0; route < routeCount(); ++route) {
        if (!selectedStop && scene.focus.edge == u64(audit.routes[route].vehicle))
            selectedRoute = route;
    }
}

ShownPlan::ShownPlan(const Scene& scene, const FleetPlan& plan)
    : scene(scene), fleet(scene.run->problem.as<FleetProblem>()), plan(plan), audit(auditPlan(fleet, plan))
{
}

QString ShownPlan::timeText(double time) const
{
    return fleet.hasClock() ? clockText(time).c_str() : formatNumber(time, 4);
}

Itinerary ShownPlan::itinerary() const
{
    return itineraryOf(fleet, plan);
}

std::optional<int> ShownPlan::routeOf(int stop) const
{
    for (int route = 0; route < routeCount(); ++route) {
        if (std::ranges::count(audit.routes[route].visits, stop, &StopVisit::site) > 0)
            return route;
    }
    return std::nullopt;
}

QColor ShownPlan::colourOf(int route) const
{
    return mixed(scene.theme->card, fullColourOf(route), selectedRoute.value_or(route) == route ? 1 : 0.3);
}

double ShownPlan::fillOf(int route, int measure) const
{
    const double capacity = fleet.typeOf(audit.routes[route].vehicle).capacity[measure];
    return std::isinf(capacity) ? NAN : audit.routes[route].load[measure] / capacity;
}

double ShownPlan::fillOf(int route) const
{
    return std::fmax(fillOf(route, 0), std::fmax(fillOf(route, 1), fillOf(route, 2)));
}

QString ShownPlan::tickAt(double row) const
{
    return row >= 1 && row <= routeCount() ? QString::number(audit.routes[int(row) - 1].vehicle + 1) : QString();
}

std::pair<QString, Facts> ShownPlan::describeRoute(int route) const
{
    const RouteSchedule& schedule = audit.routes[route];
    const VehicleType& type = fleet.typeOf(schedule.vehicle);
    Facts facts{{"Stops", formatNumber(double(schedule.visits.size()))},
                {fleet.travel ? fleet.travel->costTitle().c_str() : "Distance", formatNumber(schedule.distance, 4)}};
    if (schedule.cost != schedule.distance)
        facts.emplace_back("Cost", formatNumber(schedule.cost));
    for (int measure = 0; measure < fleet.measures; ++measure) {
        if (std::isfinite(type.capacity[measure]))
            facts.emplace_back(QString::fromStdString(fleet.nameOfMeasure(measure)),
                               formatAmount(schedule.load[measure]) + " of " + formatAmount(type.capacity[measure]));
    }
    if (fleet.isTimed() || fleet.hasClock())
        facts.emplace_back("On the road", spanText(schedule.departs, schedule.ends));
    if (std::isfinite(type.shift.closes))
        facts.emplace_back("Shift", spanText(type.shift.opens, type.shift.closes));
    return {nameOfRoute(route), facts};
}

std::pair<QString, Facts> ShownPlan::describeSite(int site) const
{
    const Site& stop = fleet.sites[site];
    const QString name = QString::fromStdString(stop.name);
    if (stop.isDepot)
        return {fleet.records.empty() ? "Depot " + name : name, {}};
    Facts facts;
    if (const std::optional<int> route = routeOf(site)) {
        const std::vector<StopVisit>& visits = audit.routes[*route].visits;
        const auto visit = std::ranges::find(visits, site, &StopVisit::site);
        facts.emplace_back(stop.vehicle ? "Pinned to" : "Served by",
                           nameOfRoute(*route) +
                               QString(", call %1 of %2").arg(visit - visits.begin() + 1).arg(visits.size()));
        if (fleet.isTimed() || fleet.hasClock())
            facts.emplace_back("Served", spanText(visit->begins, visit->leaves));
        if (visit->begins > visit->arrives + 1e-6)
            facts.emplace_back("Waits", formatNumber(visit->begins - visit->arrives, 3));
    } else {
        facts.emplace_back("Not served", std::ranges::find(audit.unserved, site, &UnservedStop::site)->why());
    }
    if (std::isfinite(stop.window.closes))
        facts.emplace_back("Window", spanText(stop.window.opens, stop.window.closes));
    for (int measure = 0; measure < fleet.measures; ++measure)
        facts.emplace_back(QString::fromStdString(fleet.nameOfMeasure(measure)), formatAmount(stop.demand[measure]));
    if (stop.prize)
        facts.emplace_back("Prize", formatAmount(*stop.prize));
    if (fleet.records.empty())
        return {"Stop " + name, facts};
    std::ranges::copy(ownFactsOf(itinerary(), site), std::back_inserter(facts));
    return {name, facts};
}

void ShownPlan::pointAtRoute(Canvas& canvas, int route) const
{
    canvas.focusAtPointer = focusOnRoute(route);
    showFacts(canvas, describeRoute(route));
}

void ShownPlan::pointAtSite(Canvas& canvas, int site) const
{
    canvas.focusAtPointer = fleet.sites[site].isDepot ? scene.focus : focusOnStop(site);
    canvas.pointed.stop = site;
    showFacts(canvas, describeSite(site));
}

}
