#pragma once

#include "app/tasks/child_process.h"
#include "app/tasks/outline.h"

namespace evoscope {

struct Program {
    std::string command; ///< Words, with double quotes around those that hold spaces.
    Path folder;
    float timeout = 60; ///< For each answer.
};

/// Evoscope's side of the protocol in docs/simulators.md. What goes wrong is a TaskFailure.
class Simulator {
public:
    explicit Simulator(const Program& program);

    /// Waits for its greeting. Called once, first.
    OutlinedTask greet(const std::string& name);

    int steps() const { return m_steps; }
    void reset(u32 seed, Span<float> inputs);
    Step step(Span<float> outputs, Span<float> inputs);

private:
    std::vector<std::string> answer(const std::string& word);
    std::vector<float> numbers(const std::string& word, i64 count);
    [[noreturn]] void fail(const std::string& cause) const;

    Program m_program;
    ChildProcess m_process;
    int m_steps = 0;
};

}
