#include "app/session/controller.h"

#include "app/problems/own_code.h"
#include "app/session/edited_spec.h"
#include "app/session/examples.h"
#include "app/session/experiment_controller.h"
#include "app/session/run_controls.h"
#include "app/studies/study_file.h"
#include "ui/labels.h"
#include "ui/panels/consent_dialog.h"

#include <QCoreApplication>

namespace evoscope {
namespace {

std::vector<ExampleCard> exampleCards()
{
    std::vector<ExampleCard> cards;
    for (const Example& example : examples())
        cards.push_back(example.card);
    return cards;
}

QString loadingNotice(const QString& name)
{
    return "Reading " + shortened(name, 80) + "…";
}

QString titleOf(const std::string& argument)
{
    return QString::fromStdString(argument.starts_with(programPrefix) ? Input{argument, "program"}.title()
                                                                      : Path(argument).stem().string());
}

}

Controller::Controller(DeviceRequest device) : m_window(exampleCards(), Theme::ofDesktop()), m_device(std::move(device))
{
    m_mailTimer.setSingleShot(true);
    m_mailTimer.setInterval(25);
    connect(&m_mailTimer, &QTimer::timeout, this, &Controller::collectMail);
    connectRunControls(*this);
    m_sweeps = makeSweepController(*this);
    m_studies = makeStudyController(*this);

    connect(&m_window, &MainWindow::fileChosen, this, [this](const QString& path) { open(path.toStdString()); });
    connect(&m_window, &MainWindow::draftFinished, this, &Controller::evolveDraft);
    connect(&m_window, &MainWindow::deviceChosen, this, [this](const std::string& id) {
        m_device.name = id;
        for (const auto& session : m_sessions)
            session->worker.send([device = m_device](RunDriver& run) { run.setDevice(device); });
    });
    connect(m_window.commands().welcome, &QAction::triggered, this, [this] {
        const auto open = std::ranges::find_if(m_sessions, [](const auto& session) { return !session->isClosed; });
        bringToFront(m_front || open == m_sessions.end() ? nullptr : open->get());
    });
    connect(&m_window.welcome(), &Welcome::exampleChosen, this,
            [this](int index) { start(examples()[index].request, examples()[index].pace); });
    connect(&m_window.sidePanel(), &SidePanel::runChosen, this, [this](int index) {
        const auto& runs = m_window.scene().runs;
        if (index >= 0 && index < int(runs.size()))
            bringToFront(sessionOf(runs[index]));
    });

    m_deviceSearch = std::async(std::launch::async, [this] {
        QMetaObject::invokeMethod(this,
                                  [this, devices = listDevices()] { m_window.setDevices(devices, m_device.name); });
    });
}

Controller::~Controller()
{
    shutDown();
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
        m_front->worker.send(&RunDriver::trust);
        work();
    });
}

Session& Controller::addSession(const QString& name, double pace)
{
    auto session = std::make_unique<Session>([this] {
        QMetaObject::invokeMethod(&m_mailTimer, [this] {
            if (!m_mailTimer.isActive())
                m_mailTimer.start();
        });
    });
    const int uses = ++m_namesUsed[name];
    session->data->name = uses > 1 ? QString("%1 (%2)").arg(name).arg(uses) : name;
    session->data->pace = pace;
    const auto& shown = m_window.scene().runs;
    while (std::ranges::count(shown, session->data->colour, &RunData::colour) > 0)
        ++session->data->colour;
    session->worker.send([device = m_device, pace](RunDriver& run) {
        run.setDevice(device);
        run.setPace(pace);
    });
    m_window.banner().hide();
    QTimer::singleShot(700, this, [this, run = session->data] { offerToCancel(run); });
    m_formerFront = m_front;
    bringToFront(m_sessions.emplace_back(std::move(session)).get());
    return *m_front;
}

void Controller::releaseAll()
{
    for (const auto& session : m_sessions)
        session->worker.send(&RunDriver::release);
}

void Controller::start(const Request& request, double pace)
{
    releaseAll();
    Session& session = addSession(titleOf(request.input), pace);
    session.request = request;
    session.worker.send([request, &session](RunDriver& run) {
        if (Plan plan = makePlan(request); !session.isClosed)
            run.start(std::move(plan), request.output);
    });
    Q_EMIT started(request);
}

void Controller::askAndRetry(const Session& session, const UserMessage& message)
{
    if (const auto name = m_namesUsed.find(session.data->name); name != m_namesUsed.end() && name->second == 1)
        m_namesUsed.erase(name); // The run that follows is the first of that name.
    const auto retry = [this, request = *session.request, pace = session.data->pace](const Settings& settings,
                                                                                     Trust trust) {
        Request again = request;
        again.settings = settings;
        again.trust = trust;
        start(again, pace);
    };
    const Request& asked = *session.request;
    if (message.untrustedCode)
        askForConsent(&m_window, *message.untrustedCode, [=] { retry(asked.settings, Trust::Given); });
    else
        pickColumns(&m_window, QString::fromStdString(message.text), *message.preview, asked.settings,
                    [=](const Settings& settings) { retry(settings, asked.trust); });
}

void Controller::offerToGoOn(const Session& session, const QString& failure)
{
    const bool hasFile = !session.status.path.empty();
    QAction* remedy = hasFile ? m_window.commands().run : m_window.commands().restart;
    m_window.banner().present({failure + (hasFile ? "\nThe run is saved up to its last checkpoint." : ""), true,
                               hasFile ? "Go on" : "Try again", [this, remedy, run = session.data] {
                                   if (Session* failed = sessionOf(run);
                                       failed && run->state == RunData::State::Failed) {
                                       bringToFront(failed);
                                       remedy->trigger();
                                   }
                               }});
}

void Controller::offerToReopen(const QString& failure)
{
    m_window.banner().present({failure +
                                   "\nThe runs are saved up to their last checkpoints. To use the GPU again, reopen "
                                   "them in a new window. To go on here, choose the CPU as the device.",
                               true, "Reopen", [this] { reopenInNewProcess(); }});
}

void Controller::reopenInNewProcess()
{
    const auto wouldBeLost = [](const auto& session) {
        return session->isUnsaved() && (session->status.path.empty() || !session->status.saveFailure.empty());
    };
    if (std::ranges::any_of(m_sessions, wouldBeLost) && m_window.mayClose && !m_window.mayClose())
        return;
    shutDown();
    QStringList arguments{"--device", m_device.name.c_str()};
    for (const auto& session : m_sessions) {
        if (!session->isClosed.exchange(true) && !session->status.path.empty())
            arguments << QString::fromStdString(absolute(session->status.path));
    }
    bringToFront(nullptr);

    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.remove("EVOSCOPE_FAULT");
    QProcess successor;
    successor.setProgram(QCoreApplication::applicationDirPath() + "/evoscope");
    successor.setArguments(arguments);
    successor.setProcessEnvironment(environment);
    if (!successor.startDetached())
        m_window.banner().present({"Evoscope could not be started again. The runs are among the recent ones.", true});
    else if (!m_sweeps->isRunning() && !m_studies->isRunning()) // They would end with this window.
        m_window.close();
}

void Controller::offerToCancel(const std::shared_ptr<RunData>& run)
{
    if (!sessionOf(run) || run->isLoaded() || !m_window.banner().text().isEmpty())
        return;
    m_window.banner().present({loadingNotice(run->name), false, "Cancel", [this, run] {
                                   if (Session* session = sessionOf(run))
                                       close(*session);
                               }});
}

Session* Controller::sessionOf(const std::shared_ptr<RunData>& run) const
{
    const auto found = std::ranges::find(m_sessions, run, &Session::data);
    return found == m_sessions.end() || (*found)->isClosed ? nullptr : found->get();
}

void Controller::evolveDraft(const std::shared_ptr<const TourDraft>& draft)
{
    const Setup setup = *m_front->setup;
    releaseAll();
    addSession(QString::fromStdString(editedTitle(*setup.spec.input)), m_front->data->pace)
        .worker.send([setup, draft](RunDriver& run) { run.start({prepare(editedSpec(setup, *draft))}, {}); });
}

void Controller::open(const std::string& argument, Trust trust)
{
    if (isSweepFolder(argument) || isStudyFile(argument)) {
        (isRunPath(argument) ? m_studies : m_sweeps)->open(argument);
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
    Session& session = addSession(titleOf(argument), 0);
    session.openedFrom = absolute(Path(argument));
    session.worker.send([path = session.openedFrom, trust](RunDriver& run) {
        if (trust == Trust::Given)
            run.trust();
        run.open(path);
    });
}

void Controller::restart(const RunSpec& spec)
{
    releaseAll();
    addSession(QString::fromStdString(spec.input->title()), m_front->data->pace).worker.send([spec](RunDriver& run) {
        run.start({prepareWithFiles(spec)}, {});
    });
}

void Controller::remark(const QString& text)
{
    m_front->remark = text;
    m_window.banner().present({text});
}

void Controller::branch(i64 generation, const Settings& settings)
{
    withConsent([=, this] {
        const Path path = m_front->status.path;
        const auto trust = Trust(m_front->setup && m_front->setup->spec.input->isTrusted);
        releaseAll();
        addSession(QString("%1 from %2").arg(m_front->data->name).arg(generation), m_front->data->pace)
            .worker.send([=](RunDriver& run) { run.branch(path, generation, settings, trust); });
    });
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
    session.worker.end();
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
        session->worker.end();
    for (const auto& session : m_sessions) {
        session->worker.join();
        session->collect();
        session->boundSearch.reset();
    }
}

void Controller::collectMail()
{
    for (const auto& session : m_sessions) {
        const QString name = session->data->name;
        QStringList notes(session->remark.isEmpty() || session->setup ? 0 : 1, session->remark);
        for (const UserMessage& message : session->collect()) {
            if (session->isClosed && !session->setup)
                continue; // Its loading was cancelled.
            const QString text = QString::fromStdString(message.text);
            const bool isError = message.kind != UserMessage::Kind::Note;
            if ((message.preview || message.untrustedCode) && session->request)
                askAndRetry(*session, message);
            else if (message.kind == UserMessage::Kind::DeviceLost)
                offerToReopen(text);
            else if (message.kind == UserMessage::Kind::Failure && session->status.state == RunData::State::Failed &&
                     session->setup)
                offerToGoOn(*session, text);
            else
                m_window.banner().present({(isError ? notes + QStringList(text) : notes << text).join('\n'), isError});
            if (isError)
                Q_EMIT failed(message.kind == UserMessage::Kind::BadInput, text);
        }
        if (session->status.state == RunData::State::Failed && !session->setup && !session->isClosed)
            close(*session);
        else if (session->data->name != name)
            listRuns();
        if (m_window.banner().text() == loadingNotice(name) && (session->setup || session->isClosed))
            m_window.banner().hide();
    }
    std::erase_if(m_sessions, [](const auto& session) { return session->isClosed && session->status.hasEnded; });
    m_window.refresh();
    Q_EMIT mailCollected();
}

}
