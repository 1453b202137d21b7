#include "app/desktop/session.h"

#include "app/desktop/run_data.h"
#include "app/runs/run_folder.h"

namespace evoscope {

Session::Session(const std::function<void()>& announceEvent) : m_channel(openLocalChannel(announceEvent))
{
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
    ++m_commandsSent;
    m_channel->send(std::move(command));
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
    }
    if (event.lowerBound)
        data->lowerBound = event.lowerBound;
    if (event.status)
        adopt(*event.status, event.messages);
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
                                : "Kept for now; not saved under a name";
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
