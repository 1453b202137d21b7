// The points of GeoJSON, GPX and KML, as a table with a column for each of their properties.

#include "app/io/json.h"
#include "app/io/sheets/sheet_readers.h"

#include <algorithm>
#include <fmt/format.h>

namespace evoscope {
namespace {

class PointTable {
public:
    explicit PointTable(SheetBuilder& sheets) : m_sheets(sheets) {}

    void addPoint(std::string_view latitude, std::string_view longitude)
    {
        m_rows.push_back({{0, {std::string(latitude)}}, {1, {std::string(longitude)}}});
    }

    /// Of the latest point. Its own coordinates win over any among its properties.
    void addProperty(const std::string& key, std::string value, bool isNumber = false)
    {
        constexpr std::array coordinates{"latitude", "longitude", "lat", "lon", "lng", "long", "x", "y", ""};
        if (!trimmed(value).empty() && std::ranges::count(coordinates, lowercase(key)) == 0)
            m_rows.back().emplace_back(m_columns.emplace(key, std::ssize(m_columns)).first->second,
                                       SheetCell{std::move(value), isNumber});
    }

    /// The header is row 1, as in a spreadsheet.
    void finish(const char* missing)
    {
        if (m_rows.empty())
            m_sheets.fail(std::string("the file has no ") + missing + ". Lines and areas are not stops.");
        m_sheets.beginSheet("points");
        for (const auto& [heading, column] : m_columns)
            m_sheets.put(1, column, {heading});
        for (long number = 1; const auto& row : m_rows) {
            ++number;
            for (const auto& [column, value] : row)
                m_sheets.put(number, column, value);
        }
    }

private:
    SheetBuilder& m_sheets;
    std::map<std::string, long> m_columns{{"latitude", 0}, {"longitude", 1}};
    std::vector<std::vector<std::pair<long, SheetCell>>> m_rows;
};

std::string textOfJson(const StoredJson& value)
{
    return value.is_string() ? value.get<std::string>() : value.is_null() || value.is_structured() ? "" : value.dump();
}

void addFeature(const StoredJson& feature, PointTable& table)
{
    const StoredJson& geometry = feature.at("geometry");
    const auto add = [&](std::string_view latitude, std::string_view longitude) {
        table.addPoint(latitude, longitude);
        if (const auto properties = feature.find("properties"); properties != feature.end()) {
            for (const auto& [key, value] : properties->items())
                table.addProperty(key, textOfJson(value), value.is_number());
        }
    };
    const auto addAt = [&](const StoredJson& position) { add(textOfJson(position.at(1)), textOfJson(position.at(0))); };
    if (geometry.is_null()) // As a geocoder leaves an address that it cannot find.
        add("none", "none");
    else if (geometry.at("type") == "Point")
        addAt(geometry.at("coordinates"));
    else if (geometry.at("type") == "MultiPoint")
        std::ranges::for_each(geometry.at("coordinates"), addAt);
}

void addChildren(pugi::xml_node point, PointTable& table)
{
    for (const pugi::xml_node child : point.children()) {
        if (std::string_view(child.name()) != "styleUrl")
            table.addProperty(child.name(), child.text().get());
    }
}

void readGpxPoints(pugi::xml_node gpx, PointTable& table)
{
    // A file may describe the same stops as waypoints, as a route and as a track.
    for (const char* kind : {"wpt", "rtept", "trkpt"}) {
        const std::vector<pugi::xml_node> points = elementsCalled(gpx, kind);
        for (const pugi::xml_node point : points) {
            table.addPoint(point.attribute("lat").as_string("none"), point.attribute("lon").as_string("none"));
            addChildren(point, table);
        }
        if (!points.empty())
            return;
    }
}

void readKmlPoints(pugi::xml_node kml, PointTable& table)
{
    for (const pugi::xml_node mark : elementsCalled(kml, "Placemark")) {
        const std::vector<pugi::xml_node> points = elementsCalled(mark, "Point");
        if (points.empty() && !elementsCalled(mark, "coordinates").empty())
            continue;
        std::vector<std::string> position =
            split(points.empty() ? "" : points[0].child("coordinates").text().get(), ',');
        position.resize(2, "none");
        table.addPoint(position[1], position[0]);
        addChildren(mark, table);
        for (const pugi::xml_node data : elementsCalled(mark, "Data"))
            table.addProperty(data.attribute("name").value(), data.child("value").text().get());
        for (const pugi::xml_node data : elementsCalled(mark, "SimpleData"))
            table.addProperty(data.attribute("name").value(), data.text().get());
    }
}

}

void readGeoJson(const std::string& name, std::string_view text, SheetBuilder& sheets)
{
    PointTable table(sheets);
    readJson(text, name + ": the GeoJSON", [&](const StoredJson& json) {
        if (!json.contains("features"))
            sheets.fail("GeoJSON must be a FeatureCollection of points.");
        if (const StoredJson::json_pointer path("/crs/properties/name"); json.contains(path)) {
            const std::string system = textOfJson(json.at(path));
            if (!system.ends_with("CRS84") && !system.ends_with(":4326") && !system.ends_with(":4258"))
                sheets.fail(
                    fmt::format("its coordinates are in {}. Export it in WGS 84 (EPSG:4326).", inQuotes(system)));
        }
        for (const StoredJson& feature : json.at("features"))
            addFeature(feature, table);
    });
    table.finish("Point");
}

void readPlacemarks(const pugi::xml_document& document, SheetBuilder& sheets)
{
    PointTable table(sheets);
    const bool isGpx = !document.child("gpx").empty();
    (isGpx ? readGpxPoints : readKmlPoints)(document, table);
    table.finish(isGpx ? "waypoint" : "placemark with a point");
}

}
