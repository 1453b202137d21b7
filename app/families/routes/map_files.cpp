#include "app/families/routes/map_files.h"

#include "app/families/routes/itinerary_files.h"
#include "app/io/sheets/xml.h"

#include <fmt/format.h>
#include <sstream>

namespace evoscope {
namespace {

std::vector<Point> pathOf(const Itinerary& itinerary, const Trip& trip)
{
    std::vector path{onMap(itinerary.places[trip.calls.front().stop])};
    for (int call = 1; call < std::ssize(trip.calls); ++call) {
        const std::vector<Point> leg = itinerary.pathTo(trip, call);
        for (std::size_t point = 1; point < leg.size(); ++point) {
            if (onMap(leg[point]) != path.back() || leg.size() == 2 || path.size() == 1)
                path.push_back(onMap(leg[point]));
        }
    }
    return path;
}

/// GeoJSON wants a line cut where it crosses the date line.
Json linesOf(const std::vector<Point>& path)
{
    Json lines = Json::array({Json::array()});
    for (Point from = path.front(); const Point to : path) {
        if (std::abs(to.x - from.x) > 180) {
            const double edge = std::copysign(180, from.x);
            const double across = to.x + 2 * edge - from.x;
            const double latitude = from.y + (to.y - from.y) * (across == 0 ? 0 : (edge - from.x) / across);
            lines.back().push_back({edge, latitude});
            lines.push_back(Json::array({{-edge, latitude}}));
        }
        lines.back().push_back({to.x, to.y});
        from = to;
    }
    return lines;
}

Json tripProperties(const Itinerary& itinerary, const Trip& trip)
{
    const Call& last = trip.calls.back();
    Json properties = Json::object();
    if (itinerary.isFleet)
        properties["vehicle"] = trip.name;
    if (!itinerary.unit.empty())
        properties[itinerary.travel && itinerary.travel->path ? "kilometres" : "straight_km"] =
            last.length / (itinerary.unit == "m" ? 1000 : 1);
    if (itinerary.hasClock)
        properties["minutes"] = last.minutes;
    return properties;
}

Json stopProperties(const Itinerary& itinerary, int stop, Json properties)
{
    const auto row = itinerary.rowColumn ? parseInteger(itinerary.records[stop + 1][*itinerary.rowColumn]) : stop + 1;
    properties["row"] = row ? Json(*row) : Json();
    properties["name"] = itinerary.names[stop];
    for (const int column : itinerary.ownColumns()) {
        std::string key = itinerary.records.front()[column];
        const std::string& value = itinerary.records[stop + 1][column];
        if (properties.contains(key) && properties[key] != value)
            key += fmt::format(" (column {})", column + 1);
        properties[key] = value;
    }
    return properties;
}

pugi::xml_node addGpxPoint(pugi::xml_node parent, const char* kind, Point place)
{
    place = onMap(place);
    pugi::xml_node point = parent.append_child(kind);
    point.append_attribute("lat") = fmt::format("{:.7f}", place.y).c_str();
    point.append_attribute("lon") = fmt::format("{:.7f}", place.x < 180 ? place.x : -180).c_str();
    return point;
}

void addGpxStop(pugi::xml_node parent, const char* kind, const Itinerary& itinerary, int stop,
                const std::string& comment)
{
    pugi::xml_node point = addGpxPoint(parent, kind, itinerary.places[stop]);
    point.append_child("name").text() = xmlText(itinerary.names[stop]).c_str();
    if (!comment.empty())
        point.append_child("cmt").text() = comment.c_str();
    std::vector<std::string> facts;
    for (const int column : itinerary.ownColumns()) {
        if (const std::string& value = itinerary.records[stop + 1][column];
            !value.empty() && !itinerary.columns.identifies(column))
            facts.push_back(itinerary.records.front()[column] + ": " + value);
    }
    if (!facts.empty())
        point.append_child("desc").text() = xmlText(replaced(joined(facts, "; "), "\n", " ")).c_str();
}

}

Point onMap(Point place)
{
    const auto tidy = [](double degrees) { return std::round(degrees * 1e7) / 1e7; };
    return {tidy(std::remainder(place.x, 360)), tidy(place.y)};
}

std::string writeGeoJson(const ExportSource& source)
{
    const Itinerary itinerary = itineraryToExport(source);
    Json features = Json::array();
    const auto add = [&](const char* type, const Json& coordinates, const Json& properties) {
        features.push_back({{"type", "Feature"},
                            {"geometry", {{"type", type}, {"coordinates", coordinates}}},
                            {"properties", properties}});
    };
    const auto addStop = [&](int stop, const Json& properties) {
        const Point place = onMap(itinerary.places[stop]);
        add("Point", {place.x, place.y}, stopProperties(itinerary, stop, properties));
    };
    for (const Trip& trip : itinerary.trips) {
        if (const Json lines = linesOf(pathOf(itinerary, trip)); trip.calls.size() > 1)
            add(lines.size() > 1 ? "MultiLineString" : "LineString", lines.size() > 1 ? lines : lines.front(),
                tripProperties(itinerary, trip));
        for (int order = 0; order < (itinerary.isFleet ? std::ssize(trip.calls) : trip.stops); ++order) {
            Json properties{{"order", itinerary.numberOf(order)}};
            if (itinerary.isFleet)
                properties["vehicle"] = trip.name;
            if (itinerary.hasClock && std::isfinite(trip.calls[order].arrives))
                properties["arrives"] = clockText(trip.calls[order].arrives);
            addStop(trip.calls[order].stop, properties);
        }
    }
    for (const auto& [stop, reason] : itinerary.unserved)
        addStop(stop, {{"unserved", reason}});
    Json collection{{"type", "FeatureCollection"}, {"features", features}};
    if (itinerary.travel && !itinerary.travel->credit.empty())
        collection["attribution"] = itinerary.travel->credit;
    return toText(collection) + '\n';
}

std::string writeGpx(const ExportSource& source)
{
    const Itinerary itinerary = itineraryToExport(source);
    pugi::xml_document document;
    pugi::xml_node declaration = document.append_child(pugi::node_declaration);
    declaration.append_attribute("version") = "1.0";
    declaration.append_attribute("encoding") = "UTF-8";
    pugi::xml_node gpx = document.append_child("gpx");
    gpx.append_attribute("xmlns") = "http://www.topografix.com/GPX/1/1";
    gpx.append_attribute("version") = "1.1";
    gpx.append_attribute("creator") = "Evoscope";
    if (itinerary.travel && !itinerary.travel->credit.empty())
        gpx.append_child("metadata").append_child("desc").text() = ("Roads " + itinerary.travel->credit).c_str();
    const auto addNamed = [&](const char* kind, const Trip& trip) {
        pugi::xml_node node = gpx.append_child(kind);
        node.append_child("name").text() = xmlText(itinerary.isFleet ? trip.name : source.setup.problem.name).c_str();
        return node;
    };
    for (const Trip& trip : itinerary.trips) {
        const pugi::xml_node route = addNamed("rte", trip);
        for (const Call& call : trip.calls)
            addGpxStop(route, "rtept", itinerary, call.stop, itinerary.hasClock ? clockText(call.arrives) : "");
    }
    for (const Trip& trip : itinerary.trips) {
        if (!itinerary.travel || !itinerary.travel->path)
            break;
        const pugi::xml_node track = addNamed("trk", trip).append_child("trkseg");
        for (const Point place : pathOf(itinerary, trip))
            addGpxPoint(track, "trkpt", place);
    }
    std::ostringstream text;
    document.save(text, "    ");
    return text.str();
}

}
