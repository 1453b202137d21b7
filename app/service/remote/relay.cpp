#include "app/io/file_descriptor.h"
#include "app/service/remote/protocol.h"
#include "app/service/remote/server.h"

#include <fmt/format.h>

#include <csignal>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <thread>

namespace evoscope::remote {
namespace {

/// Byte by byte, so that nothing of what follows is taken.
std::string readRunId()
{
    std::string line;
    for (char letter = 0; line.size() < 100 && read(STDIN_FILENO, &letter, 1) == 1 && letter != '\n';)
        line += letter;
    if (!isRunId(line))
        throw InputError("serve is started by another Evoscope. On that computer, give --on or --via.");
    return line;
}

void copyUntilClosed(int from, int to)
{
    std::vector<char> buffer(1 << 16);
    for (i64 size = 0; (size = read(from, buffer.data(), buffer.size())) > 0;) {
        for (i64 done = 0, written = 0; done < size; done += written) {
            if (written = write(to, buffer.data() + done, size - done); written <= 0)
                return;
        }
    }
}

/// The new process leaves the login's session and its streams, or it would end with them, and ssh would wait for it.
void startOwner(const FileDescriptor& listener, const std::string& id, void (*owner)(int, const std::string&))
{
    const int child = fork();
    if (child < 0)
        throw std::system_error(errno, std::generic_category(), "No process can be started for the run");
    if (child > 0)
        return;
    setsid();
    const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        dup2(nothing, stream);
    owner(listener.get(), id);
    std::quick_exit(0);
}

/// The socket is in Linux's abstract namespace: it is no port and no file, and it goes with its process.
FileDescriptor connectToOwner(const std::string& id, void (*owner)(int, const std::string&))
{
    sockaddr_un address{AF_UNIX};
    fmt::format_to(address.sun_path + 1, "evoscope-{}-{}", getuid(), id);
    const auto* name = reinterpret_cast<const sockaddr*>(&address);
    if (const FileDescriptor listener(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
        bind(listener.get(), name, sizeof(address)) == 0 && listen(listener.get(), 8) == 0)
        startOwner(listener, id, owner);
    FileDescriptor connection(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    if (connect(connection.get(), name, sizeof(address)) != 0 || !isOwnSocket(connection.get()))
        throw std::runtime_error("The process that owns the run does not answer.");
    return connection;
}

}

bool isOwnSocket(int socket)
{
    ucred peer{};
    socklen_t size = sizeof(peer);
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == getuid();
}

void relay(void (*owner)(int, const std::string&))
{
    std::signal(SIGPIPE, SIG_IGN);
    fmt::print("\n{}{}\n", greetingTag, version);
    std::fflush(stdout);
    const FileDescriptor connection = connectToOwner(readRunId(), owner);
    std::thread([socket = connection.get()] {
        copyUntilClosed(STDIN_FILENO, socket);
        shutdown(socket, SHUT_WR);
    }).detach(); // Its read cannot be interrupted, and ends with the process.
    copyUntilClosed(connection.get(), STDOUT_FILENO);
}

}
