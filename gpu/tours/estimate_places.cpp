#include "gpu/tours/tour_problem.h"

#include <Eigen/Core>
#include <numbers>

namespace evoscope {

// Pivot MDS (Brandes and Pich, 2006): classical scaling from the distances to a few well-spread cities.
std::vector<Point> estimatePlaces(const Distances<Host>& distances)
{
    const int cities = distances.cities;
    const Distances<View> between = view(distances);
    Eigen::MatrixXd squares(cities, std::min(cities, 100));
    Eigen::VectorXd toNearestPivot = Eigen::VectorXd::Constant(cities, INFINITY);
    for (int column = 0, pivot = 0; column < squares.cols(); ++column) {
        for (int city = 0; city < cities; ++city)
            squares(city, column) = std::pow(distance(between, city, pivot) + distance(between, pivot, city), 2);
        toNearestPivot = toNearestPivot.cwiseMin(squares.col(column));
        toNearestPivot.maxCoeff(&pivot);
    }
    squares.rowwise() -= squares.colwise().mean().eval();
    squares.colwise() -= squares.rowwise().mean().eval();

    std::array<Eigen::VectorXd, 2> axes;
    for (Eigen::VectorXd& axis : axes) {
        axis = Eigen::VectorXd::LinSpaced(cities, 1, cities).array().sin();
        for (int round = 0; round < 50; ++round)
            axis = squares.lazyProduct(squares.transpose().lazyProduct(axis).eval()).normalized();
        const Eigen::RowVectorXd along = axis.transpose().lazyProduct(squares);
        squares -= axis.lazyProduct(along);
        axis *= std::sqrt(along.norm());
    }

    // A small ring keeps apart the cities that the matrix cannot tell apart.
    const double ring = std::max(0.01 * axes[0].cwiseAbs().maxCoeff(), 1e-9);
    std::vector<Point> places;
    for (int city = 0; city < cities; ++city) {
        const double angle = 2 * std::numbers::pi * city / cities;
        places.push_back({axes[0][city] + ring * std::cos(angle), axes[1][city] + ring * std::sin(angle)});
    }
    return places;
}

}
