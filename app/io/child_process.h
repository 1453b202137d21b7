#pragma once

#include "app/io/files.h"

#include <array>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

namespace evoscope {

/// A program, started without a shell, that is spoken to in lines. It can pass from thread to thread. It ends, with
/// whatever it has started, when this is destroyed or we die.
class ChildProcess {
public:
    /// Throws a TaskFailure if it cannot be started. An empty `folder` is the current one.
    ChildProcess(const std::vector<std::string>& command, const Path& folder);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    void send(std::string_view text);
    void closeInput() { m_input.close(Pipe::writing); }

    /// From its standard output. Empty if none is whole within `seconds`, or if it has ended.
    std::optional<std::string> readLine(double seconds);

    /// Whether it has exited, and all its output has been read.
    bool hasEnded() const { return m_status && m_output.text.empty(); }
    bool hasSucceeded() const { return m_status == 0; }

    /// Once it has ended. A signal counts as 128 and its number.
    int exitStatus() const;

    /// Such as "exited with status 1", with the end of its standard error.
    std::string ending() const;

    /// Shows the first few lines that are given, and of its standard error, on ours.
    void passOn(std::string_view line);

private:
    struct Pipe {
        static constexpr int reading = 0;
        static constexpr int writing = 1;

        Pipe();
        Pipe(const Pipe&) = delete;
        Pipe& operator=(const Pipe&) = delete;
        ~Pipe();

        void close(int end);
        bool fill();
        std::optional<std::string> takeLine(bool isLast);

        std::array<int, 2> ends{-1, -1};
        std::string text; ///< Read, and not yet taken.
    };

    void listen(double seconds);

    Pipe m_input; ///< We keep its end open too, so that writing never raises a signal.
    Pipe m_output;
    Pipe m_errors;
    Pipe m_lifeline;
    int m_id = -1;
    int m_watchdog = -1;
    std::optional<int> m_status;
    std::deque<std::string> m_lastErrors;
    int m_linesPassedOn = 0;
};

}
