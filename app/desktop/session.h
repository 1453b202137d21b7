#pragma once

#include "app/service/run_channel.h"
#include "ui/scene.h"

namespace evoscope {

/// The window's end of the channel to one run, and what it has heard through it.
class Session {
public:
    Session(Computer computer, std::function<void()> announceEvent);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session();

    void send(RunCommand command);
    /// A run moves to another computer through its file: at once if it is running, and otherwise when it goes on.
    void setDevice(const Computer& computer, const DeviceRequest& device);

    bool hasDoneAllCommands() const { return !m_isMoving && status.commandsDone >= m_commandsSent; }

    /// Takes the run's events in, and returns the messages for the user.
    std::vector<UserMessage> receive();

    /// Returns at once. Its status says when it has ended.
    void end()
    {
        m_isMoving = false;
        m_channel->end();
    }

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
    void connect();
    void finishMove();
    void fetch();
    void adopt(const RunStatus& latest, std::vector<UserMessage>& messages);

    std::function<void()> m_announce;
    Computer m_computer;
    Computer m_wantedComputer;
    DeviceRequest m_device;
    bool m_isMoving = false; ///< Its channel is ending, to make way for another.
    std::vector<RunCommand> m_heldCommands;
    std::unique_ptr<RunChannel> m_channel;
    RunEvent m_fetched; ///< But not taken in yet, because something was being painted.
    i64 m_commandsSent = 0;
};

}
