#pragma once

#include "app/session/mailbox.h"
#include "app/session/request.h"
#include "app/session/run.h"

namespace evoscope {

/// Works one of the window's runs, on its worker's thread: starts, opens, follows, pauses and saves it, and reports
/// through the mailbox. A run at rest gives up its device, and is taken up again from its file.
class RunDriver {
public:
    using Clock = std::chrono::steady_clock;

    explicit RunDriver(Mailbox& mailbox) : m_mailbox(mailbox) {}

    void start(Plan plan, const Path& output);
    void open(const Path& path);
    void branch(const Path& path, i64 generation, const Settings& settings, Trust trust);

    /// From now on, the code in its file may run.
    void trust();

    void run();
    void step();
    void pause();
    /// Pauses, and frees the device.
    void release();

    void change(const Settings& settings);
    void setPace(double pace);
    void setDevice(const DeviceRequest& device);
    void save();
    void saveAs(const Path& path);

    /// When work() is next due; empty if nothing is.
    std::optional<Clock::time_point> due() const;
    void work();

    /// Reports the failure of any call above. What was saved stays.
    void fail(const std::exception& error);
    void finish();

    void showActivity(const std::string& text);

private:
    using State = RunData::State;

    void takeUp();
    void record(const Path& output, Entry past);
    void evolve();
    void follow();
    void rest(State state, const std::string& reason);
    void report(Mail mail = {});

    Mailbox& m_mailbox;
    WorkerStatus m_status;
    DeviceRequest m_device;
    Trust m_trust = Trust::Withheld;
    std::optional<StopRules> m_rules; ///< Empty for a stored run, until it goes on.
    bool m_wantsMore = false;         ///< The user has asked it to go on, even if its rules are met.
    Problem m_problem;
    std::unique_ptr<Run> m_run;
    std::shared_ptr<void> m_hold;
    std::shared_ptr<void> m_openMark;
    Settings m_waitingChange;
    std::optional<i64> m_stepTo;
    i64 m_reported = 0; ///< The last generation that the window has.
    double m_pace = 0;
    Clock::time_point m_due;
    Stopwatch m_rateWatch;
    i64 m_rateFrom = 0;
};

}
