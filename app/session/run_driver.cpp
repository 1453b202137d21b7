#include "app/session/run_driver.h"

#include "app/formats/table.h"
#include "app/problems/own_code.h"
#include "app/runs/run_folder.h"
#include "app/session/run_data.h"
#include "gpu/core/activity.h"

namespace evoscope {

using namespace std::chrono_literals;

void RunDriver::start(Plan plan, const Path& output)
{
    m_rules = plan.rules;
    m_trust = Trust(plan.setup.spec.input->isTrusted);
    m_problem = plan.setup.problem;
    Mail mail{.setup = plan.setup};
    for (const std::string& warning : plan.setup.warnings)
        mail.messages.push_back({UserMessage::Kind::Note, warning});
    report(std::move(mail));
    m_run = std::make_unique<Run>(std::move(plan.setup), m_device);
    m_run->setRules(plan.rules);
    record(output, {});
    run();
}

void RunDriver::open(const Path& path)
{
    const bool isBeingWritten = RunWriter::isInUse(path);
    RunRecord record = RunReader(path, m_trust).record();
    m_problem = record.setup.problem;
    m_status.path = path;
    if (!isBeingWritten && isKeptPath(path)) {
        m_hold = RunWriter::hold(path);
        m_openMark = markOpen(path);
    }
    m_status.state = isBeingWritten ? State::Following : State::Finished;
    Mail mail{.setup = record.setup};
    mail.entry = asEntry(std::move(record));
    report(std::move(mail));
}

void RunDriver::branch(const Path& path, i64 generation, const Settings& settings, Trust trust)
{
    m_trust = trust;
    if (path.empty())
        throw InputError("Save this run first; a branch starts from its file.");
    for (int wait = 0; wait < 50 && RunReader(path).manifest().generations < generation; ++wait)
        std::this_thread::sleep_for(100ms); // Its recorder is a moment behind the window.

    RunReader reader(path, trust);
    m_run = std::make_unique<Run>(reader, generation, m_device);
    m_run->setRules(m_rules.emplace());
    m_wantsMore = true;
    m_run->change(settings);
    m_problem = m_run->setup().problem;
    Entry past{.rows = reader.history(), .snapshots = reader.snapshots(m_problem)};
    past.append({.manifest = m_run->manifest()});
    report({.setup = m_run->setup(), .entry = past});
    past.checkpoint = std::make_shared<Archive>(reader.checkpoint(m_run->manifest().generations));
    if (past.checkpoint->empty())
        past.checkpoint = nullptr;
    record({}, std::move(past));
    run();
}

void RunDriver::trust()
{
    m_trust = Trust::Given;
    if (!m_status.path.empty())
        report({.setup = RunReader(m_status.path, m_trust).setup()});
}

void RunDriver::record(const Path& output, Entry past)
{
    if (const auto warning = m_run->keep(output, std::move(past)))
        report({.messages = {{UserMessage::Kind::Failure, *warning}}});
    m_status.path = m_run->recorder()->path();
    m_openMark = markOpen(m_status.path);
}

void RunDriver::takeUp()
{
    if (!m_run) {
        if (m_status.path.empty())
            throw InputError("This run never began. Change its parameters, and restart it.");
        m_hold = nullptr;
        m_run = Run::resume(m_status.path, m_device, m_trust);
        m_run->change(std::exchange(m_waitingChange, {}));
        if (m_rules && !m_rules->seconds)
            m_run->setRules(*m_rules);
        else
            m_run->resumeRules({});
        m_rules = m_run->rules();
        report({.entry = {.manifest = m_run->manifest()}});
    }
    m_wantsMore |= m_status.state != State::Loading;
}

void RunDriver::run()
{
    if (m_status.state == State::Following)
        throw InputError("Another program is running this. Branch from it, or wait for it to end.");
    takeUp();
    m_stepTo.reset();
    m_status.state = State::Running;
    m_due = Clock::now();
    m_rateWatch.restart();
    m_rateFrom = m_reported;
    report({.entry = {.manifest = m_run->manifest()}});
}

void RunDriver::step()
{
    run();
    m_stepTo = m_run->manifest().generations + 1;
}

void RunDriver::pause()
{
    if (m_status.state == State::Running)
        rest(State::Paused, stopped::interrupted);
}

void RunDriver::release()
{
    pause();
    if (!m_run || m_status.path.empty())
        return;
    m_run->recorder()->flush();
    m_run = nullptr;
    if (isKeptPath(m_status.path))
        m_hold = RunWriter::hold(m_status.path);
    report();
}

void RunDriver::rest(State state, const std::string& reason)
{
    m_status.state = state;
    m_status.activity.clear();
    report({.entry = m_run->rest(reason)});
}

void RunDriver::change(const Settings& settings)
{
    if (!m_run) {
        m_waitingChange = overridden(m_waitingChange, settings);
        return;
    }
    m_run->change(settings);
    report({.entry = {.manifest = m_run->manifest()}});
}

void RunDriver::setPace(double pace)
{
    m_pace = pace;
    m_due = Clock::now();
}

void RunDriver::setDevice(const DeviceRequest& device)
{
    m_device = device;
    const bool wasRunning = m_status.state == State::Running;
    release();
    if (wasRunning)
        run();
}

void RunDriver::save()
{
    if (m_run && m_run->recorder()) {
        if (m_status.state == State::Running)
            m_run->rest({});
        m_run->recorder()->flush();
    }
    report();
}

void RunDriver::saveAs(const Path& path)
{
    const Path before = m_status.path;
    std::error_code ignored;
    if (m_run && m_run->recorder())
        m_run->recorder()->saveAs(path);
    else if (before.empty())
        throw InputError("This run never began, so there is nothing to save.");
    else if (!equivalent(before, path, ignored))
        RunWriter::copy(before, path);

    if (isKeptPath(before) && m_status.state != State::Following && !equivalent(before, path, ignored))
        remove(before, ignored);
    m_hold = m_openMark = nullptr;
    m_status.path = path;
    save();
}

std::optional<RunDriver::Clock::time_point> RunDriver::due() const
{
    return m_status.state == State::Running || m_status.state == State::Following ? std::optional(m_due) : std::nullopt;
}

void RunDriver::work()
{
    try {
        m_status.state == State::Running ? evolve() : follow();
    } catch (...) {
        if (due())
            m_status.state = State::Failed; // Or it would fail again at once, for ever.
        throw;
    }
}

void RunDriver::evolve()
{
    constexpr double framesPerSecond = 30;
    const i64 allowed = m_stepTo     ? 1
                        : m_pace > 0 ? i64(std::ceil(m_pace / framesPerSecond))
                                     : std::numeric_limits<i64>::max();
    if (!m_run->isCatchingUp() && std::exchange(m_wantsMore, false) && !m_run->reasonToStop().empty())
        m_run->setRules(m_rules.emplace(StopRules{.target = {Target::Kind::None}, .endsOnConvergence = false}));
    Entry entry = m_run->reasonToStop().empty() ? m_run->advance(allowed) : Entry();
    m_status.activity = m_run->activity();
    if (m_pace > 0) {
        const std::chrono::duration<double> earned(double(entry.rows.size()) / m_pace);
        m_due = std::max(m_due + std::chrono::duration_cast<Clock::duration>(earned), Clock::now() - 100ms);
    }
    if (m_rateWatch.seconds() >= 0.5 && m_reported > m_rateFrom) {
        m_status.generationsPerSecond =
            double(m_reported - std::exchange(m_rateFrom, m_reported)) / m_rateWatch.seconds();
        m_rateWatch.restart();
    }
    report({.entry = std::move(entry)});

    if (const std::string reason = m_run->reasonToStop(); !reason.empty() && !m_wantsMore) {
        rest(State::Finished, reason);
        release();
    } else if (m_stepTo && m_reported >= *m_stepTo) {
        pause();
    }
}

void RunDriver::follow()
{
    m_due = Clock::now() + 300ms;
    if (!RunWriter::isInUse(m_status.path))
        m_status.state = State::Finished;
    RunReader reader(m_status.path);
    const i64 known = std::min(m_reported, reader.manifest().generations);
    report({.entry = {reader.manifest(), reader.history(known), reader.snapshots(m_problem, known - 1)}});
}

void RunDriver::fail(const std::exception& error)
{
    if (dynamic_cast<const Cancelled*>(&error)) // The run is being closed.
        return;
    m_status.activity.clear();
    if (dynamic_cast<const DeviceError*>(&error) || dynamic_cast<const std::bad_alloc*>(&error) ||
        m_status.state == State::Loading) {
        m_run = nullptr; // Its recorder writes what it has, and Run takes it up from the last checkpoint.
        m_status.state = State::Failed;
    }
    UserMessage message{dynamic_cast<const InputError*>(&error)   ? UserMessage::Kind::BadInput
                        : dynamic_cast<const DeviceLost*>(&error) ? UserMessage::Kind::DeviceLost
                                                                  : UserMessage::Kind::Failure,
                        messageOf(error)};
    if (const auto* doubt = dynamic_cast<const AmbiguousTable*>(&error))
        message.preview = doubt->preview;
    if (const auto* refusal = dynamic_cast<const UntrustedCode*>(&error))
        message.untrustedCode = refusal->code;
    report({.messages = {message}});
}

void RunDriver::finish()
{
    m_run = nullptr;
    m_hold = m_openMark = nullptr;
    m_status.hasEnded = true;
    report();
}

void RunDriver::showActivity(const std::string& text)
{
    m_status.activity = text;
    report();
}

void RunDriver::report(Mail mail)
{
    if (mail.entry.manifest)
        m_reported = mail.entry.manifest->generations;
    m_status.deviceBytes = m_run ? m_run->stream().bytesInUse() : 0;
    m_status.saveFailure = m_run && m_run->recorder() ? m_run->recorder()->failure() : std::string();
    mail.status = m_status;
    m_mailbox.post(std::move(mail));
}

}
