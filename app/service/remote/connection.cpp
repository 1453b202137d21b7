#include "app/service/remote/connection.h"

#include "app/io/spawn.h"

#include <fmt/format.h>

#include <condition_variable>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <thread>

namespace evoscope::remote {
namespace {

constexpr std::chrono::seconds serversLongestSilence(15);
constexpr std::size_t longestBanner = 64 << 10;

/// Its exit status, once it has ended; it is killed after `patience`.
int endProcess(int process, std::chrono::milliseconds patience)
{
    std::jthread killer([&](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait_for(lock, stop, patience, [] { return false; });
        if (!stop.stop_requested())
            kill(process, SIGKILL);
    });
    siginfo_t ending{};
    waitid(P_PID, process, &ending, WEXITED | WNOWAIT); // Its number stays ours until the killer has gone.
    killer = {};
    waitpid(process, nullptr, 0);
    return ending.si_code == CLD_EXITED ? ending.si_status : 128 + ending.si_status;
}

}

Connection::Connection(const Computer& computer, const std::string& runId) : m_computer(computer), m_runId(runId)
{
    std::array<int, 2> sockets{-1, -1};
    std::array<int, 2> pipe{-1, -1};
    const bool hasEnds =
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) == 0 && pipe2(pipe.data(), O_CLOEXEC) == 0;
    m_socket = FileDescriptor(sockets[0]);
    m_errorPipe = FileDescriptor(pipe[0]);
    const FileDescriptor theirSocket(sockets[1]);
    const FileDescriptor theirErrors(pipe[1]);
    std::vector<std::string> command = computer.command;
    command.insert(command.end(), {"evoscope", "serve"});
    if (const int failure =
            hasEnds ? spawn(m_process, command, {}, {sockets[1], sockets[1], pipe[1]}, Terminal::Kept) : errno)
        throw LinkError(fmt::format("{} cannot be started: {}.", inQuotes(command.front()), std::strerror(failure)));
    fcntl(pipe[0], F_SETFL, O_NONBLOCK);
}

Connection::~Connection()
{
    if (m_isGreeted) {
        const std::string& last = m_wire.output();
        ::send(m_socket.get(), last.data(), last.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    }
    shutdown(m_socket.get(), SHUT_WR);
    if (m_process < 0)
        return;
    if (!m_isGreeted)
        kill(m_process, SIGTERM); // It may be asking for a password, and must put the terminal back.
    endProcess(m_process, std::chrono::milliseconds(500));
}

void Connection::readErrors()
{
    std::array<char, 4096> buffer{};
    const auto size = read(m_errorPipe.get(), buffer.data(), buffer.size());
    if (size == 0)
        m_errorPipe = FileDescriptor();
    m_errors.append(buffer.data(), std::max<i64>(size, 0));
    m_errors.erase(0, std::max<i64>(std::ssize(m_errors) - 600, 0));
}

std::vector<ToViewer> Connection::exchange(int wake)
{
    std::array<pollfd, 3> sources{{{m_socket.get(), m_isGreeted ? m_wire.pollEvents() : short(POLLIN)},
                                   {m_errorPipe.get(), POLLIN},
                                   {wake, POLLIN}}};
    poll(sources.data(), sources.size(), 1000);
    if (sources[1].revents != 0)
        readErrors();
    if (!m_isGreeted) {
        if (sources[0].revents != 0)
            readGreeting();
        return {};
    }
    const auto archives = m_wire.exchange(m_socket.get());
    if (!archives)
        explainEnd();
    if (m_wire.silence() > serversLongestSilence)
        throw LinkError(m_computer.name + " has stopped answering.");
    std::vector<ToViewer> messages;
    std::ranges::transform(*archives, std::back_inserter(messages), decodeForViewer);
    return messages;
}

/// Logging in, or a queue of jobs, may take any time. The server says no more until it has the run's id.
void Connection::readGreeting()
{
    std::array<char, 4096> buffer{};
    const auto size = read(m_socket.get(), buffer.data(), buffer.size());
    if (size <= 0)
        explainEnd();
    m_banner.append(buffer.data(), size);
    const std::size_t tag = m_banner.find(greetingTag);
    const std::size_t end = m_banner.find('\n', tag);
    if (end == std::string::npos && m_banner.size() > longestBanner)
        throw LinkError(fmt::format("The login on {} prints on and on, beginning with {}, and Evoscope does not start.",
                                    m_computer.name, inQuotes(m_banner)));
    if (end == std::string::npos)
        return;
    const std::string theirs = m_banner.substr(tag + greetingTag.size(), end - tag - greetingTag.size());
    if (theirs.ends_with('\r'))
        throw LinkError("The command puts a terminal between the two programs, which garbles their data. Leave out its "
                        "-t or --pty.");
    if (theirs != version)
        throw LinkError(fmt::format("{} has Evoscope {}, and this is '{}'. Install the same version on both.",
                                    m_computer.name, inQuotes(theirs), version));
    m_banner = trimmed(m_banner.substr(0, tag));
    m_isGreeted = true;
    m_errors.clear();
    m_wire.absorb({});
    m_wire.output().insert(0, m_runId + '\n');
}

void Connection::explainEnd()
{
    constexpr int notFound = 127;
    const int status = endProcess(std::exchange(m_process, -1), std::chrono::milliseconds(500));
    if (m_errorPipe.get() >= 0)
        readErrors();
    const std::string said =
        printable(std::string(trimmed(m_errors.empty() && !m_isGreeted ? m_banner.substr(0, 600) : m_errors)));
    const std::string& name = m_computer.name;
    if (m_isGreeted)
        throw LinkError(fmt::format("The link to {} has closed. {}", name, said));
    if (status == notFound)
        throw LinkError(fmt::format("Evoscope was not found on {}. Install it there, on the PATH that commands have "
                                    "without a login. It said: {}",
                                    name, said));
    if (said.find("evoscope: ") != std::string::npos)
        throw LinkError(fmt::format("The Evoscope on {} is too old to serve a run. Install version {} there.", name,
                                    EVOSCOPE_VERSION));
    throw LinkError(fmt::format(
        "{} could not be reached: {}", name,
        said.empty() ? fmt::format("{} exited with status {}.", inQuotes(m_computer.command.front()), status) : said));
}

}
