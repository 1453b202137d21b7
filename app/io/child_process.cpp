#include "app/io/child_process.h"

#include "app/io/spawn.h"
#include "gpu/core/errors.h"
#include "gpu/core/stopwatch.h"
#include "gpu/core/text.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

namespace evoscope {
namespace {

constexpr std::size_t longestLine = 1 << 20;

}

ChildProcess::Pipe::Pipe()
{
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        throw TaskFailure(fmt::format("No further program can be started: {}.", std::strerror(errno)));
}

ChildProcess::Pipe::~Pipe()
{
    close(reading);
    close(writing);
}

void ChildProcess::Pipe::close(int end)
{
    if (ends[end] >= 0)
        ::close(std::exchange(ends[end], -1));
}

ChildProcess::ChildProcess(const std::vector<std::string>& command, const Path& folder)
{
    fcntl(m_input.ends[Pipe::writing], F_SETFL, O_NONBLOCK);
    const std::array streams{m_input.ends[Pipe::reading], m_output.ends[Pipe::writing], m_errors.ends[Pipe::writing]};
    if (const int failure = spawn(m_id, command, folder, streams))
        throw TaskFailure(fmt::format("{} cannot be started{}: {}.", inQuotes(command.front()),
                                      folder.empty() ? "" : " in " + folder.string(), std::strerror(failure)));

    // This shell waits for the end of a pipe that only we hold open, and then kills the group. So the program's own
    // children end even if we are killed.
    spawn(m_watchdog, {"/bin/sh", "-c", fmt::format("read line; kill -9 -{}", m_id)}, {},
          {m_lifeline.ends[Pipe::reading], -1, -1});
    m_output.close(Pipe::writing);
    m_errors.close(Pipe::writing);
    m_lifeline.close(Pipe::reading);
}

ChildProcess::~ChildProcess()
{
    closeInput();
    for (const Stopwatch grace; !m_status && grace.seconds() < 0.3; m_output.text.clear())
        listen(0.002);
    kill(-m_id, SIGKILL);
    if (!m_status)
        waitpid(m_id, nullptr, 0);
    if (m_watchdog > 0 && kill(m_watchdog, SIGKILL) == 0)
        waitpid(m_watchdog, nullptr, 0);
}

void ChildProcess::send(std::string_view text)
{
    // A failure shows as its end, or its silence, when the answer is read.
    [[maybe_unused]] const auto sent = write(m_input.ends[Pipe::writing], text.data(), text.size());
}

bool ChildProcess::Pipe::fill()
{
    char buffer[1 << 16];
    const auto size = read(ends[reading], buffer, sizeof(buffer));
    if (size > 0)
        text.append(buffer, size);
    else if (size == 0 || errno != EINTR)
        close(reading);
    return size > 0;
}

std::optional<std::string> ChildProcess::Pipe::takeLine(bool isLast)
{
    const std::size_t end = text.find('\n');
    if (end == std::string::npos && text.size() <= (isLast ? 0 : longestLine))
        return std::nullopt;
    std::string line = text.substr(0, end);
    text.erase(0, line.size() + 1);
    return line;
}

void ChildProcess::listen(double seconds)
{
    const auto hear = [&](int milliseconds) {
        std::array<pollfd, 2> ends{{{m_output.ends[Pipe::reading], POLLIN}, {m_errors.ends[Pipe::reading], POLLIN}}};
        poll(ends.data(), ends.size(), milliseconds);
        const bool hasOutput = ends[0].revents != 0 && m_output.fill();
        return (ends[1].revents != 0 && m_errors.fill()) || hasOutput;
    };
    // Its own children may hold its output open, so its exit is asked for and not waited for.
    const bool isSilent = m_output.ends[Pipe::reading] < 0 && m_errors.ends[Pipe::reading] < 0;
    if (int status = 0; !hear(int(std::ceil(std::min(isSilent ? 1 : 50.0, 1000 * seconds)))) &&
                        waitpid(m_id, &status, WNOHANG) == m_id) {
        for (int pieces = 0; pieces < 16 && hear(0); ++pieces) {
        }
        m_status = status;
    }
    while (const auto line = m_errors.takeLine(m_status.has_value())) {
        passOn(*line);
        m_lastErrors.push_back(line->substr(0, 300));
        if (m_lastErrors.size() > 3)
            m_lastErrors.pop_front();
    }
}

std::optional<std::string> ChildProcess::readLine(double seconds)
{
    for (const Stopwatch waited;; listen(std::max(0.0, seconds - waited.seconds()))) {
        if (auto line = m_output.takeLine(m_status.has_value()); line || m_status || waited.seconds() >= seconds)
            return line;
    }
}

int ChildProcess::exitStatus() const
{
    const int status = m_status.value_or(0);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

std::string ChildProcess::ending() const
{
    const int status = m_status.value_or(0);
    const std::string how = WIFSIGNALED(status) ? fmt::format("was ended by a signal ({})", strsignal(WTERMSIG(status)))
                                                : fmt::format("exited with status {}", WEXITSTATUS(status));
    return how + (m_lastErrors.empty() ? "." : fmt::format(":\n{}", fmt::join(m_lastErrors, "\n")));
}

void ChildProcess::passOn(std::string_view line)
{
    constexpr int mostLines = 40;
    if (++m_linesPassedOn <= mostLines + 1)
        std::fputs(m_linesPassedOn <= mostLines ? (std::string(line) + '\n').c_str()
                                                : "(The program's further lines are not shown.)\n",
                   stderr);
}

}
