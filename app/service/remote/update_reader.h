#pragma once

#include "app/service/remote/protocol.h"

namespace evoscope::remote {

/// Turns a server's updates into events. The server is not trusted: the input and the settings are always the viewer's
/// own, so nothing that arrives can name a file or become code, and the rest is checked as a stranger's run file is.
class UpdateReader {
public:
    /// The setup of a program that has not greeted yet has only a spec. The server's outline completes it.
    explicit UpdateReader(Setup setup, i64 generations = 0) : m_setup(std::move(setup)), m_generations(generations) {}

    const Setup& setup() const { return m_setup; }
    bool hasProblem() const { return m_setup.problem.family != nullptr; }
    i64 generations() const { return m_generations; }

    /// Of all but the status. Throws an InputError for an update that does not fit the run.
    RunEvent read(const Update& update);

private:
    Entry readCourse(const Update& update, Manifest manifest);

    Setup m_setup;
    i64 m_generations;
};

}
