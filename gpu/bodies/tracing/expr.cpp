#include "gpu/bodies/tracing/expr.h"

#include "gpu/bodies/tracing/trace.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <functional>

namespace evoscope::bodies {

// Operands are put in order and signs are kept outside, so that equal expressions are spelt alike and are shared.

Expr operator+(Expr a, Expr b)
{
    if (a.m_symbol < b.m_symbol)
        std::swap(a, b);
    if (a.isConstant())
        return Expr::fold(std::plus(), a, b);
    if (b.is(0))
        return a;
    if (a.m_symbol == b.m_symbol)
        return a.withoutSign() * (a.value() + b.value());
    return a.value() > 0 ? Trace::real("{} + {}", {a, b}) : -Trace::real("{} + {}", {-a, -b});
}

Expr operator*(Expr a, Expr b)
{
    if (a.m_symbol < b.m_symbol)
        std::swap(a, b);
    if (a.isConstant() || b.is(0))
        return Expr::fold(std::multiplies(), a, b);
    const Expr size = b.withoutSign();
    const Expr product = size.is(1) ? a.withoutSign() : Trace::real("{} * {}", {a.withoutSign(), size});
    return (a.value() < 0) == (b.value() < 0) ? product : -product;
}

Expr operator/(const Expr& a, const Expr& b)
{
    return a * (b.isConstant() ? Expr::fold(std::divides(), Expr(1), b) : Trace::real("1.0f / {}", {b}));
}

Expr squareRoot(const Expr& x)
{
    return x.isConstant() ? Expr::fold([](double y) { return std::sqrt(y); }, x) : Trace::real("squareRoot({})", {x});
}

Expr sine(const Expr& angle)
{
    return angle.isConstant() ? Expr::fold([](double y) { return std::sin(y); }, angle)
                              : Trace::real("sine({})", {angle});
}

Expr cosine(const Expr& angle)
{
    return angle.isConstant() ? Expr::fold([](double y) { return std::cos(y); }, angle)
                              : Trace::real("cosine({})", {angle});
}

Expr minimum(const Expr& a, const Expr& b)
{
    return a.isConstant() && b.isConstant() ? Expr::fold(std::ranges::min, a, b)
                                            : Trace::real("minimum({}, {})", {a, b});
}

Expr maximum(const Expr& a, const Expr& b)
{
    return a.isConstant() && b.isConstant() ? Expr::fold(std::ranges::max, a, b)
                                            : Trace::real("maximum({}, {})", {a, b});
}

Expr sumOfLanes(const Expr& x, int lanes)
{
    Expr sum = x.isConstant() ? 0 : x;
    for (int lane = 0; x.isConstant() && lane < lanes; ++lane)
        sum += x.value(lane);
    return x.isConstant() || lanes == 1 ? sum : Trace::real(fmt::format("sumOfLanes<{}>({{}})", lanes).c_str(), {x});
}

Expr fromLane(const Expr& x, int lane, int lanes)
{
    if (x.isConstant())
        return x.value(lane);
    return lanes == 1 ? x : Trace::real(fmt::format("fromLane<{}>({{}}, {})", lanes, lane).c_str(), {x});
}

Expr isLess(const Expr& a, const Expr& b)
{
    if (!a.isConstant() || !b.isConstant())
        return Trace::mask("{} < {}", {a, b});
    const Expr verdict = Expr::fold(std::less(), a, b);
    if (!verdict.isUniform())
        throw LanesDisagree();
    return verdict;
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

Expr select(const Expr& condition, const Expr& ifTrue, const Expr& ifFalse)
{
    if (condition.isConstant() || (ifFalse.isUniform() && ifTrue.is(ifFalse.value())))
        return condition.is(0) ? ifFalse : ifTrue;
    return Trace::real("{} ? {} : {}", {condition, ifTrue, ifFalse});
}

}
