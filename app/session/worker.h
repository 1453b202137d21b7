#pragma once

#include "app/session/run_driver.h"

#include <deque>

namespace evoscope {

/// The one thread that touches a run's device. It carries out queued commands between slices of work, and sleeps
/// when there is nothing to do.
class Worker {
public:
    using Command = std::function<void(RunDriver&)>;

    explicit Worker(std::function<void()> announceMail);

    void send(Command command);
    std::optional<Mail> collect() { return m_mailbox.collect(); }

    /// Returns at once. The worker carries out what was sent, saves, and says in its last mail that it has ended.
    void end() { m_thread.request_stop(); }

    /// The same, but waits.
    void join();

private:
    void serve(const std::stop_token& stop);

    /// Waits for a command, or for the driver's own work to be due. Empty once it is time to end.
    Command next(const std::stop_token& stop, const RunDriver& driver);

    Mailbox m_mailbox;
    std::mutex m_mutex;
    std::condition_variable_any m_sent;
    std::deque<Command> m_commands;
    std::jthread m_thread;
};

}
