#pragma once

// What tours and fleets know of the ground between their stops, beyond the costs that they minimise.

#include "gpu/core/places.h"
#include "gpu/core/ragged.h"

#include <string>

namespace evoscope {

/// Longitude and latitude, in OpenStreetMap's units.
struct Location {
    static constexpr const char* layout = "i4,i4";
    static constexpr double unitsPerDegree = 1e7;

    int x = 0;
    int y = 0;

    static Location of(Point degrees);
    Point degrees() const { return {x / unitsPerDegree, y / unitsPerDegree}; }
    auto operator<=>(const Location&) const = default;
};

/// Along a great circle.
double metresBetween(Point from, Point to);

/// In the order of drawing. The first three are areas.
enum class MapFeature : u8 { Park, Water, Island, Stream, Path, Street, MainRoad };

struct StreetMap {
    Ragged<Host, Location> shapes;
    std::vector<u8> features; ///< Of each shape.

    static void fields(auto visit, auto&... self)
    {
        visit("shapes", self.shapes...);
        visit("features", self.features...);
    }

    void add(MapFeature feature, const auto& shape)
    {
        appendRow(shapes, shape);
        features.push_back(u8(feature));
    }
};

/// Each is NaN where it is not known, and infinite where there is no road.
struct Leg {
    double length = NAN;
    double minutes = NAN;
};

struct Travel {
    std::function<Leg(int from, int to)> leg;

    /// From one stop's place to the other's, along the roads. Empty where legs are straight.
    std::function<std::vector<Point>(int from, int to)> path;

    std::string unit; ///< Of lengths; empty if it is not known.
    bool hasTimes = false;
    bool minimisesTime = false;
    StreetMap map;
    std::string credit; ///< That anything drawn from the roads must carry.

    double costOf(int from, int to) const { return minimisesTime ? leg(from, to).minutes : leg(from, to).length; }
    std::string costUnit() const { return minimisesTime ? "min" : unit; }
    std::string costTitle() const;
};

/// Where the user's own table keeps what. Each is negative if it has no such column.
struct TableColumns {
    int across = -1;
    int up = -1;
    int name = -1;
    int written = 0;                  ///< Any further columns were added in reading it.
    std::vector<int> planned;         ///< Those that hold demands and times.
    std::vector<std::string> leftOut; ///< A sentence for each row that could not be read, and is no stop.
    std::vector<int> keptRows;        ///< Each stop's row. It may be empty if none was left out.

    /// By which settings name it. Rows that were left out still count.
    int numberOf(int stop) const { return 1 + (keptRows.empty() ? stop : keptRows[stop]); }

    bool identifies(int column) const { return column == across || column == up || column == name; }
    bool isRemark(int column) const { return !identifies(column) && std::ranges::count(planned, column) == 0; }
};

/// When a day begins, unless the user says otherwise.
inline constexpr double usualDeparture = 8 * 60;

/// Such as 09:30, from minutes since midnight. Empty unless those are finite.
std::string clockText(double minutes);

}
