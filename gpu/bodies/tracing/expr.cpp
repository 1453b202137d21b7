#include "gpu/bodies/tracing/expr.h"

#include "gpu/bodies/tracing/trace.h"

#include <algorithm>
#include <cmath>

namespace evoscope::bodies {

// Operands are put in order and signs are kept outside, so that equal expressions are spelt alike and are shared.

Expr operator+(Expr a, Expr b)
{
    if (a.m_symbol < b.m_symbol)
        std::swap(a, b);
    if (a.isConstant())
        return a.m_value + b.m_value;
    if (b.is(0))
        return a;
    if (a.m_symbol == b.m_symbol)
        return a.withoutSign() * (a.m_value + b.m_value);
    return a.m_value > 0 ? Trace::real("{} + {}", {a, b}) : -Trace::real("{} + {}", {-a, -b});
}

Expr operator*(Expr a, Expr b)
{
    if (a.m_symbol < b.m_symbol)
        std::swap(a, b);
    const double factor = a.m_value * b.m_value;
    if (a.isConstant() || factor == 0)
        return factor;
    const Expr size = b.isConstant() ? std::abs(factor) : b.withoutSign();
    const Expr product = size.is(1) ? a.withoutSign() : Trace::real("{} * {}", {a.withoutSign(), size});
    return factor > 0 ? product : -product;
}

Expr operator/(const Expr& a, const Expr& b)
{
    return a * (b.isConstant() ? 1 / b.value() : Trace::real("1.0f / {}", {b}));
}

Expr squareRoot(const Expr& x)
{
    return x.isConstant() ? std::sqrt(x.value()) : Trace::real("squareRoot({})", {x});
}

Expr sine(const Expr& angle)
{
    return angle.isConstant() ? std::sin(angle.value()) : Trace::real("sine({})", {angle});
}

Expr cosine(const Expr& angle)
{
    return angle.isConstant() ? std::cos(angle.value()) : Trace::real("cosine({})", {angle});
}

Expr minimum(const Expr& a, const Expr& b)
{
    return a.isConstant() && b.isConstant() ? std::min(a.value(), b.value()) : Trace::real("minimum({}, {})", {a, b});
}

Expr maximum(const Expr& a, const Expr& b)
{
    return a.isConstant() && b.isConstant() ? std::max(a.value(), b.value()) : Trace::real("maximum({}, {})", {a, b});
}

Expr isLess(const Expr& a, const Expr& b)
{
    return a.isConstant() && b.isConstant() ? Expr(a.value() < b.value()) : Trace::mask("{} < {}", {a, b});
}

Expr both(const Expr& a, const Expr& b)
{
    if (a.is(0) || b.is(0))
        return 0;
    return a.is(1) ? b : b.is(1) ? a : Trace::mask("{} & {}", {a, b});
}

Expr either(const Expr& a, const Expr& b)
{
    if (a.is(1) || b.is(1))
        return 1;
    return a.is(0) ? b : b.is(0) ? a : Trace::mask("{} | {}", {a, b});
}

Expr differ(const Expr& a, const Expr& b)
{
    if (!a.isConstant() && !b.isConstant())
        return Trace::mask("{} ^ {}", {a, b});
    return either(both(a, negation(b)), both(b, negation(a)));
}

Expr negation(const Expr& condition)
{
    return condition.isConstant() ? 1 - condition.value() : Trace::mask("!{}", {condition});
}

Expr select(const Expr& condition, const Expr& ifTrue, const Expr& ifFalse)
{
    if (condition.isConstant() || (ifFalse.isConstant() && ifTrue.is(ifFalse.value())))
        return condition.is(0) ? ifFalse : ifTrue;
    return Trace::real("{} ? {} : {}", {condition, ifTrue, ifFalse});
}

}
