#pragma once

#include "app/service/run_channel.h"
#include "ui/scene.h"

namespace evoscope {

/// The window's end of the channel to one run, and what it has heard through it.
class Session {
public:
    explicit Session(const std::function<void()>& announceEvent);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session();

    void send(RunCommand command);
    bool hasDoneAllCommands() const { return status.commandsDone >= m_commandsSent; }

    /// Takes the run's events in, and returns the messages for the user.
    std::vector<UserMessage> receive();

    /// Returns at once. Its status says when it has ended.
    void end() { m_channel->end(); }

    /// Waits until the run is saved.
    void join() { m_channel->join(); }

    bool isUnsaved() const;

    /// For the names of files: the run's name, unless that is a program's whole command.
    QString stem() const;

    std::shared_ptr<RunData> data = std::make_shared<RunData>();
    std::optional<Request> request; ///< Kept to ask again, if its table is ambiguous.
    Path openedFrom;                ///< Known before the file has been read; empty for a new run.
    std::optional<Setup> setup;
    std::optional<Manifest> manifest;
    RunStatus status;
    QString remark;       ///< About its start. It stays above the warnings that loading gives.
    bool isNamed = false; ///< Whether the user chose its file.
    bool isClosed = false;

private:
    void fetch();
    void adopt(const RunStatus& latest, std::vector<UserMessage>& messages);

    std::unique_ptr<RunChannel> m_channel;
    RunEvent m_fetched; ///< But not taken in yet, because something was being painted.
    i64 m_commandsSent = 0;
};

}
