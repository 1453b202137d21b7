#include "app/families/tours/route_files.h"

#include "app/families/tours/route_options.h"
#include "app/io/csv_writer.h"
#include "app/io/encodings.h"
#include "app/io/json.h"
#include "app/io/pattern.h"

#include <algorithm>
#include <fmt/format.h>
#include <numeric>
#include <pugixml.hpp>
#include <sstream>

namespace evoscope {
namespace {

/// Longitude within ±180, to a centimetre.
Point onMap(Point place)
{
    const auto tidy = [](double degrees) { return std::round(degrees * 1e7) / 1e7; };
    return {tidy(std::remainder(place.x, 360)), tidy(place.y)};
}

/// GeoJSON wants a line cut where it crosses the date line.
Json linesOf(const TourProblem& problem, const std::vector<int>& route)
{
    Point from = onMap(problem.places[route.front()]);
    Json lines = Json::array({Json::array({{from.x, from.y}})});
    for (int leg = 1; leg <= problem.legCount(); ++leg) {
        const Point to = onMap(problem.places[route[leg % route.size()]]);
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

/// Blank for a stop that was added in editing.
std::string rowInInput(const TourProblem& problem, int stop)
{
    return problem.rowColumn ? problem.records[stop + 1][*problem.rowColumn] : std::to_string(stop + 1);
}

/// The user's own columns. If the table is itself an exported route, those that the export added are written anew.
std::vector<int> ownColumnsOf(const TourProblem& problem)
{
    if (problem.records.empty())
        return {};
    const std::vector<std::string>& header = problem.records.front();
    std::vector<int> columns(header.size());
    std::iota(columns.begin(), columns.end(), 0);
    const auto isLength = [&](int column) {
        const std::string stem = header[column].substr(0, header[column].find("_straight_"));
        return stem == "to_next" || stem == "from_start";
    };
    if (std::erase_if(columns, isLength) > 0) {
        for (const char* added : {"order", "row"}) // A later column of that name is the user's.
            std::erase(columns, std::ranges::find(header, added) - header.begin());
    }
    std::erase(columns, problem.rowColumn);
    return columns;
}

/// XML has no way to write these characters.
std::string xmlText(const std::string& text)
{
    static const Pattern unwritable(R"([\x00-\x1f]|\xef\xbf[\xbe\xbf])");
    return unwritable.replace(validUtf8(text), "");
}

}

std::string writeRouteCsv(const TourProblem& problem, const std::vector<int>& route)
{
    requirePassable(problem, route);
    const bool hasOwnColumns = !problem.records.empty();
    const std::vector<int> ownColumns = ownColumnsOf(problem);
    const std::string unit = problem.unit.empty() ? "" : "_straight_" + problem.unit;
    std::vector<std::string> header{"order", "row"};
    if (hasOwnColumns) {
        for (const int column : ownColumns)
            header.push_back(csvCell(problem.records.front()[column]));
    } else {
        if (!problem.names.empty())
            header.emplace_back("name");
        if (!problem.arePlacesEstimated)
            header.insert(header.end(),
                          {problem.isGeographic ? "longitude" : "x", problem.isGeographic ? "latitude" : "y"});
    }
    header.insert(header.end(), {"to_next" + unit, "from_start" + unit});

    std::string text = csvLine(header);
    const std::vector<double> travelled = problem.runningLengths(route);
    for (int order = 0; order < problem.size(); ++order) {
        const int stop = route[order];
        std::vector<std::string> cells{std::to_string(order + 1), csvCell(rowInInput(problem, stop))};
        if (hasOwnColumns) {
            for (const int column : ownColumns)
                cells.push_back(csvCell(problem.records[stop + 1][column]));
        } else {
            const Point place = problem.isGeographic ? onMap(problem.places[stop]) : problem.places[stop];
            if (!problem.names.empty())
                cells.push_back(csvCell(problem.names[stop]));
            if (!problem.arePlacesEstimated)
                cells.insert(cells.end(), {csvCell(place.x), csvCell(place.y)});
        }
        const double leg =
            order < problem.legCount() ? problem.legLength(stop, route[(order + 1) % route.size()]) : NAN;
        cells.insert(cells.end(), {csvCell(leg), csvCell(travelled[order])});
        text += csvLine(cells);
    }
    // Without the mark, Excel would misread every letter beyond ASCII.
    return std::ranges::all_of(text, [](char byte) { return byte > 0; }) ? text : "\xef\xbb\xbf" + text;
}

std::string writeGeoJson(const TourProblem& problem, const std::vector<int>& route)
{
    requirePassable(problem, route);
    Json features = Json::array();
    const auto add = [&](const char* type, const Json& coordinates, const Json& properties) {
        features.push_back({{"type", "Feature"},
                            {"geometry", {{"type", type}, {"coordinates", coordinates}}},
                            {"properties", properties}});
    };
    if (const Json lines = linesOf(problem, route); problem.legCount() > 0)
        add(lines.size() > 1 ? "MultiLineString" : "LineString", lines.size() > 1 ? lines : lines.front(),
            {{"straight_km", problem.length(route) / (problem.unit == "m" ? 1000 : 1)}});
    for (int order = 0; order < problem.size(); ++order) {
        const Point place = onMap(problem.places[route[order]]);
        const auto row = parseInteger(rowInInput(problem, route[order]));
        add("Point", {place.x, place.y},
            {{"order", order + 1}, {"row", row ? Json(*row) : Json()}, {"name", problem.nameOf(route[order])}});
    }
    return toText(Json{{"type", "FeatureCollection"}, {"features", features}}) + '\n';
}

std::string writeGpx(const std::string& name, const TourProblem& problem, const std::vector<int>& route)
{
    requirePassable(problem, route);
    pugi::xml_document document;
    pugi::xml_node declaration = document.append_child(pugi::node_declaration);
    declaration.append_attribute("version") = "1.0";
    declaration.append_attribute("encoding") = "UTF-8";
    pugi::xml_node gpx = document.append_child("gpx");
    gpx.append_attribute("xmlns") = "http://www.topografix.com/GPX/1/1";
    gpx.append_attribute("version") = "1.1";
    gpx.append_attribute("creator") = "Evoscope";
    pugi::xml_node stops = gpx.append_child("rte");
    stops.append_child("name").text() = xmlText(name).c_str();
    for (int order = 0; order <= problem.legCount(); ++order) {
        const int stop = route[order % route.size()];
        const Point place = onMap(problem.places[stop]);
        pugi::xml_node point = stops.append_child("rtept");
        point.append_attribute("lat") = fmt::format("{:.7f}", place.y).c_str();
        point.append_attribute("lon") = fmt::format("{:.7f}", place.x < 180 ? place.x : -180).c_str();
        point.append_child("name").text() = xmlText(problem.nameOf(stop)).c_str();
    }
    std::ostringstream text;
    document.save(text, "    ");
    return text.str();
}

}
