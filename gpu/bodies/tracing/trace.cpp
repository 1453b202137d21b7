#include "gpu/bodies/tracing/trace.h"

#include <algorithm>
#include <fmt/args.h>
#include <fmt/format.h>

namespace evoscope::bodies {

Expr Trace::Variable::get() const
{
    return m_name.m_trace->define(Type::Real, statement(0, "{}", {m_name}));
}

void Trace::Variable::set(const Expr& value) const
{
    m_name.m_trace->m_statements.push_back(statement(m_name.m_symbol, "{}", {value}));
}

Expr Trace::load(const std::vector<int>& indices)
{
    const auto at = [&](std::size_t lane) { return fmt::format("state[{}]", indices[lane % indices.size()]); };
    return define(Type::Real,
                  {0, at(0) == at(1) ? at(0) : fmt::format("byLane({}, {}, {}, {})", at(0), at(1), at(2), at(3))});
}

void Trace::store(int index, const Expr& value)
{
    m_statements.push_back(statement(-1, fmt::format("state[{}] = {{}};", index), {value}));
}

Trace::Variable Trace::variable(const Expr& initial)
{
    return Variable(define(Type::Real, statement(0, "{}", {initial})));
}

Trace::Variable Trace::carried(double initial)
{
    const Variable lasting = variable(initial);
    m_prologue.push_back(m_statements.back());
    m_statements.pop_back();
    return lasting;
}

void Trace::when(const Expr& condition, const std::function<void()>& body)
{
    if (condition.is(0))
        return;
    if (!condition.isConstant())
        m_statements.push_back(statement(-1, "if (any({}))", {condition}));
    enclose(body);
}

void Trace::repeat(int rounds, const std::function<void(const Expr&)>& body)
{
    const Variable round = variable(0);
    m_statements.push_back({-1, fmt::format("EVO_UNROLL_BY(1) for (int round = 0; round < {}; ++round)", rounds)});
    enclose([&] {
        body(round.get());
        round.add(1);
    });
}

void Trace::breakUnless(const Expr& condition)
{
    m_statements.push_back(statement(-1, "if (!any({})) break;", {condition}));
}

std::string Trace::code() const
{
    std::vector<Statement> lines = m_prologue;
    lines.insert(lines.end(), m_statements.begin(), m_statements.end());
    std::vector<std::vector<int>> needs(m_types.size());
    std::vector<int> pending;
    for (const Statement& line : lines) {
        std::vector<int>& list = line.target < 0 ? pending : needs[line.target];
        list.insert(list.end(), line.operands.begin(), line.operands.end());
    }
    std::vector<bool> isUsed(m_types.size());
    while (!pending.empty()) {
        const int symbol = pending.back();
        pending.pop_back();
        if (!isUsed[symbol])
            pending.insert(pending.end(), needs[symbol].begin(), needs[symbol].end());
        isUsed[symbol] = true;
    }

    std::string text;
    for (std::size_t symbol = 0; symbol < m_types.size(); ++symbol) {
        if (isUsed[symbol])
            text += fmt::format("{} t{};\n", m_types[symbol] == Type::Real ? "Real" : "Mask", symbol);
    }
    for (const Statement& line : lines) {
        if (line.target < 0)
            text += line.text + '\n';
        else if (isUsed[line.target])
            text += fmt::format("t{} = {};\n", line.target, line.text);
    }
    return text;
}

Expr Trace::real(const char* format, const std::vector<Expr>& operands)
{
    return shared(Type::Real, format, operands);
}

Expr Trace::mask(const char* format, const std::vector<Expr>& operands)
{
    return shared(Type::Mask, format, operands);
}

Expr Trace::shared(Type type, const char* format, const std::vector<Expr>& operands)
{
    Trace& trace = *std::ranges::find_if_not(operands, &Expr::isConstant)->m_trace;
    Statement value = statement(0, format, operands);
    const auto [known, isNew] = trace.m_computed.try_emplace(value.text, int(trace.m_types.size()));
    return isNew ? trace.define(type, std::move(value)) : Expr(&trace, known->second);
}

Trace::Statement Trace::statement(int target, const std::string& format, const std::vector<Expr>& operands)
{
    Statement line{target};
    fmt::dynamic_format_arg_store<fmt::format_context> names;
    for (const Expr& operand : operands) {
        const auto literal = [&](int lane) {
            return fmt::format("(Real{{}} + {:.9e}f)", std::clamp(operand.value(lane), -1e38, 1e38));
        };
        if (operand.isUniform()) {
            names.push_back(literal(0));
        } else if (operand.isConstant()) {
            names.push_back(fmt::format("byLane({}, {}, {}, {})", literal(0), literal(1), literal(2), literal(3)));
        } else {
            names.push_back(fmt::format("{}t{}", operand.value() < 0 ? "-" : "", operand.m_symbol));
            line.operands.push_back(operand.m_symbol);
        }
    }
    line.text = fmt::vformat(format, names);
    return line;
}

Expr Trace::define(Type type, Statement value)
{
    value.target = int(m_types.size());
    m_types.push_back(type);
    return {this, m_statements.emplace_back(std::move(value)).target};
}

void Trace::enclose(const std::function<void()>& body)
{
    const std::size_t first = m_statements.size();
    m_statements.push_back({-1, "{"});
    body();
    m_statements.push_back({-1, "}"});
    for (std::size_t line = first; line < m_statements.size(); ++line)
        m_computed.erase(m_statements[line].text);
}

Variables variablesOf(Trace& trace, const std::vector<Expr>& initial)
{
    Variables variables;
    for (const Expr& value : initial)
        variables.push_back(trace.variable(value));
    return variables;
}

std::vector<Expr> valuesOf(const Variables& variables)
{
    std::vector<Expr> values;
    for (const Trace::Variable& variable : variables)
        values.push_back(variable.get());
    return values;
}

void assign(const Variables& variables, const std::vector<Expr>& values)
{
    for (std::size_t index = 0; index < variables.size(); ++index)
        variables[index].set(values[index]);
}

}
