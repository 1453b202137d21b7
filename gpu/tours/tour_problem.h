#pragma once

#include "gpu/core/deep_copy.h"
#include "gpu/routes/travel.h"
#include "gpu/tours/metric.h"

#include <memory>

#include <optional>
#include <string>
#include <vector>

namespace evoscope {

inline constexpr int mostCities = 250'000;
inline constexpr int mostMatrixCities = 10'000;

template <class Memory>
struct Distances {
    int cities = 0;
    Metric metric = Metric::Euclidean;
    Array<Memory, Point> points;
    Array<Memory, double> heights; ///< The third coordinate; empty in the plane.
    Array<Memory, Cost> matrix;    ///< From a row's city to a column's.

    static void fields(auto visit, auto&... self)
    {
        visit("cities", self.cities...);
        visit("metric", self.metric...);
        visit("points", self.points...);
        visit("heights", self.heights...);
        visit("matrix", self.matrix...);
    }
};

EVO_SHARED inline Cost distance(const Distances<View>& distances, int from, int to)
{
    if (distances.metric == Metric::Matrix)
        return distances.matrix[i64(from) * distances.cities + to];
    const Point a = distances.points[from];
    const Point b = distances.points[to];
    const double rise = distances.heights.size > 0 ? distances.heights[from] - distances.heights[to] : 0;
    return measure(distances.metric, a.x - b.x, a.y - b.y, rise);
}

struct TourProblem {
    Distances<Host> distances;
    bool isAsymmetric = false;
    double costsPerUnit = 1;          ///< Costs are lengths in the user's units, times this.
    std::string unit;                 ///< Such as "km" or "min"; empty if it is not known.
    std::vector<double> exactLengths; ///< The matrix as it was given, if whole costs lose digits of it.

    /// What the matrix holds for a leg that no route may take. Only routes with such a leg cost more than half of it.
    std::optional<Cost> forbiddenCost;

    std::vector<Point> places; ///< Where the cities are drawn, with y upwards.
    bool isGeographic = false; ///< Places are longitude and latitude.
    bool arePlacesEstimated = false;
    std::vector<std::string> names;                ///< Empty if the cities have only numbers.
    std::vector<std::vector<std::string>> records; ///< The user's own table, if any: its header, then a row a city.

    std::optional<int> rowColumn; ///< Of the records, if one gives each city's row in an earlier table.
    TableColumns columns;
    std::shared_ptr<const Travel> travel; ///< Null without roads, a speed or a matrix beside the places.
    double departs = usualDeparture;
    std::vector<int> groups; ///< Of each city, if a route must finish each group before the next.

    bool maximize = false;
    bool isOpen = false;
    std::optional<int> start;
    std::optional<int> end;
    std::vector<std::pair<int, int>> fixedEdges;
    std::optional<double> optimum;
    std::vector<int> warmStart; ///< A route that the first population includes.

    int size() const { return distances.cities; }
    std::string nameOf(int city) const { return names.empty() ? std::to_string(city + 1) : names[city]; }
    int legCount() const { return isOpen || size() == 1 ? size() - 1 : size(); }

    bool isForbidden(int from, int to) const
    {
        return forbiddenCost && distances.matrix[i64(from) * size() + to] == forbiddenCost;
    }

    /// In the user's units, and from the user's own numbers. A forbidden leg is infinitely bad for the goal.
    double legLength(int from, int to) const;
    double length(const std::vector<int>& route) const;

    /// Zero, and then the length after each leg.
    std::vector<double> runningLengths(const std::vector<int>& route) const;

    /// No leg costs more, in either sign.
    double costBound() const;

    /// Takes costs in the user's units, row by row, ignoring the diagonal. An infinite one forbids its leg. Estimates
    /// places if there are none.
    void setMatrix(int cities, std::vector<double> costs);

    /// Once the start and the end are known. A matrix then penalises each change of group, and `length` does not.
    void setGroups(std::vector<int> ofCities);

    /// Takes cities with straight lines between them, in the user's units.
    void setPlane(std::vector<Point> cities);

    /// Adds a city to a Geo, Geom or GreatCircle problem, from radians.
    void addOnSphere(double latitude, double longitude);
};

/// How the finite costs of a matrix, whose diagonal is zero, become whole numbers.
struct Rounding {
    Rounding(int cities, const std::vector<double>& costs);

    double costsPerUnit = 1;
    bool isLossy = false;
};

/// Whether `order` holds each of 0 to size - 1 once.
bool isPermutation(Span<int> order, int size);

/// Cities spread evenly over a square of side 1,000,000.
TourProblem randomCities(int count, u64 instance);

}
