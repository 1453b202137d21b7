#pragma once

// Vectors, rotations, and the spatial algebra of Featherstone's "Rigid Body Dynamics Algorithms", over Exprs.

#include "gpu/bodies/tracing/expr.h"

#include <array>
#include <cmath>
#include <vector>

namespace evoscope::bodies {

using Exprs = std::vector<Expr>;

/// What is within rounding of a whole number is made one, so that it folds.
inline Expr snapped(const Expr& known)
{
    return Expr::fold([](double x) { return std::abs(x - std::round(x)) < 1e-12 ? std::round(x) : x; }, known);
}

struct Vec3 : std::array<Expr, 3> {
    Vec3() = default;
    Vec3(const Expr& x, const Expr& y, const Expr& z) : array{x, y, z} {}

    template <class Number>
    Vec3(const std::array<Number, 3>& known) : array{snapped(known[0]), snapped(known[1]), snapped(known[2])}
    {
    }

    friend Vec3 operator+(const Vec3& a, const Vec3& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
    friend Vec3 operator-(const Vec3& a, const Vec3& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
    friend Vec3 operator*(const Vec3& a, const Expr& k) { return {a[0] * k, a[1] * k, a[2] * k}; }
};

inline Expr dot(const Vec3& a, const Vec3& b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline Vec3 cross(const Vec3& a, const Vec3& b)
{
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// Zero stays zero.
inline Vec3 normalised(const Vec3& v)
{
    return v * (1 / squareRoot(maximum(dot(v, v), 1e-30)));
}

/// By columns.
struct Mat3 {
    std::array<Vec3, 3> axes;

    static Mat3 identity() { return {{Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)}}; }

    Vec3 operator*(const Vec3& v) const { return axes[0] * v[0] + axes[1] * v[1] + axes[2] * v[2]; }
    Mat3 operator*(const Mat3& m) const { return {{*this * m.axes[0], *this * m.axes[1], *this * m.axes[2]}}; }
    Mat3 operator+(const Mat3& m) const { return {{axes[0] + m.axes[0], axes[1] + m.axes[1], axes[2] + m.axes[2]}}; }
};

struct Quaternion {
    Expr w;
    Vec3 v;

    Quaternion operator*(const Quaternion& q) const
    {
        return {w * q.w - dot(v, q.v), q.v * w + v * q.w + cross(v, q.v)};
    }

    Quaternion normalised() const
    {
        const Expr scale = 1 / squareRoot(w * w + dot(v, v));
        return {w * scale, v * scale};
    }

    /// It need not have length 1.
    Mat3 matrix() const
    {
        const Vec3 s = v * (2 / (w * w + dot(v, v)));
        const Expr xx = s[0] * v[0], yy = s[1] * v[1], zz = s[2] * v[2];
        const Expr xy = s[0] * v[1], xz = s[0] * v[2], yz = s[1] * v[2];
        const Vec3 t = s * w;
        return {{Vec3(1 - yy - zz, xy + t[2], xz - t[1]), Vec3(xy - t[2], 1 - xx - zz, yz + t[0]),
                 Vec3(xz + t[1], yz - t[0], 1 - xx - yy)}};
    }
};

template <class Number>
Mat3 rotationOf(const std::array<Number, 4>& quaternion)
{
    Mat3 rotation = Quaternion{quaternion[0], {quaternion[1], quaternion[2], quaternion[3]}}.matrix();
    for (Vec3& axis : rotation.axes)
        axis = {snapped(axis[0]), snapped(axis[1]), snapped(axis[2])};
    return rotation;
}

/// By Rodrigues's formula.
inline Mat3 rotationAbout(const Vec3& axis, const Expr& angle)
{
    Mat3 rotation = Mat3::identity();
    for (Vec3& column : rotation.axes) {
        const Vec3 along = axis * dot(axis, column);
        column = along + (column - along) * cosine(angle) + cross(axis, column) * sine(angle);
    }
    return rotation;
}

/// A velocity or an acceleration, or else a torque and a force.
struct Spatial {
    Vec3 angular;
    Vec3 linear;

    Spatial operator+(const Spatial& s) const { return {angular + s.angular, linear + s.linear}; }
    Spatial operator-(const Spatial& s) const { return {angular - s.angular, linear - s.linear}; }
    Spatial operator*(const Expr& k) const { return {angular * k, linear * k}; }

    Vec3 velocityAt(const Vec3& point) const { return linear + cross(angular, point); }
};

inline Expr dot(const Spatial& motion, const Spatial& force)
{
    return dot(motion.angular, force.angular) + dot(motion.linear, force.linear);
}

inline Spatial crossMotion(const Spatial& v, const Spatial& m)
{
    return {cross(v.angular, m.angular), cross(v.angular, m.linear) + cross(v.linear, m.angular)};
}

inline Spatial crossForce(const Spatial& v, const Spatial& f)
{
    return {cross(v.angular, f.angular) + cross(v.linear, f.linear), cross(v.angular, f.linear)};
}

/// About the origin.
struct Inertia {
    Expr mass;
    Vec3 moment; ///< The mass times its centre.
    Mat3 rotational;

    Inertia operator+(const Inertia& i) const { return {mass + i.mass, moment + i.moment, rotational + i.rotational}; }

    Spatial operator*(const Spatial& motion) const
    {
        return {rotational * motion.angular + cross(moment, motion.linear),
                motion.linear * mass - cross(moment, motion.angular)};
    }
};

inline Expr dot(const Exprs& a, const Exprs& b)
{
    Expr sum;
    for (std::size_t index = 0; index < a.size(); ++index)
        sum += a[index] * b[index];
    return sum;
}

/// A symmetric matrix, of which row i holds the columns up to i.
using Triangle = std::vector<Exprs>;

/// For a positive definite matrix. Eliminating from the last row up leaves the zeros of a kinematic tree in place.
/// The first `shared` unknowns are common to several lanes, whose equations for them add up.
inline Exprs solve(Triangle matrix, Exprs vector, int shared, int lanes)
{
    const int size = int(vector.size());
    for (int row = size - 1; row >= 0; --row) {
        for (int summed = 0; row == shared - 1 && summed < shared; ++summed) {
            for (Expr& entry : matrix[summed])
                entry = sumOfLanes(entry, lanes);
            vector[summed] = sumOfLanes(vector[summed], lanes);
        }
        for (int above = row - 1; above >= 0; --above) {
            const Expr factor = matrix[row][above] / matrix[row][row];
            for (int column = 0; column <= above; ++column)
                matrix[above][column] -= factor * matrix[row][column];
            vector[above] -= factor * vector[row];
        }
    }
    for (int row = 0; row < size; ++row) {
        for (int column = 0; column < row; ++column)
            vector[row] -= matrix[row][column] * vector[column];
        vector[row] = vector[row] / matrix[row][row];
    }
    return vector;
}

}
