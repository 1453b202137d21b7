#include "ui/maps/stop_list_view.h"

#include "ui/family_ui.h"
#include "ui/maps/stop_menu.h"
#include "ui/numbers.h"
#include "ui/plots/list.h"

namespace evoscope {
namespace {

struct ListedStop {
    const Trip* trip; ///< Null for an unserved stop.
    int call;
    int stop;
};

std::vector<ListedStop> listedStops(const Itinerary& itinerary, const Focus& focus, const QString& search)
{
    const auto holds = [&](const std::string& text) {
        return QString::fromStdString(text).contains(search, Qt::CaseInsensitive);
    };
    const auto matches = [&](int stop) {
        return search.isEmpty() || holds(itinerary.names[stop]) ||
               (!itinerary.records.empty() && std::ranges::any_of(itinerary.records[stop + 1], holds));
    };
    std::vector<ListedStop> stops;
    for (const Trip& trip : itinerary.trips) {
        for (int call = 0; call < std::ssize(trip.calls) && focus.edge.value_or(trip.vehicle) == u64(trip.vehicle);
             ++call) {
            if (matches(trip.calls[call].stop))
                stops.push_back({&trip, call, trip.calls[call].stop});
        }
    }
    for (const auto& [stop, reason] : itinerary.unserved) {
        if (matches(stop) && !focus.edge)
            stops.push_back({nullptr, 0, stop});
    }
    return stops;
}

/// The most useful come first, because a narrow card drops the last.
std::vector<ListColumn> stopColumns(const Itinerary& itinerary, const std::vector<ListedStop>& stops)
{
    const auto ofCall = [&](const std::function<QString(const Call&)>& text) {
        return
            [&stops, text](int row) { return stops[row].trip ? text(stops[row].trip->calls[stops[row].call]) : "–"; };
    };
    const int decimals = int(itinerary.length() < 1000 * double(itinerary.trips.size()));
    std::vector<ListColumn> columns;
    if (itinerary.hasTimes)
        columns.push_back({"Time", ofCall([&](const Call& call) {
                               return QString::fromStdString(itinerary.timeText(call.time()));
                           })});
    if (!std::isnan(itinerary.length()))
        columns.push_back({itinerary.unit.empty() ? "Length" : itinerary.unit.c_str(),
                           ofCall([=](const Call& call) { return QLocale().toString(call.length, 'f', decimals); })});
    if (itinerary.hasClock)
        columns.push_back({"min", ofCall([](const Call& call) { return QLocale().toString(call.minutes, 'f', 0); })});
    for (std::size_t measure = 0; measure < itinerary.measures.size(); ++measure)
        columns.push_back({QString::fromStdString(itinerary.measures[measure]) + " aboard",
                           ofCall([=](const Call& call) { return formatAmount(call.aboard[measure]); }), 116});
    if (itinerary.isFleet && itinerary.hasTimes)
        columns.push_back({"Window",
                           ofCall([&](const Call& call) { return QString::fromStdString(itinerary.windowText(call)); }),
                           90});
    return columns;
}

void paintStopList(Canvas& canvas)
{
    const Scene& scene = canvas.scene;
    if (!scene.snapshot()) {
        canvas.message(beforeFirstGeneration);
        return;
    }
    const Itinerary itinerary = shownItinerary(scene);
    const std::vector<ListedStop> stops = listedStops(itinerary, scene.focus, canvas.state.search.trimmed());
    if (stops.empty()) {
        canvas.message(canvas.state.search.isEmpty() ? "This vehicle has no stops." : "No stop matches the search.");
        return;
    }
    const auto label = [&](int row) {
        const auto [trip, call, stop] = stops[row];
        const int number = itinerary.numberOf(call);
        const QString name = QString::fromStdString(itinerary.names[stop]);
        return !trip                                  ? "× " + name
               : number >= 1 && number <= trip->stops ? QString::number(number) + ". " + name
                                                      : (call == 0 ? "From " : "To ") + name;
    };
    const auto colour = [&](int row) {
        return !stops[row].trip    ? canvas.theme.error
               : itinerary.isFleet ? canvas.theme.oneOfMany(stops[row].trip->vehicle)
                                   : canvas.theme.seriesColour(scene.run->colour);
    };
    const auto selected =
        std::ranges::find(stops, scene.focus.node, [](const ListedStop& listed) { return u32(listed.stop); });
    const ListOutcome shown = paintList(
        canvas, {.rows = int(stops.size()),
                 .names = {"Stop", label, 130},
                 .colourOf = colour,
                 .columns = stopColumns(itinerary, stops),
                 .selected = selected == stops.end() ? std::nullopt : std::optional(int(selected - stops.begin()))});
    if (shown.hovered) {
        canvas.pointed.stop = stops[*shown.hovered].stop;
        canvas.focusAtPointer = scene.focus.onPart(stops[*shown.hovered].stop, scene.focus.edge);
    }
    canvas.caption({shown.extent + " calls", "totals run from the start"});
}

}

Itinerary shownItinerary(const Scene& scene)
{
    const Problem& problem = scene.run->problem;
    return scene.member() ? problem.family->itineraryOf(problem, selectionOf(scene).snapshot)
                          : problem.family->itineraryOf(problem, *scene.snapshot());
}

ViewKind stopListView()
{
    return {.name = "stops", .title = "Stops", .paint = paintStopList, .isSearchable = true, .fillMenu = fillStopMenu};
}

}
