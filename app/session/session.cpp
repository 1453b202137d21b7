#include "app/session/session.h"

#include "app/runs/run_folder.h"
#include "app/session/run_data.h"

namespace evoscope {

std::vector<UserMessage> Session::collect()
{
    if (boundSearch)
        data->lowerBound = boundSearch->bound();
    std::optional<Mail> mail = worker.collect();
    if (!mail)
        return {};
    if (mail->setup) {
        setup = std::move(mail->setup);
        describe(*data, *setup);
        if (const auto& tour = setup->problem.tour; tour && !tour->optimum && hasLowerBound(*tour))
            boundSearch.emplace(tour, announce);
    }
    absorb(*data, mail->entry);
    if (mail->entry.manifest && setup) {
        manifest = mail->entry.manifest;
        setup->spec.changes = manifest->spec.changes;
    }
    if (!mail->status)
        return mail->messages;

    const WorkerStatus before = std::exchange(status, *mail->status);
    if (!status.saveFailure.empty() && before.saveFailure.empty())
        mail->messages.push_back({UserMessage::Kind::Failure, "The run is not being saved. " + status.saveFailure +
                                                                  " Use Save As to choose another place."});
    if (status.path != before.path) {
        isNamed = !isKeptPath(status.path);
        if (isNamed)
            data->name = QString::fromStdString(status.path.stem());
        else if (setup && status.path == openedFrom) // A kept file's name is mostly a time stamp.
            data->name = QString::fromStdString(setup->problem.name);
    }
    if (boundSearch)
        boundSearch->hold(status.state == RunData::State::Paused);
    data->state = status.state;
    data->isPausing = data->isPausing && status.state == RunData::State::Running;
    data->activity = QString::fromStdString(status.activity);
    data->deviceBytes = status.deviceBytes;
    data->generationsPerSecond = status.generationsPerSecond;
    data->saveState = !status.saveFailure.empty() || status.path.empty() ? "Not saved"
                      : isNamed ? QString::fromStdString("Saved in " + status.path.filename().string())
                                : "Kept for now; not saved under a name";
    return mail->messages;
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
