#include "app/io/spawn.h"

#include <algorithm>
#include <csignal>
#include <spawn.h>
#include <unistd.h>

namespace evoscope {
namespace {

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

}

int spawn(pid_t& id, std::vector<std::string> command, const Path& folder, std::array<int, 3> streams,
          Terminal terminal)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < int(streams.size()); ++stream)
        streams[stream] < 0 ? posix_spawn_file_actions_addclose(&actions, stream)
                            : posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
    if (!folder.empty())
        posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());

    sigset_t ignoredByUs;
    sigemptyset(&ignoredByUs);
    for (const int signal : {SIGINT, SIGPIPE, SIGTERM, SIGXFSZ})
        sigaddset(&ignoredByUs, signal);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignoredByUs);
    sigset_t interrupt;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    posix_spawnattr_setsigmask(&attributes, &interrupt);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGDEF |
                                 (terminal == Terminal::Left ? POSIX_SPAWN_SETSID : POSIX_SPAWN_SETSIGMASK));

    std::vector<char*> arguments(command.size() + 1);
    std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
    const int failure =
        posix_spawnp(&id, arguments[0], &actions, &attributes, arguments.data(), environmentForChild().data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != ENOEXEC)
        return failure;
    command.insert(command.begin(), {"/bin/sh", "-c", R"(exec "$0" "$@")"}); // A script that does not begin with #!.
    return spawn(id, std::move(command), folder, streams, terminal);
}

}
