#include "app/tasks/child_process.h"

#include "gpu/core/errors.h"
#include "gpu/core/stopwatch.h"
#include "gpu/core/text.h"

#include <csignal>
#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

namespace evoscope {
namespace {

constexpr std::size_t longestLine = 1 << 20;

/// Without what an MPI launcher has told this process, or a program that uses MPI would try to take our place.
std::vector<char*> environmentForChild()
{
    const bool isLaunched = std::getenv("PMIX_RANK") || std::getenv("OMPI_COMM_WORLD_SIZE") ||
                            std::getenv("PMI_RANK") || std::getenv("PMI_SIZE");
    std::vector<char*> variables;
    for (char** variable = environ; *variable; ++variable) {
        const std::string_view text = *variable;
        const bool isLaunchers = text.starts_with("PMIX_") || text.starts_with("PMI_") ||
                                 (text.starts_with("OMPI_") && !text.starts_with("OMPI_ALLOW_RUN_AS_ROOT"));
        if (!isLaunched || !isLaunchers)
            variables.push_back(*variable);
    }
    variables.push_back(nullptr);
    return variables;
}

/// Between fork and exec. `streams` become its standard ones, and `report` receives the reason for a failure.
[[noreturn]] void becomeProgram(char* const* arguments, char* const* environment, const char* folder,
                                std::array<int, 3> streams, int report)
{
    setsid(); // Ctrl-C is for us, and we end it once the run is saved.
    for (int stream = 0; stream < int(streams.size()); ++stream)
        dup2(streams[stream], stream);
    for (const int ignored : {SIGINT, SIGTERM, SIGXFSZ})
        std::signal(ignored, SIG_DFL);
    if (*folder == 0 || chdir(folder) == 0)
        execvpe(arguments[0], arguments, environment);
    const int reason = errno;
    _exit(write(report, &reason, sizeof(reason)) > 0 ? 127 : 126);
}

/// A shell that waits for the end of a pipe which only we hold open, and then kills the group. So the program's own
/// children end even if we are killed.
void becomeWatchdog(const char* script, int lifeline)
{
    setsid();
    dup2(lifeline, STDIN_FILENO);
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    execl("/bin/sh", "sh", "-c", script, nullptr);
    _exit(1);
}

}

void ChildProcess::startWatchdog()
{
    const std::string script = fmt::format("read line; kill -9 -{}", m_id);
    std::array lifeline{-1, -1};
    if (pipe2(lifeline.data(), O_CLOEXEC) == 0 && (m_watchdog = fork()) == 0)
        becomeWatchdog(script.c_str(), lifeline[0]);
    close(lifeline[0]);
    m_lifeline = lifeline[1];
}

ChildProcess::ChildProcess(const std::vector<std::string>& command, const Path& folder)
{
    std::vector<char*> arguments(command.size() + 1);
    std::ranges::transform(command, arguments.begin(),
                           [](const auto& word) { return const_cast<char*>(word.c_str()); });
    const std::vector<char*> environment = environmentForChild();
    std::array output{-1, -1}, errors{-1, -1}, report{-1, -1};
    const bool isConnected = std::ranges::all_of(std::array{&m_input, &output, &errors, &report},
                                                 [](auto* ends) { return pipe2(ends->data(), O_CLOEXEC) == 0; }) &&
                             fcntl(m_input[1], F_SETFL, O_NONBLOCK) == 0;
    m_id = isConnected ? fork() : -1;
    if (m_id == 0)
        becomeProgram(arguments.data(), environment.data(), folder.c_str(), {m_input[0], output[1], errors[1]},
                      report[1]);
    int reason = errno;
    for (const int end : {output[1], errors[1], report[1]})
        close(end);
    const bool hasStarted = m_id > 0 && read(report[0], &reason, sizeof(reason)) == 0;
    close(report[0]);
    m_output.descriptor = output[0];
    m_errors.descriptor = errors[0];
    if (hasStarted) {
        startWatchdog();
        return;
    }
    for (const int end : {m_input[0], m_input[1], output[0], errors[0]})
        close(end);
    if (m_id > 0)
        waitpid(m_id, nullptr, 0);
    throw TaskFailure(fmt::format("{} cannot be started{}: {}.", inQuotes(command.front()),
                                  folder.empty() ? "" : " in " + folder.string(), std::strerror(reason)));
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
    for (const int end : {m_lifeline, m_input[0], m_output.descriptor, m_errors.descriptor})
        close(end);
}

void ChildProcess::send(std::string_view text)
{
    // A failure shows as its end, or its silence, when the answer is read.
    [[maybe_unused]] const auto sent = write(m_input[1], text.data(), text.size());
}

void ChildProcess::closeInput()
{
    close(std::exchange(m_input[1], -1));
}

bool ChildProcess::Channel::fill()
{
    char buffer[1 << 16];
    const auto size = read(descriptor, buffer, sizeof(buffer));
    if (size > 0)
        text.append(buffer, size);
    else if (size == 0 || errno != EINTR)
        close(std::exchange(descriptor, -1));
    return size > 0;
}

std::optional<std::string> ChildProcess::Channel::takeLine(bool isLast)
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
        std::array<pollfd, 2> ends{{{m_output.descriptor, POLLIN}, {m_errors.descriptor, POLLIN}}};
        poll(ends.data(), ends.size(), milliseconds);
        const bool hasOutput = ends[0].revents != 0 && m_output.fill();
        return (ends[1].revents != 0 && m_errors.fill()) || hasOutput;
    };
    // Its own children may hold its output open, so its exit is asked for and not waited for.
    const bool isSilent = m_output.descriptor < 0 && m_errors.descriptor < 0;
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
