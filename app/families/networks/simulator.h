#pragma once

#include "app/families/networks/outline.h"
#include "app/io/child_process.h"

namespace evoscope {

struct Program {
    std::string command; ///< Words, with double quotes around those that hold spaces.
    Path folder;
    float timeout = 60; ///< For each answer.
};

/// One line from a simulator, from its tag on. What is wrong with it is a TaskFailure that names `command`.
class SimulatorAnswer {
public:
    static constexpr std::string_view tag = "@evoscope ";

    struct Greeting {
        OutlinedTask task;
        int steps;
    };

    /// `word` is the kind of answer that is due.
    SimulatorAnswer(std::string command, std::string_view line, std::string word);

    Greeting greeting(const std::string& name) const;
    std::vector<float> numbers(i64 count) const;

    /// The bytes of a PNG; empty if the program has none to give.
    std::vector<u8> picture() const;

private:
    std::string m_command;
    std::string m_word;
    std::vector<std::string> m_rest;
};

/// Evoscope's side of the protocol in docs/simulators.md. What goes wrong is a TaskFailure.
class Simulator {
public:
    explicit Simulator(const Program& program);

    /// Waits for its greeting. Called once, first.
    OutlinedTask greet(const std::string& name);

    int steps() const { return m_steps; }
    /// These only ask.
    void reset(u32 seed);
    void step(Span<float> outputs);

    bool owesAnswer() const { return !m_due.empty(); }

    /// Waits a moment for the answer to what was asked. Empty if it has not come yet. A reset has no reward.
    std::optional<Step> answer(Span<float> inputs);

    /// Asks for a picture of the present state, and waits for it.
    std::vector<u8> picture();

private:
    std::optional<SimulatorAnswer> listen();

    Program m_program;
    ChildProcess m_process;
    int m_steps = 0;
    std::string m_due = "task"; ///< The kind of answer.
    double m_secondsWaited = 0;
};

}
