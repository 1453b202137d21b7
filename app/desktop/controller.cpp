#include "app/desktop/controller.h"

#include "app/desktop/experiment_controller.h"
#include "app/desktop/run_controls.h"
#include "app/desktop/run_notices.h"
#include "app/experiments/studies/study_file.h"
#include "app/families/code/untrusted_code.h"
#include "app/families/family_io.h"
#include "ui/panels/consent_dialog.h"

namespace evoscope {
namespace {

QString titleOf(const std::string& argument)
{
    return QString::fromStdString(argument.starts_with(programPrefix) ? Input{argument, formats::program}.title()
                                                                      : Path(argument).stem().string());
}

/// That of the first example with this input; flat out if there is none.
double paceFor(const std::string& input)
{
    const auto found = std::ranges::find(examples(), input, &Example::input);
    return found == examples().end() ? 0 : found->pace;
}

}

Controller::Controller(DeviceRequest device, const Computer& computer)
    : m_window(examples(), Theme::ofDesktop()), m_device(std::move(device)),
      m_notices(std::make_unique<RunNotices>(*this))
{
    m_eventTimer.setSingleShot(true);
    m_eventTimer.setInterval(25);
    connect(&m_eventTimer, &QTimer::timeout, this, &Controller::receiveEvents);
    connectWindow();
    if (computer.isRemote())
        useComputer(computer, m_device.name);
    connectRunControls(*this);
    m_sweeps = makeSweepController(*this);
    m_studies = makeStudyController(*this);
    m_deviceSearch = std::async(std::launch::async, [this] {
        QMetaObject::invokeMethod(this,
                                  [this, devices = listDevices()] { m_window.setDevices(devices, m_device.name); });
    });
}

Controller::~Controller()
{
    shutDown();
}

void Controller::connectWindow()
{
    connect(&m_window, &MainWindow::fileChosen, this, [this](const QString& path) { open(path.toStdString()); });
    connect(&m_window, &MainWindow::draftFinished, this, [this] { evolveDraft(m_window.scene().editor->draft()); });
    connect(&m_window, &MainWindow::deviceChosen, this, [this](const std::string& id) {
        if (id == DeviceBox::remoteId)
            useComputer(m_lastRemote);
        else if (id != DeviceBox::askId)
            useComputer({}, id);
    });
    connect(m_window.commands().welcome, &QAction::triggered, this, [this] {
        const auto open = std::ranges::find_if(m_sessions, [](const auto& session) { return !session->isClosed; });
        bringToFront(m_front || open == m_sessions.end() ? nullptr : open->get());
    });
    connect(&m_window.welcome(), &Welcome::exampleChosen, this, [this](int index) {
        const Example& example = examples()[index];
        start({.input = example.input,
               .algorithm = example.algorithm,
               .settings = example.settings,
               .stop = example.stop},
              example.pace);
    });
    connect(&m_window.sidePanel(), &SidePanel::runChosen, this, [this](int index) {
        const auto& runs = m_window.scene().runs;
        if (index >= 0 && index < int(runs.size()))
            bringToFront(sessionOf(runs[index]));
    });
}

void Controller::useComputer(const Computer& computer, const std::string& device)
{
    m_computer = computer;
    m_device.name = device;
    if (computer.isRemote())
        m_window.devices().setComputer(QString::fromStdString((m_lastRemote = computer).name));
    for (const auto& session : m_sessions)
        session->setDevice(m_computer, m_device);
}

Session* Controller::sessionOf(const std::shared_ptr<RunData>& run) const
{
    const auto found = std::ranges::find(m_sessions, run, &Session::data);
    return found == m_sessions.end() || (*found)->isClosed ? nullptr : found->get();
}

bool Controller::isExperimentRunning() const
{
    return m_sweeps->isRunning() || m_studies->isRunning();
}

void Controller::withConsent(const std::function<void()>& work)
{
    const std::shared_ptr<const Input> input = m_front->setup ? m_front->setup->spec.input : nullptr;
    if (!input || !input->holdsCode() || input->isTrusted) {
        work();
        return;
    }
    askForConsent(&m_window, UntrustedCode(*input).code, [this, input, work] {
        if (!m_front || !m_front->setup || m_front->setup->spec.input != input)
            return;
        auto trusted = std::make_shared<Input>(*input);
        trusted->isTrusted = true;
        m_front->setup->spec.input = trusted;
        m_front->send(command::GrantTrust());
        work();
    });
}

Session& Controller::addSession(const QString& name, double pace, std::optional<Computer> computer)
{
    auto session = std::make_unique<Session>(computer.value_or(m_computer), [this] {
        QMetaObject::invokeMethod(&m_eventTimer, [this] {
            if (!m_eventTimer.isActive())
                m_eventTimer.start();
        });
    });
    const int uses = ++m_namesUsed[name];
    session->data->name = uses > 1 ? name + QString(" (%1)").arg(uses) : name;
    session->data->pace = pace;
    while (std::ranges::count(m_window.scene().runs, session->data->colour, &RunData::colour) > 0)
        ++session->data->colour;
    session->setDevice(computer && computer->isRemote() ? *computer : m_computer, m_device);
    session->send(command::SetPace{pace});

    m_notices->expect(session->data);
    m_formerFront = m_front;
    bringToFront(m_sessions.emplace_back(std::move(session)).get());
    return *m_front;
}

void Controller::releaseAll()
{
    for (const auto& session : m_sessions)
        session->send(command::Release());
}

void Controller::start(const Request& request, double pace)
{
    releaseAll();
    Session& session = addSession(titleOf(request.input), pace);
    session.request = request;
    session.send(command::Start{request});
    Q_EMIT started(request);
}

void Controller::open(const std::string& argument, Trust trust)
{
    if (isSweepFolder(argument) || isStudyFile(argument)) {
        (isRunPath(argument) ? m_studies : m_sweeps)->open(argument);
        return;
    }
    if (extensionOf(argument) == ".pbf" && m_front && m_front->data->settings.contains("roads")) {
        Q_EMIT m_window.cards().settingsChosen({{"roads", absolute(Path(argument))}, {"speed", ""}});
        return;
    }
    if (!isRunPath(argument)) {
        start({.input = argument, .trust = trust}, paceFor(argument));
        return;
    }
    const auto isSame = [&](const auto& session) {
        std::error_code ignored;
        return !session->isClosed && equivalent(session->status.path, argument, ignored);
    };
    if (const auto found = std::ranges::find_if(m_sessions, isSame); found != m_sessions.end()) {
        bringToFront(found->get());
        return;
    }
    // A run that is under way elsewhere is joined there. Any other is opened here, and moves when it goes on.
    const std::optional<RunLink> link = findLink(argument);
    Session& session = addSession(
        titleOf(argument), 0, link && !link->isComplete && !RunWriter::isInUse(argument) ? link->computer : Computer());
    session.openedFrom = absolute(Path(argument));
    session.send(command::Open{session.openedFrom, trust});
}

void Controller::restart(const RunSpec& spec)
{
    releaseAll();
    addSession(QString::fromStdString(spec.input->title()), m_front->data->pace).send(command::StartFromSpec{spec});
}

void Controller::evolveDraft(const std::any& draft)
try {
    restart(ioOf(m_front->setup->problem).specOfDraft(*m_front->setup, draft));
} catch (const std::exception& error) {
    showError(error);
}

void Controller::branch(i64 generation, const Settings& settings)
{
    withConsent([=, this] {
        const Session& trunk = *m_front;
        const command::Branch command{trunk.status.path, generation, settings,
                                      Trust(trunk.setup && trunk.setup->spec.input->isTrusted)};
        releaseAll();
        m_branches.push_back({trunk.data,
                              addSession(trunk.data->name + QString(" from %1").arg(generation), trunk.data->pace).data,
                              command});
    });
}

void Controller::beginBranches()
{
    std::erase_if(m_branches, [this](const WaitingBranch& branch) {
        const auto trunk = std::ranges::find(m_sessions, branch.trunk, &Session::data);
        if (trunk != m_sessions.end() && !(*trunk)->hasDoneAllCommands())
            return false;
        if (Session* session = sessionOf(branch.run))
            session->send(branch.command);
        return true;
    });
}

void Controller::remark(const QString& text)
{
    m_front->remark = text;
    m_window.banner().present({text});
}

void Controller::showError(const std::exception& error)
{
    m_window.banner().present({QString::fromStdString(messageOf(error)), true});
}

void Controller::bringToFront(Session* session)
{
    m_front = session;
    m_window.showWatch();
    listRuns();
}

void Controller::listRuns()
{
    std::vector<std::shared_ptr<RunData>> runs;
    for (const auto& open : m_sessions) {
        if (!open->isClosed)
            runs.push_back(open->data);
    }
    m_window.setRuns(runs, m_front ? m_front->data : nullptr);
}

void Controller::close(Session& session)
{
    session.isClosed = true;
    session.end();
    Session* next = m_front;
    if (next == &session) {
        next = nullptr;
        for (const auto& other : m_sessions)
            next = other->isClosed || (next && next == m_formerFront) ? next : other.get();
    }
    bringToFront(next);
}

void Controller::shutDown()
{
    for (const auto& session : m_sessions)
        session->end();
    for (const auto& session : m_sessions) {
        session->join();
        session->receive();
    }
}

void Controller::receiveEvents()
{
    for (const auto& session : m_sessions)
        receiveFrom(*session);
    std::erase_if(m_sessions, [](const auto& session) { return session->isClosed && session->status.hasEnded; });
    beginBranches();
    m_window.refresh();
    Q_EMIT eventsReceived();
}

void Controller::receiveFrom(Session& session)
{
    const QString name = session.data->name;
    const QString remark = session.setup ? QString() : session.remark;
    const RunState before = session.status.state;
    std::vector<UserMessage> messages = session.receive();
    constexpr double tooBriefToWatch = 2;
    const bool hasEnded = session.status.state == RunState::Finished && before <= RunState::Running;
    const bool wasBrief =
        session.manifest && session.manifest->seconds < tooBriefToWatch && session.manifest->segments.size() == 1;
    if (hasEnded && wasBrief && &session == m_front && session.openedFrom.empty() &&
        (session.data->pace == 0 || double(session.data->history.generations()) / session.data->pace < tooBriefToWatch))
        m_window.playhead().review();
    if (hasEnded && &session == m_front) {
        for (std::string& warning : reviewOf(session.data->problem, session.data->snapshots))
            messages.push_back({UserMessage::Kind::Note, std::move(warning)});
    }
    m_notices->present(session, messages, remark);

    if (session.status.state == RunState::Failed && !session.setup && !session.isClosed) {
        if (const auto used = m_namesUsed.find(name); used != m_namesUsed.end() && used->second == 1)
            m_namesUsed.erase(used); // Another attempt is still the first run of that name.
        close(session);
    } else if (session.data->name != name) {
        listRuns();
    }
}

}
