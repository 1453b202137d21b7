#include "app/service/run_driver.h"

#include "app/runs/run_folder.h"
#include "gpu/core/activity.h"

namespace evoscope {

using namespace std::chrono_literals;

void RunDriver::execute(const RunCommand& command)
{
    try {
        std::visit([this](const auto& each) { handle(each); }, command);
    } catch (const std::exception& error) {
        fail(error);
    }
    ++m_status.commandsDone;
    report();
}

void RunDriver::handle(const command::Start& start)
{
    begin(makePlan(start.request), start.request.output);
}

void RunDriver::handle(const command::StartFromSpec& start)
{
    begin({prepareWithFiles(start.spec), parseStopRules(start.stop)}, start.output);
}

void RunDriver::begin(Plan plan, const Path& output)
{
    throwIfCancelled();
    m_rules = plan.rules;
    m_trust = Trust(plan.setup.spec.input->isTrusted);
    RunEvent event{.setup = plan.setup};
    for (const std::string& warning : plan.setup.warnings)
        event.messages.push_back({UserMessage::Kind::Note, warning});
    report(std::move(event));
    m_run = std::make_unique<Run>(std::move(plan.setup), m_device);
    m_run->setRules(plan.rules);
    record(output, {});
    handle(command::Continue());
}

void RunDriver::handle(const command::Open& open)
{
    const Path& path = open.path;
    m_trust = open.trust;
    const bool isBeingWritten = RunWriter::isInUse(path);
    RunRecord record = RunReader(path, m_trust).record();
    m_status.path = path;
    if (!isBeingWritten && isKeptPath(path)) {
        m_hold = RunWriter::hold(path);
        m_openMark = markOpen(path);
    }
    m_status.state = isBeingWritten ? RunState::Following : RunState::Finished;
    report({.setup = record.setup,
            .entry = {std::move(record.manifest), std::move(record.history), std::move(record.snapshots)}});
}

void RunDriver::handle(const command::Branch& branch)
{
    const auto& [path, generation, settings, trust, output] = branch;
    m_trust = trust;
    if (path.empty())
        throw InputError("Save this run first; a branch starts from its file.");

    RunReader reader(path, trust);
    m_run = std::make_unique<Run>(reader, generation, m_device);
    m_run->setRules(m_rules.emplace());
    m_wantsMore = true;
    m_run->change(settings);
    Entry past{.rows = reader.history(), .snapshots = reader.snapshots(m_run->setup().problem)};
    past.append({.manifest = m_run->manifest()});
    report({.setup = m_run->setup(), .entry = past});
    past.checkpoint = std::make_shared<Archive>(reader.checkpoint(m_run->manifest().generations));
    if (past.checkpoint->empty())
        past.checkpoint = nullptr;
    record(output, std::move(past));
    handle(command::Continue());
}

void RunDriver::handle(const command::GrantTrust&)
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
    m_wantsMore |= m_status.state != RunState::Loading;
}

void RunDriver::handle(const command::Continue&)
{
    if (m_status.state == RunState::Following)
        throw InputError("Another program is running this. Branch from it, or wait for it to end.");
    takeUp();
    m_stepTo.reset();
    m_status.state = RunState::Running;
    m_due = Clock::now();
    m_rateWatch.restart();
    m_rateFrom = m_reported;
    report({.entry = {.manifest = m_run->manifest()}});
}

void RunDriver::handle(const command::Step&)
{
    handle(command::Continue());
    m_stepTo = m_run->manifest().generations + 1;
}

void RunDriver::handle(const command::Pause&)
{
    if (m_status.state == RunState::Running)
        rest(RunState::Paused, stopped::interrupted);
}

void RunDriver::handle(const command::Release&)
{
    handle(command::Pause());
    if (!m_run || m_status.path.empty())
        return;
    m_run->recorder()->flush();
    m_run = nullptr;
    if (isKeptPath(m_status.path))
        m_hold = RunWriter::hold(m_status.path);
    report();
}

void RunDriver::rest(RunState state, const std::string& reason)
{
    m_status.state = state;
    m_status.activity.clear();
    report({.entry = m_run->rest(reason)});
}

void RunDriver::handle(const command::ChangeSettings& change)
{
    const Settings& settings = change.settings;
    if (!m_run) {
        m_waitingChange = overridden(m_waitingChange, settings);
        return;
    }
    m_run->change(settings);
    report({.entry = {.manifest = m_run->manifest()}});
}

void RunDriver::handle(const command::SetPace& pace)
{
    m_pace = pace.generationsPerSecond;
    m_due = Clock::now();
}

void RunDriver::handle(const command::SetDevice& choice)
{
    m_device = choice.device;
    const bool wasRunning = m_status.state == RunState::Running;
    handle(command::Release());
    if (wasRunning)
        handle(command::Continue());
}

void RunDriver::handle(const command::Save&)
{
    if (m_run && m_run->recorder()) {
        if (m_status.state == RunState::Running)
            m_run->rest({});
        m_run->recorder()->flush();
    }
    report();
}

void RunDriver::handle(const command::SaveAs& save)
{
    const Path& path = save.path;
    const Path before = m_status.path;
    std::error_code ignored;
    if (m_run && m_run->recorder())
        m_run->recorder()->saveAs(path);
    else if (before.empty())
        throw InputError("This run never began, so there is nothing to save.");
    else if (!equivalent(before, path, ignored))
        RunWriter::copy(before, path);

    if (isKeptPath(before) && m_status.state != RunState::Following && !equivalent(before, path, ignored))
        remove(before, ignored);
    m_hold = m_openMark = nullptr;
    m_status.path = path;
    handle(command::Save());
}

std::optional<RunDriver::Clock::time_point> RunDriver::due() const
{
    return m_status.state == RunState::Running || m_status.state == RunState::Following ? std::optional(m_due)
                                                                                        : std::nullopt;
}

void RunDriver::work()
{
    try {
        m_status.state == RunState::Running ? evolve() : follow();
    } catch (const std::exception& error) {
        if (due())
            m_status.state = RunState::Failed; // Or it would fail again at once, for ever.
        fail(error);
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
        rest(RunState::Finished, reason);
        handle(command::Release());
    } else if (m_stepTo && m_reported >= *m_stepTo) {
        handle(command::Pause());
    }
}

void RunDriver::follow()
{
    m_due = Clock::now() + 300ms;
    if (!RunWriter::isInUse(m_status.path))
        m_status.state = RunState::Finished;
    RunFile reader(m_status.path);
    const i64 known = std::min(m_reported, reader.manifest().generations);
    report({.entry = {reader.manifest(), reader.history(known), reader.snapshots(m_problem, known - 1)}});
}

void RunDriver::fail(const std::exception& error)
{
    if (dynamic_cast<const Cancelled*>(&error)) // The run is being closed.
        return;
    m_status.activity.clear();
    if (dynamic_cast<const DeviceError*>(&error) || dynamic_cast<const std::bad_alloc*>(&error) ||
        m_status.state == RunState::Loading) {
        m_run = nullptr; // Its recorder writes what it has, and Run takes it up from the last checkpoint.
        m_status.state = RunState::Failed;
    }
    report({.messages = {UserMessage::of(error)}});
}

void RunDriver::finish()
{
    execute(command::Release());
    m_boundSearch.reset();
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

void RunDriver::report(RunEvent event)
{
    if (event.setup)
        m_problem = event.setup->problem;
    if (event.setup && m_problem.lowerBound && !m_problem.objective.goal)
        m_boundSearch.emplace(m_problem, [this](double bound) { m_post({.lowerBound = bound}); });
    if (m_boundSearch)
        m_boundSearch->hold(m_status.state == RunState::Paused);
    if (event.entry.manifest)
        m_reported = event.entry.manifest->generations;
    m_status.deviceBytes = m_run ? m_run->stream().bytesInUse() : 0;
    m_status.saveFailure = m_run && m_run->recorder() ? m_run->recorder()->failure() : std::string();
    event.status = m_status;
    m_post(std::move(event));
}

}
