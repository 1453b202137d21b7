#pragma once

namespace evoscope::bodies {

class Trace;

/// A number that is either known now, or is computed by the code of a Trace. Arithmetic on it folds zeros and ones,
/// which a compiler may not do, so equations that are written for three dimensions come out planar for a planar model.
/// The result of a comparison is an Expr too; if it is known, it is 0 or 1.
class Expr {
public:
    Expr(double constant = 0) : m_value(constant) {}

    bool isConstant() const { return m_trace == nullptr; }
    bool is(double constant) const { return isConstant() && m_value == constant; }
    double value() const { return m_value; }

    Expr operator-() const { return {m_trace, m_symbol, -m_value}; }
    Expr& operator+=(const Expr& other) { return *this = *this + other; }
    Expr& operator-=(const Expr& other) { return *this = *this - other; }

    friend Expr operator+(Expr a, Expr b);
    friend Expr operator-(const Expr& a, const Expr& b) { return a + -b; }
    friend Expr operator*(Expr a, Expr b);

private:
    friend class Trace;

    Expr(Trace* trace, int symbol, double sign) : m_trace(trace), m_symbol(symbol), m_value(sign) {}

    Expr withoutSign() const { return {m_trace, m_symbol, 1}; }

    Trace* m_trace = nullptr;
    int m_symbol = -1;
    double m_value; ///< The constant, or the sign of the symbol.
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

Expr isLess(const Expr& a, const Expr& b);
Expr both(const Expr& a, const Expr& b);
Expr either(const Expr& a, const Expr& b);
Expr differ(const Expr& a, const Expr& b);
Expr negation(const Expr& condition);
Expr select(const Expr& condition, const Expr& ifTrue, const Expr& ifFalse);

}
