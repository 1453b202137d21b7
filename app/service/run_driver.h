#pragma once

#include "app/service/bound_search.h"
#include "app/service/run.h"
#include "app/service/run_command.h"
#include "app/service/run_event.h"

namespace evoscope {

/// The owner of one run: it carries out commands, evolves in between, and reports events. A run at rest gives up its
/// device, and is taken up again from its file. Failures become events, and what was saved stays.
class RunDriver {
public:
    using Clock = std::chrono::steady_clock;

    /// `post` may also be called on other threads.
    explicit RunDriver(std::function<void(RunEvent)> post) : m_post(std::move(post)) {}

    void execute(const RunCommand& command);

    /// When work() is next due; empty if nothing is.
    std::optional<Clock::time_point> due() const;
    void work();

    void showActivity(const std::string& text);
    void finish();

private:
    void handle(const command::Start& start);
    void handle(const command::StartFromSpec& start);
    void handle(const command::Open& open);
    void handle(const command::Branch& branch);
    void handle(const command::GrantTrust&);
    void handle(const command::Continue&);
    void handle(const command::Step&);
    void handle(const command::Pause&);
    void handle(const command::Release&);
    void handle(const command::ChangeSettings& change);
    void handle(const command::SetPace& pace);
    void handle(const command::SetDevice& choice);
    void handle(const command::Save&);
    void handle(const command::SaveAs& save);

    void begin(Plan plan, const Path& output);
    void takeUp();
    void record(const Path& output, Entry past);
    void evolve();
    void follow();
    void rest(RunState state, const std::string& reason);
    void fail(const std::exception& error);
    void report(RunEvent event = {});

    std::function<void(RunEvent)> m_post;
    RunStatus m_status;
    DeviceRequest m_device;
    Trust m_trust = Trust::Withheld;
    std::optional<StopRules> m_rules; ///< Empty for a stored run, until it goes on.
    bool m_wantsMore = false;         ///< The user has asked it to go on, even if its rules are met.
    Problem m_problem;
    std::unique_ptr<Run> m_run;
    std::optional<BoundSearch> m_boundSearch;
    std::shared_ptr<void> m_hold;
    std::shared_ptr<void> m_openMark;
    Settings m_waitingChange;
    std::optional<i64> m_stepTo;
    i64 m_reported = 0; ///< The last generation that the front end has.
    double m_pace = 0;
    Clock::time_point m_due;
    Stopwatch m_rateWatch;
    i64 m_rateFrom = 0;
};

}
