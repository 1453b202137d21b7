#pragma once

#include "gpu/core/team.h"

namespace evoscope::inline EVO_BACKEND {

/// A mean and a row of a lower triangle for each of some points. The triangle is a covariance or its Cholesky factor,
/// and derivatives with respect to them have the same layout.
struct JointNormal {
    double* cells;

    EVO_SHARED static constexpr int cellsFor(int points) { return points * (points + 3) / 2; }
    EVO_SHARED static constexpr int meanCell(int row) { return cellsFor(row); }
    EVO_SHARED static constexpr int cell(int row, int column) { return cellsFor(row) + 1 + column; }

    EVO_DEVICE double& mean(int row) const { return cells[meanCell(row)]; }
    EVO_DEVICE double& operator()(int row, int column) const { return cells[cell(row, column)]; }
    EVO_DEVICE double mirrored(int a, int b) const { return (*this)(greater(a, b), lesser(a, b)); }
};

/// Replaces the covariance with its Cholesky factor. A point that the earlier ones determine, as when two coincide,
/// gets a column of zeros.
template <class Team>
EVO_DEVICE void factorise(const Team& team, JointNormal joint, int points, double negligibleVariance)
{
    for (int column = 0; column < points; ++column) {
        for (const int below : team.share(points - column)) {
            double rest = joint(column + below, column);
            for (int earlier = 0; earlier < column; ++earlier)
                rest -= joint(column + below, earlier) * joint(column, earlier);
            joint(column + below, column) = rest;
        }
        team.sync();
        const double pivot = joint(column, column);
        const double scale = pivot > negligibleVariance ? 1 / sqrt(pivot) : 0;
        team.sync();
        for (const int below : team.share(points - column))
            joint(column + below, column) *= scale;
        team.sync();
    }
}

/// Turns derivatives with respect to a Cholesky factor into those with respect to the covariance (Smith, 1995). The
/// diagonal is doubled, because a point is on both sides of its own variance.
template <class Team>
EVO_DEVICE void differentiateFactor(const Team& team, JointNormal factor, JointNormal slopes, int points)
{
    for (int column = points - 1; column >= 0; --column) {
        const double scale = factor(column, column) > 0 ? 1 / factor(column, column) : 0;
        double throughRows = 0;
        for (const int below : team.share(points - column - 1)) {
            const int row = column + 1 + below;
            double slope = slopes(row, column);
            for (int later = column + 1; later < points; ++later)
                slope -= slopes.mirrored(row, later) * factor(later, column);
            slopes(row, column) = slope * scale;
            throughRows += slope * scale * factor(row, column);
        }
        throughRows = team.sum(throughRows);
        if (team.leads())
            slopes(column, column) = (slopes(column, column) - throughRows) * scale;
        team.sync();
    }
}

}
