#include "app/commands/watch.h"

#include "app/commands/command.h"
#include "app/commands/display.h"
#include "app/commands/drive.h"
#include "app/commands/predictions.h"
#include "app/commands/terminal.h"
#include "app/session/documents.h"
#include "app/session/exports.h"

#include <QApplication>
#include <QSocketNotifier>

namespace evoscope {

int watch(const DeviceRequest& device, const std::function<void(Controller&)>& begin)
{
    catchInterrupts();
    const QSocketNotifier interrupts(interruptDescriptor(), QSocketNotifier::Read);
    QObject::connect(&interrupts, &QSocketNotifier::activated, [] { QApplication::exit(exit_status::interrupted); });

    Controller controller(device);
    const Documents documents(controller);
    controller.window().show();
    begin(controller);
    return QApplication::exec();
}

int watchRun(const Request& request, const WatchOptions& options)
{
    const std::vector<Output> outputs = championOutputs(options.best, makePlan(request).setup);
    const bool isScript = !startWidgets(true) || options.wantsJson;
    std::optional<std::pair<Manifest, Path>> result;
    bool hasReported = false;
    const auto report = [&] {
        if (!result || std::exchange(hasReported, true))
            return;
        for (const Output& output : outputs)
            output.write({result->second});
        const RunRecord record = result->second.empty() ? RunRecord() : RunReader(result->second).record();
        printSummary(result->first, result->second, options.wantsJson, false,
                     tableKeys(record.setup.problem, record.snapshots, options.wantsJson));
    };

    const int status = watch(request.device, [&](Controller& controller) {
        controller.start(request, 0);
        QObject::connect(&controller, &Controller::failed, [isScript](bool isBadInput, const QString& text) {
            complain(text.toStdString());
            if (isScript)
                QApplication::exit(isBadInput ? exit_status::badInput : exit_status::failure);
        });
        QObject::connect(&controller, &Controller::mailCollected, [&, run = controller.front()->data] {
            const auto session = std::ranges::find(controller.sessions(), run, &Session::data);
            if (session == controller.sessions().end() || !(*session)->manifest || hasReported)
                return;
            result = {*(*session)->manifest, (*session)->status.path};
            if (run->state != RunData::State::Finished || run->deviceBytes > 0)
                return; // It lets go of the device once its file is complete.
            try {
                if (!options.screenshot.empty())
                    saveScreenshot(controller.window(), options.screenshot);
                report();
            } catch (const std::exception& error) {
                Q_EMIT controller.failed(false, QString::fromStdString(messageOf(error)));
                return;
            }
            if (isScript)
                QApplication::exit();
        });
    });
    if (result && !hasReported && !result->second.empty() &&
        (status == exit_status::done || status == exit_status::interrupted)) {
        result->first = RunReader(result->second).manifest();
        report();
    }
    return status;
}

}
