#pragma once

#include <algorithm>
#include <array>

namespace evoscope::bodies {

class Trace;

/// A number that is either known now, or is computed by the code of a Trace. Arithmetic on it folds zeros and ones,
/// which a compiler may not do, so equations that are written for three dimensions come out planar for a planar model.
/// The result of a comparison is an Expr too; if it is known, it is 0 or 1.
/// What is known may differ among the lanes that step a body together.
class Expr {
public:
    static constexpr int mostLanes = 4;

    Expr(double constant = 0) { m_values.fill(constant); }

    bool isConstant() const { return m_trace == nullptr; }
    bool is(double constant) const { return isConstant() && m_values == Expr(constant).m_values; }
    bool isUniform() const { return is(value()); }
    double value(int lane = 0) const { return m_values[lane]; }

    /// Lanes are given from the first on. Two lanes repeat themselves to make four.
    Expr withLane(int lane, double constant) const
    {
        Expr changed = *this;
        for (int place = lane; place < mostLanes; place += lane + 1)
            changed.m_values[place] = constant;
        return changed;
    }

    /// For constants: `function` of each lane's values.
    static Expr fold(auto function, const auto&... operands)
    {
        Expr result;
        for (int lane = 0; lane < mostLanes; ++lane)
            result.m_values[lane] = function(operands.value(lane)...);
        return result;
    }

    Expr operator-() const
    {
        Expr negated = *this;
        for (double& each : negated.m_values)
            each = -each;
        return negated;
    }

    Expr& operator+=(const Expr& other) { return *this = *this + other; }
    Expr& operator-=(const Expr& other) { return *this = *this - other; }

    friend Expr operator+(Expr a, Expr b);
    friend Expr operator-(const Expr& a, const Expr& b) { return a + -b; }
    friend Expr operator*(Expr a, Expr b);

private:
    friend class Trace;

    Expr(Trace* trace, int symbol) : m_trace(trace), m_symbol(symbol) { m_values.fill(1); }

    Expr withoutSign() const { return value() < 0 ? -*this : *this; }

    Trace* m_trace = nullptr;
    int m_symbol = -1;
    std::array<double, mostLanes> m_values; ///< The constant, or the sign of the symbol.
};

Expr operator/(const Expr& a, const Expr& b);
Expr squareRoot(const Expr& x);
Expr sine(const Expr& angle);
Expr cosine(const Expr& angle);
Expr minimum(const Expr& a, const Expr& b);
Expr maximum(const Expr& a, const Expr& b);

inline Expr absolute(const Expr& x)
{
    return maximum(x, -x);
}

inline Expr clamped(const Expr& x, const Expr& low, const Expr& high)
{
    return minimum(maximum(x, low), high);
}

/// The same in each of the `lanes` that step a body together.
Expr sumOfLanes(const Expr& x, int lanes);
Expr fromLane(const Expr& x, int lane, int lanes);

/// Thrown for a known condition that holds in only some lanes. Such a body needs to be traced for one.
struct LanesDisagree {};

Expr isLess(const Expr& a, const Expr& b);
Expr both(const Expr& a, const Expr& b);
Expr either(const Expr& a, const Expr& b);
Expr select(const Expr& condition, const Expr& ifTrue, const Expr& ifFalse);

}
