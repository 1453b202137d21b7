#include "gpu/core/places.h"

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <numbers>
#include <utility>

namespace evoscope {
namespace {

/// Dijkstra's shortest ways from `pivot`, around the forbidden legs. A city that none reaches is as far as the
/// farthest.
Eigen::VectorXd detoursFrom(int pivot, int count, const std::function<double(int, int)>& legLength)
{
    Eigen::VectorXd settled = Eigen::VectorXd::Constant(count, -1);
    Eigen::VectorXd offers = Eigen::VectorXd::Constant(count, INFINITY);
    offers[pivot] = 0;
    for (int nearest = pivot; std::isfinite(offers[nearest]); offers.minCoeff(&nearest)) {
        settled[nearest] = std::exchange(offers[nearest], INFINITY);
        for (int city = 0; city < count; ++city) {
            if (settled[city] < 0)
                offers[city] = std::min(offers[city], settled[nearest] + std::abs(legLength(nearest, city)));
        }
    }
    std::replace(settled.begin(), settled.end(), -1.0, settled.maxCoeff());
    return settled;
}

}

// Pivot MDS (Brandes and Pich, 2006): classical scaling from the distances to a few well-spread cities.
std::vector<Point> estimatePlaces(int count, bool hasGaps, const std::function<double(int, int)>& legLength)
{
    const int pivots = hasGaps ? std::clamp(200'000'000 / count / count, 6, 100) : 100; // Detours are slow.
    Eigen::MatrixXd squares(count, std::min(count, pivots));
    Eigen::VectorXd toNearestPivot = Eigen::VectorXd::Constant(count, INFINITY);
    for (int column = 0, pivot = 0; column < squares.cols(); ++column) {
        const Eigen::VectorXd detours = hasGaps ? detoursFrom(pivot, count, legLength) : Eigen::VectorXd();
        for (int city = 0; city < count; ++city) {
            const auto oneWay = [&](int from, int to) {
                const double length = legLength(from, to);
                return std::isinf(length) ? detours[city] : length;
            };
            squares(city, column) = std::pow(oneWay(city, pivot) + oneWay(pivot, city), 2);
        }
        toNearestPivot = toNearestPivot.cwiseMin(squares.col(column));
        toNearestPivot.maxCoeff(&pivot);
    }
    squares.rowwise() -= squares.colwise().mean().eval();
    squares.colwise() -= squares.rowwise().mean().eval();

    std::array<Eigen::VectorXd, 2> axes;
    for (Eigen::VectorXd& axis : axes) {
        axis = Eigen::VectorXd::LinSpaced(count, 1, count).array().sin();
        for (int round = 0; round < 50; ++round)
            axis = squares.lazyProduct(squares.transpose().lazyProduct(axis).eval()).normalized();
        const Eigen::RowVectorXd along = axis.transpose().lazyProduct(squares);
        squares -= axis.lazyProduct(along);
        axis *= std::sqrt(along.norm());
    }

    // A small ring keeps apart the cities that the matrix cannot tell apart.
    const double ring = std::max(0.01 * axes[0].cwiseAbs().maxCoeff(), 1e-9);
    std::vector<Point> places;
    for (int city = 0; city < count; ++city) {
        const double angle = 2 * std::numbers::pi * city / count;
        places.push_back({axes[0][city] + ring * std::cos(angle), axes[1][city] + ring * std::sin(angle)});
    }
    return places;
}

}
