#pragma once

#include "app/formats/files.h"

#include <array>
#include <deque>
#include <optional>
#include <vector>

namespace evoscope {

/// A program, started without a shell, that is spoken to in lines. Unlike a QProcess, it can pass from thread to
/// thread. It ends, with whatever it has started, when this is destroyed or we die.
class ChildProcess {
public:
    /// Throws a TaskFailure if it cannot be started. An empty `folder` is the current one.
    ChildProcess(const std::vector<std::string>& command, const Path& folder);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    void send(std::string_view text);
    void closeInput();

    /// From its standard output. Empty if none is whole within `seconds`, or if it has ended.
    std::optional<std::string> readLine(double seconds);

    /// Whether it has exited, and all its output has been read.
    bool hasEnded() const { return m_status && m_output.text.empty(); }
    bool hasSucceeded() const { return m_status == 0; }

    /// Such as "exited with status 1", with the end of its standard error.
    std::string ending() const;

    /// Shows the first few lines that are given, and of its standard error, on ours.
    void passOn(std::string_view line);

private:
    struct Channel {
        int descriptor = -1;
        std::string text;

        bool fill();
        std::optional<std::string> takeLine(bool isLast);
    };

    void startWatchdog();
    void listen(double seconds);

    int m_id = -1;
    int m_watchdog = -1;
    int m_lifeline = -1;
    std::array<int, 2> m_input{-1, -1}; ///< We keep its end open too, so that writing never raises a signal.
    std::optional<int> m_status;
    Channel m_output;
    Channel m_errors;
    std::deque<std::string> m_lastErrors;
    int m_linesPassedOn = 0;
};

}
