#pragma once

// The built-in functions that are meant for MAP-Elites and NSGA-II.

#include "gpu/core/backends.h"
#include "gpu/core/parameters.h"
#include "gpu/functions/function.h"

#include <array>

namespace evoscope {

struct VarietyFormula {
    enum class Kind { Arm, Zdt1, Zdt2, Zdt3, Dtlz2, WeldedBeam };

    static constexpr int constraintsOfBeam = 4;

    Kind kind;
    int dimensions;
    int objectives;

    /// `x(index)` gives a variable. The result is the first objective, if there are any.
    template <class Variables>
    EVO_SHARED double operator()(const Variables& x, double* excesses, VarietyMeasures& measures) const
    {
        double found[VarietyMeasures::most] = {};
        if (kind == Kind::Arm)
            return reach(x, measures.descriptors);
        kind == Kind::WeldedBeam ? weld(x, found, excesses) : kind == Kind::Dtlz2 ? dtlz2(x, found) : zdt(x, found);
        for (int objective = 0; objective < VarietyMeasures::most; ++objective)
            measures.objectives[objective] = float(found[objective]);
        return found[0];
    }

private:
    static constexpr double halfTurn = 3.14159265358979323846;

    /// An arm of length 1 in a plane. Its value is the standard deviation of its joints' angles.
    template <class Variables>
    EVO_SHARED double reach(const Variables& x, float* hand) const
    {
        double heading = 0;
        double squares = 0;
        hand[0] = hand[1] = 0;
        for (int joint = 0; joint < dimensions; ++joint) {
            const double angle = x(joint);
            heading += angle;
            squares += angle * angle;
            hand[0] += cosf(float(heading)) / float(dimensions);
            hand[1] += sinf(float(heading)) / float(dimensions);
        }
        return sqrt(greater(squares - heading * heading / dimensions, 0.0) / dimensions);
    }

    /// Zitzler, Deb and Thiele (2000).
    template <class Variables>
    EVO_SHARED void zdt(const Variables& x, double* f) const
    {
        double sum = 0;
        for (int index = 1; index < dimensions; ++index)
            sum += x(index);
        const double g = 1 + 9 * sum / (dimensions - 1);
        f[0] = x(0);
        const double share = f[0] / g;
        f[1] = g * (1 - (kind == Kind::Zdt2 ? share * share : sqrt(share)) -
                    (kind == Kind::Zdt3 ? share * sin(10 * halfTurn * f[0]) : 0));
    }

    /// Deb, Thiele, Laumanns and Zitzler (2002). Its front is a part of the unit sphere.
    template <class Variables>
    EVO_SHARED void dtlz2(const Variables& x, double* f) const
    {
        double radius = 1;
        for (int index = objectives - 1; index < dimensions; ++index)
            radius += (x(index) - 0.5) * (x(index) - 0.5);
        for (int angle = 0; angle < objectives - 1; ++angle) {
            f[objectives - 1 - angle] = radius * sin(x(angle) * halfTurn / 2);
            radius *= cos(x(angle) * halfTurn / 2);
        }
        f[0] = radius;
    }

    /// A bar that is welded to a wall, and loaded at its end (Deb and Sundar, 2006). The units are inches and pounds,
    /// and each excess is a share of its limit.
    template <class Variables>
    EVO_SHARED static void weld(const Variables& x, double* f, double* excesses)
    {
        constexpr double load = 6000;
        constexpr double overhang = 14;
        const double weld = x(0);
        const double length = x(1);
        const double height = x(2);
        const double width = x(3);
        f[0] = 1.10471 * weld * weld * length + 0.04811 * height * width * (overhang + length);
        f[1] = 2.1952 / (width * height * height * height);

        const double halfDepth = (weld + height) / 2;
        const double radius = sqrt(length * length / 4 + halfDepth * halfDepth);
        const double throat = sqrt(2.0) * weld * length;
        const double direct = load / throat;
        const double torsion =
            load * (overhang + length / 2) * radius / (throat * (length * length / 12 + halfDepth * halfDepth));
        excesses[0] = sqrt(direct * direct + torsion * torsion + direct * torsion * length / radius) / 13'600 - 1;
        excesses[1] = 6 * load * overhang / (width * height * height) / 30'000 - 1;
        excesses[2] = (weld - width) / 4.875;
        excesses[3] = 1 - 64'746.022 * (1 - 0.0282346 * height) * height * width * width * width / load;
    }
};

struct VarietyFunction {
    const char* name;
    const char* summary;
    VarietyFormula formula; ///< With its default sizes.
};

inline constexpr std::array varietyFunctions = std::to_array<VarietyFunction>({
    {"arm",
     "A function: reach every place with a jointed arm, as smoothly as possible",
     {VarietyFormula::Kind::Arm, 12, 0}},
    {"zdt1", "Two objectives, with a convex front", {VarietyFormula::Kind::Zdt1, 30, 2}},
    {"zdt2", "Two objectives, with a concave front", {VarietyFormula::Kind::Zdt2, 30, 2}},
    {"zdt3", "Two objectives, with a front in five pieces", {VarietyFormula::Kind::Zdt3, 30, 2}},
    {"dtlz2", "Two to four objectives, whose front lies on a sphere", {VarietyFormula::Kind::Dtlz2, 12, 3}},
    {"welded-beam",
     "Trade a beam's cost (f1) against its deflection (f2), within four constraints",
     {VarietyFormula::Kind::WeldedBeam, 4, 2}},
});

/// It declares the settings that the formula has.
Function makeVarietyFunction(VarietyFormula formula, Declarations& declare);

EVO_ON_EACH_BACKEND(std::unique_ptr<FunctionEvaluator> makeVarietyEvaluator(VarietyFormula formula, Stream& stream))

}
