#pragma once

#include "app/service/remote/connection.h"
#include "app/service/remote/run_copy.h"
#include "app/service/remote/update_reader.h"
#include "gpu/core/stopwatch.h"

#include <deque>

namespace evoscope::remote {

/// The viewer's counterpart of a RunDriver: it passes commands on to a server, and reports what that says. It holds a
/// connection only while there is something to hear, because each may be a job that occupies a GPU, and it makes a
/// new one whenever that is lost. It belongs to one thread.
class RemoteRun {
public:
    RemoteRun(Computer computer, std::function<void(RunEvent)> post)
        : m_computer(std::move(computer)), m_post(std::move(post))
    {
    }

    void execute(const RunCommand& command);
    void ask(Archive question);

    /// Connects, sends and receives as is due. It waits until there is more to do, or `wake` is readable.
    void work(int wake);

    /// Has the run rest, and fetches all of it. If the server cannot be reached, the run goes on there.
    void finish();

    void showActivity(const std::string& text);

private:
    void handle(const command::Start& start);
    void handle(const command::StartFromSpec& start);
    void handle(const command::Open& open);
    void handle(const command::Branch& branch);
    void handle(const command::GrantTrust& grant);
    void handle(const command::SetPace& pace);
    void handle(const command::SetDevice& choice);
    void handle(const command::SaveAs& save);
    void handle(const command::Continue& command) { order(command); }
    void handle(const command::Step& command) { order(command); }
    void handle(const command::ChangeSettings& command) { order(command); }
    void handle(const auto& command) { orderUnlessAtRest(command); }

    void begin(Setup setup, const Settings& stop, const Path& output);
    void order(const RunCommand& command);
    void orderUnlessAtRest(const RunCommand& command);
    bool isAtRest() const { return m_orders.empty() && !m_beginning && (!m_copy || m_copy->link().isComplete); }

    void connect();
    void receive(const Welcome& welcome);
    void receive(const Update& update);
    void adopt(const Update& update, RunStatus status);
    void disconnect();
    void recover(const LinkError& error);
    void giveUp(const UserMessage& message);
    void report(RunEvent event = {});

    Computer m_computer;
    std::function<void(RunEvent)> m_post;
    Join m_join{.viewer = newRunId()};
    std::optional<UpdateReader> m_reader;
    std::optional<RunCopy> m_copy;
    std::optional<RunCommand> m_beginning; ///< Until the server reports on it.
    std::deque<Order> m_orders;            ///< Likewise.
    std::vector<Archive> m_questions;
    i64 m_commands = 0;
    RunStatus m_status;
    i64 m_statusNumber = 0;

    std::optional<Connection> m_connection;
    bool m_isWelcome = false;
    bool m_isExpected = false; ///< The server has the run, so a link that is lost is worth making again.
    bool m_hasGivenUp = false;
    bool m_hasShownBanner = false;
    Stopwatch m_sinceNews; ///< Or since the link was lost.
    double m_retrySeconds = 0;
};

}
