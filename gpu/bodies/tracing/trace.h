#pragma once

#include "gpu/bodies/tracing/expr.h"

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace evoscope::bodies {

/// The code of one function over the array `state`, recorded as Exprs are computed. It is written in the types of
/// lanes.h, where a number may be several lanes of a vector, so a branch is taken if any lane wants it.
class Trace {
public:
    /// A value that branches and loops may change.
    class Variable {
    public:
        Expr get() const;
        void set(const Expr& value) const;
        void add(const Expr& term) const { set(get() + term); }

    private:
        friend class Trace;

        explicit Variable(const Expr& symbol) : m_name(symbol) {}

        Expr m_name;
    };

    /// With an index for each lane, or one for all.
    Expr load(const std::vector<int>& indices);
    void store(int index, const Expr& value);
    Variable variable(const Expr& initial);

    /// It is given its first value when the function begins, so it lasts through every loop.
    Variable carried(double initial);

    /// What `body` computes may be used later, but only under the same condition.
    void when(const Expr& condition, const std::function<void()>& body);

    /// `body` is given the number of the round, from 0.
    void repeat(int rounds, const std::function<void(const Expr& round)>& body);
    void breakUnless(const Expr& condition);

    /// The function's statements, without those whose results are never used.
    std::string code() const;

    // For Expr. At least one operand is a symbol.
    static Expr real(const char* format, const std::vector<Expr>& operands);
    static Expr mask(const char* format, const std::vector<Expr>& operands);

private:
    enum class Type { Real, Mask };

    struct Statement {
        int target; ///< The symbol that it assigns; negative if it is there for its effect.
        std::string text;
        std::vector<int> operands;
    };

    static Expr shared(Type type, const char* format, const std::vector<Expr>& operands);
    static Statement statement(int target, const std::string& format, const std::vector<Expr>& operands);
    Expr define(Type type, Statement value);
    void enclose(const std::function<void()>& body);

    std::vector<Type> m_types; ///< Of each symbol.
    std::vector<Statement> m_prologue;
    std::vector<Statement> m_statements;
    std::map<std::string, int> m_computed; ///< The expressions that are sure to have been computed by now.
};

using Variables = std::vector<Trace::Variable>;

Variables variablesOf(Trace& trace, const std::vector<Expr>& initial);
std::vector<Expr> valuesOf(const Variables& variables);
void assign(const Variables& variables, const std::vector<Expr>& values);

}
