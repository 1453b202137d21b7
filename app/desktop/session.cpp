#include "app/desktop/session.h"

#include "app/desktop/run_data.h"
#include "app/runs/run_folder.h"

namespace evoscope {

Session::Session(Computer computer, std::function<void()> announceEvent)
    : m_announce(std::move(announceEvent)), m_wantedComputer(std::move(computer))
{
    connect();
}

void Session::connect()
{
    m_computer = m_wantedComputer;
    m_channel = m_computer.isRemote() ? openRemoteChannel(m_computer, m_announce) : openLocalChannel(m_announce);
    m_commandsSent = 0;
    std::exchange(data->answers, std::make_shared<Answers>())->ask = nullptr;
    data->answers->ask = [this](const Archive& question) { m_channel->ask(question); };
    data->answers->awaitAny = [this] {
        m_channel->awaitEvent();
        fetch();
    };
}

Session::~Session()
{
    data->answers->ask = nullptr; // What is shown of a run may outlive it.
}

void Session::send(RunCommand command)
{
    const bool goesOn =
        std::holds_alternative<command::Continue>(command) || std::holds_alternative<command::Step>(command);
    if (goesOn && m_wantedComputer != m_computer && !status.path.empty() && status.state != RunState::Following &&
        !std::exchange(m_isMoving, true))
        m_channel->end();
    if (m_isMoving) {
        m_heldCommands.push_back(std::move(command));
        return;
    }
    ++m_commandsSent;
    m_channel->send(std::move(command));
}

void Session::setDevice(const Computer& computer, const DeviceRequest& device)
{
    m_wantedComputer = computer;
    m_device = device;
    if (computer == m_computer)
        send(command::SetDevice{device});
    else if (status.state == RunState::Running)
        send(command::Continue());
}

void Session::finishMove()
{
    m_isMoving = status.hasEnded = false;
    status.commandsDone = 0;
    connect();
    Settings live;
    for (const Parameter& parameter : data->parameters) {
        if (parameter.live)
            live[parameter.key] = data->settings.at(parameter.key);
    }
    send(command::SetDevice{m_device});
    send(command::SetPace{data->pace});
    send(command::Open{status.path, Trust(setup && setup->spec.input->isTrusted)});
    send(command::ChangeSettings{live});
    for (RunCommand& command : std::exchange(m_heldCommands, {}))
        send(std::move(command));
}

void Session::fetch()
{
    RunEvent event = m_channel->receive().value_or(RunEvent());
    for (Answer& reply : std::exchange(event.answers, {}))
        data->answers->receive(reply.question, std::move(reply.answer));
    m_fetched.append(std::move(event));
}

std::vector<UserMessage> Session::receive()
{
    fetch();
    RunEvent event = std::exchange(m_fetched, {});
    if (event.setup) {
        setup = std::move(event.setup);
        describe(*data, *setup);
    }
    absorb(*data, event.entry);
    if (event.entry.manifest && setup) {
        manifest = event.entry.manifest;
        setup->spec.changes = manifest->spec.changes;
        if (m_computer.isRemote())
            data->device = QString::fromStdString(m_computer.name) + ": " + data->device;
    }
    if (event.lowerBound)
        data->lowerBound = event.lowerBound;
    // A new channel knows nothing of the run until it has opened the file.
    if (event.status && (event.status->state != RunState::Loading || status.state == RunState::Loading))
        adopt(*event.status, event.messages);
    if (m_isMoving && status.hasEnded)
        finishMove();
    return event.messages;
}

void Session::adopt(const RunStatus& latest, std::vector<UserMessage>& messages)
{
    const RunStatus before = std::exchange(status, latest);
    if (!status.saveFailure.empty() && before.saveFailure.empty())
        messages.push_back({UserMessage::Kind::Failure, "The run is not being saved. " + status.saveFailure +
                                                            " Use Save As to choose another place."});
    if (status.path != before.path) {
        isNamed = !isKeptPath(status.path);
        if (isNamed)
            data->name = QString::fromStdString(status.path.stem());
        else if (setup && status.path == openedFrom) // A kept file's name is mostly a time stamp.
            data->name = QString::fromStdString(setup->problem.name);
    }

    data->state = status.state;
    data->isPausing = data->isPausing && status.state == RunState::Running;
    data->activity = QString::fromStdString(status.activity);
    data->deviceBytes = status.deviceBytes;
    data->generationsPerSecond = status.generationsPerSecond;
    data->saveState = !status.saveFailure.empty() || status.path.empty() ? "Not saved"
                      : isNamed ? QString::fromStdString("Saved in " + status.path.filename().string())
                                : "Autosaved among the recent runs. Save to keep it.";
}

QString Session::stem() const
{
    return isNamed || data->programFolder.empty() ? data->name : QString::fromStdString(setup->spec.input->stem());
}

bool Session::isUnsaved() const
{
    return !isClosed && data->history.generations() > 0 && (!isNamed || !status.saveFailure.empty());
}

}
