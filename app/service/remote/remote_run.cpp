#include "app/service/remote/remote_run.h"

#include "app/families/run_reader.h"
#include "gpu/core/activity.h"

#include <fmt/format.h>

#include <poll.h>

namespace evoscope::remote {
namespace {

constexpr double lingerSeconds = 4;
constexpr double longestRetrySeconds = 30;
constexpr double patienceAtEnd = 4;

/// A program is the server's to start, in the server's own folder.
Setup unpreparedProgram(RunSpec spec)
{
    const auto input = std::make_shared<Input>(*spec.input);
    input->content.clear();
    input->outline.clear();
    spec.input = input;
    readWarmStartFromRun(spec.settings);
    return {spec};
}

}

void RemoteRun::execute(const RunCommand& command)
{
    ++m_commands;
    try {
        std::visit([this](const auto& each) { handle(each); }, command);
    } catch (const Cancelled&) { // NOLINT(bugprone-empty-catch): the run is being closed.
    } catch (const std::exception& error) {
        if (m_status.state == RunState::Loading && !m_beginning)
            m_status.state = RunState::Failed;
        report({.messages = {UserMessage::of(error)}});
    }
    report();
}

void RemoteRun::handle(const command::Start& start)
{
    Plan plan = gatherPlan(start.request);
    plan.setup =
        plan.setup.spec.input->isProgram() ? unpreparedProgram(plan.setup.spec) : makePlan(start.request).setup;
    begin(plan.setup, plan.stop, start.request.output);
}

void RemoteRun::handle(const command::StartFromSpec& start)
{
    begin(start.spec.input->isProgram() ? unpreparedProgram(start.spec) : prepareWithFiles(start.spec), start.stop,
          start.output);
}

void RemoteRun::begin(Setup setup, const Settings& stop, const Path& output)
{
    parseStopRules(stop);
    m_join.trust = Trust(setup.spec.input->isTrusted);
    m_beginning = command::StartFromSpec{setup.spec, stop};
    m_reader.emplace(std::move(setup));
    m_copy.emplace(RunLink{m_computer, newRunId()}, output);
}

void RemoteRun::handle(const command::Open& open)
{
    RunRecord record = RunReader(open.path, open.trust).record();
    record.manifest.ownColumns = record.setup.algorithm().columns;
    const std::optional<RunLink> link = findLink(open.path);
    RunCopy copy(link && link->computer == m_computer ? *link : RunLink{m_computer, newRunId(), true}, open.path);
    copy.reopen(record.manifest);
    m_isExpected = !copy.link().isComplete;
    m_status.state = copy.wasRunning() ? RunState::Running : RunState::Finished;
    m_copy = std::move(copy);
    m_join.trust = open.trust;
    m_reader.emplace(record.setup, record.manifest.generations);
    report({.setup = record.setup, .entry = {record.manifest, std::move(record.history), std::move(record.snapshots)}});
}

void RemoteRun::handle(const command::Branch& branch)
{
    if (branch.path.empty())
        throw InputError("Save this run first; a branch starts from its file.");
    m_reader.emplace(RunReader(branch.path, branch.trust).setup());
    m_copy.emplace(RunLink{m_computer, newRunId()}, branch.output);
    m_beginning = branch;
    m_join.trust = branch.trust;
    if (const auto link = findLink(branch.path); link && link->computer == m_computer)
        m_join.trunk = link->id;
}

void RemoteRun::handle(const command::GrantTrust& grant)
{
    m_join.trust = Trust::Given;
    if (m_connection)
        order(grant);
    if (m_copy && m_copy->exists()) {
        m_reader.emplace(RunReader(m_copy->path(), Trust::Given).setup(), m_reader->generations());
        report({.setup = m_reader->setup()});
    }
}

void RemoteRun::handle(const command::SetPace& pace)
{
    m_join.pace = pace.generationsPerSecond;
    if (m_connection || m_isExpected)
        order(pace);
}

void RemoteRun::handle(const command::SetDevice& choice)
{
    m_join.device = choice.device;
    if (m_connection || m_isExpected)
        order(choice);
}

void RemoteRun::handle(const command::SaveAs& save)
{
    if (!m_copy)
        throw InputError("This run never began, so there is nothing to save.");
    m_copy->saveAs(save.path);
    orderUnlessAtRest(save);
}

void RemoteRun::order(const RunCommand& command)
{
    if (!m_copy)
        throw InputError("This run never began. Change its parameters, and restart it.");
    m_hasGivenUp = false;
    m_orders.push_back({command, m_commands});
    if (m_isWelcome) {
        m_isExpected = true;
        m_copy->setComplete(false);
        m_connection->send(m_orders.back());
    }
}

void RemoteRun::orderUnlessAtRest(const RunCommand& command)
{
    if (!isAtRest() && !m_hasGivenUp)
        order(command);
    else if (m_copy)
        m_copy->flush();
}

void RemoteRun::ask(Archive question)
{
    if (m_hasGivenUp || m_retrySeconds > 0 || !m_copy) {
        m_post({.answers = {{std::move(question)}}});
        return;
    }
    m_questions.push_back(question);
    if (m_isWelcome)
        m_connection->send(Question{std::move(question)});
}

void RemoteRun::work(int wake)
try {
    const bool needsServer = !m_hasGivenUp && (!isAtRest() || !m_questions.empty());
    if (!m_connection && needsServer && m_sinceNews.seconds() >= m_retrySeconds)
        connect();
    if (!m_connection) {
        pollfd source{wake, POLLIN};
        poll(&source, 1, needsServer ? 1 + int(1000 * std::max(0.0, m_retrySeconds - m_sinceNews.seconds())) : -1);
        return;
    }
    for (const ToViewer& message : m_connection->exchange(wake)) {
        m_sinceNews.restart();
        std::visit([this](const auto& each) { receive(each); }, message);
    }
    // After a failure, only a new process there is sure to have a working device.
    if (isAtRest() && m_questions.empty() &&
        (m_status.state == RunState::Failed || m_sinceNews.seconds() > lingerSeconds))
        disconnect();
} catch (const LinkError& error) {
    recover(error);
} catch (const InputError& error) {
    giveUp({UserMessage::Kind::Failure, fmt::format("What came from {} cannot be used: {}", m_computer.name,
                                                    replaced(error.what(), "the stored data", "it"))});
} catch (const std::exception& error) {
    giveUp(UserMessage::of(error));
}

void RemoteRun::connect()
{
    if (m_retrySeconds == 0)
        showActivity("Connecting to " + m_computer.name);
    m_connection.emplace(m_computer, m_copy->link().id);
    m_copy->describe(m_join);
    m_connection->send(m_join);
    m_statusNumber = 0;
}

void RemoteRun::receive(const Welcome& welcome)
{
    requireSound(!std::exchange(m_isWelcome, true), "a second welcome");
    RunEvent event;
    if (!m_isExpected && m_beginning && m_reader->hasProblem()) {
        event.setup = m_reader->setup();
        for (const std::string& warning : m_reader->setup().warnings)
            event.messages.push_back({UserMessage::Kind::Note, warning});
    }
    if (const std::string banner = m_connection->takeBanner();
        !banner.empty() && !std::exchange(m_hasShownBanner, true))
        event.messages.push_back({UserMessage::Kind::Note,
                                  fmt::format("The login on {} printed {} before Evoscope started. That was skipped.",
                                              m_computer.name, inQuotes(banner))});
    if (std::exchange(m_retrySeconds, 0) > 0)
        event.messages.push_back({UserMessage::Kind::Note, "The link to " + m_computer.name + " is back."});
    m_isExpected = !isAtRest();
    m_status.activity.clear();
    report(std::move(event));

    if (!welcome.hasRun && m_copy->exists()) {
        m_connection->send(Order{command::Open(), 0, m_copy->bytes()});
    } else if (!welcome.hasRun && m_beginning) {
        const auto* branch = std::get_if<command::Branch>(&*m_beginning);
        m_connection->send(
            Order{*m_beginning, 0,
                  branch && !welcome.hasTrunk ? Database(branch->path, Database::Access::Read).bytes() : ""});
    }
    if (!m_orders.empty())
        m_copy->setComplete(false);
    for (const Order& waiting : m_orders)
        m_connection->send(waiting);
    for (const Archive& question : m_questions)
        m_connection->send(Question{question});
}

void RemoteRun::receive(const Update& update)
{
    RunEvent event = m_reader->read(update);
    for (UserMessage& message : event.messages) {
        message.text = "On " + m_computer.name + ": " + message.text;
        message.kind = std::min(message.kind, UserMessage::Kind::Failure); // It is no device of this process.
    }
    if (!m_reader->setup().spec.input->isProgram()) // Notes are about the input, which the viewer has read too.
        std::erase_if(event.messages,
                      [](const UserMessage& message) { return message.kind == UserMessage::Kind::Note; });
    m_copy->add(event.entry);
    event.entry.checkpoint = nullptr;
    if (update.answer && std::erase(m_questions, update.answer->question) > 0)
        event.answers.push_back(*update.answer);
    if (update.status)
        adopt(update, *update.status);
    report(std::move(event));
}

void RemoteRun::adopt(const Update& update, RunStatus status)
{
    if (status.state == RunState::Loading || status.state == RunState::Following)
        status.state = m_status.state;
    if (update.statusNumber > m_statusNumber &&
        (m_copy->exists() || !update.isUrgent || update.status->state == RunState::Loading)) {
        m_statusNumber = update.statusNumber;
        m_status = status;
        if (update.isUrgent && status.state != RunState::Running)
            m_status.deviceBytes = std::max<i64>(status.deviceBytes, 1); // Its file is not whole yet.
    }
    if (update.isUrgent || update.status->state == RunState::Loading)
        return;
    m_beginning.reset();
    const std::size_t done =
        std::erase_if(m_orders, [&](const Order& each) { return each.serial <= status.commandsDone; });
    const bool isRunning = status.state == RunState::Running;
    if (done > 0 || !isRunning)
        m_copy->flush();
    m_copy->setComplete(!isRunning && status.deviceBytes == 0 && m_orders.empty());
    m_isExpected = !isAtRest();
}

void RemoteRun::disconnect()
{
    if (m_isWelcome && isAtRest() && m_copy->failure().empty())
        m_connection->send(Farewell());
    m_connection.reset();
    m_isWelcome = false;
    m_sinceNews.restart();
    for (Archive& question : std::exchange(m_questions, {}))
        m_post({.answers = {{std::move(question)}}});
}

void RemoteRun::recover(const LinkError& error)
{
    const bool wasIdle = m_isWelcome && isAtRest();
    if (!m_isExpected && !wasIdle) {
        giveUp({UserMessage::Kind::Failure, error.what()});
        return;
    }
    disconnect();
    if (wasIdle)
        return;
    m_status.activity = "Waiting for " + m_computer.name;
    if (m_retrySeconds == 0)
        report({.messages = {{UserMessage::Kind::Note,
                              std::string(trimmed(error.what())) +
                                  "\nThe run goes on there, and is joined again as soon as that is possible."}}});
    m_retrySeconds = std::clamp(2 * m_retrySeconds, 0.25, longestRetrySeconds);
}

void RemoteRun::giveUp(const UserMessage& message)
{
    disconnect();
    m_hasGivenUp = true;
    m_isExpected = false;
    m_retrySeconds = 0;
    m_orders.clear();
    m_status = {.state = RunState::Failed};
    report({.messages = {message}});
}

void RemoteRun::finish()
{
    RunEvent last;
    if (m_isExpected) {
        execute(command::Release());
        m_retrySeconds = std::min(m_retrySeconds, 0.25);
        for (const Stopwatch waited; !isAtRest() && !m_hasGivenUp; work(-1)) {
            const bool isHeard = m_isWelcome && m_connection->silence() < std::chrono::duration<double>(patienceAtEnd);
            if (!isHeard && (waited.seconds() > patienceAtEnd || m_retrySeconds > 1))
                break;
        }
    }
    if (m_copy && m_copy->exists() && !m_copy->link().isComplete)
        last.messages.push_back(
            {UserMessage::Kind::Failure,
             fmt::format("The run could not be stopped on {}, and may go on there. Open or resume {} to join it.",
                         m_computer.name, m_copy->path().string())});
    disconnect();
    if (m_copy)
        m_copy->flush();
    m_orders.clear();
    report(std::move(last));
    m_status.saveFailure = m_copy ? m_copy->failure() : "";
    m_copy.reset();
    m_status.hasEnded = true;
    m_post({.status = m_status});
}

void RemoteRun::showActivity(const std::string& text)
{
    m_status.activity = text;
    report();
}

void RemoteRun::report(RunEvent event)
{
    m_status.commandsDone = m_orders.empty() ? m_commands : m_orders.front().serial - 1;
    m_status.path = m_copy ? m_copy->path() : Path();
    event.status = m_status;
    if (m_copy && !m_copy->failure().empty())
        event.status->saveFailure = m_copy->failure();
    m_post(std::move(event));
}

}
