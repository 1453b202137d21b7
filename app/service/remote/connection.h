#pragma once

#include "app/io/file_descriptor.h"
#include "app/runs/run_link.h"
#include "app/service/remote/protocol.h"
#include "app/service/remote/wire.h"

namespace evoscope::remote {

/// The link could not be made, or has broken. The message says why, and what to do.
class LinkError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The viewer's end of one `evoscope serve`, and the process, such as ssh, that leads there.
class Connection {
public:
    Connection(const Computer& computer, const std::string& runId);
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection();

    /// It leaves once the server has greeted.
    void send(const ToServer& message) { m_wire.send(encode(message)); }

    /// Waits for up to a second, or until `wake` is readable, and returns what has come. Throws a LinkError, or an
    /// InputError if that is damaged.
    std::vector<ToViewer> exchange(int wake);

    Wire::Clock::duration silence() const { return m_wire.silence(); }

    /// What the login printed before the greeting, once.
    std::string takeBanner() { return m_isGreeted ? std::exchange(m_banner, {}) : ""; }

private:
    void readErrors();
    void readGreeting();
    [[noreturn]] void explainEnd();

    Computer m_computer;
    std::string m_runId;
    FileDescriptor m_socket;
    FileDescriptor m_errorPipe;
    int m_process = -1;
    Wire m_wire;
    std::string m_banner;
    std::string m_errors;
    bool m_isGreeted = false;
};

}
