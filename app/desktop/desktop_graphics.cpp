#include "app/desktop/desktop_graphics.h"

#include "app/desktop/display.h"
#include "app/desktop/documents.h"
#include "app/desktop/exports.h"
#include "app/desktop/picture_files.h"
#include "app/desktop/run_data.h"
#include "app/families/data_formats.h"
#include "ui/compare/comparison_plot.h"
#include "ui/maps/driver_sheets.h"
#include "ui/tune/study_plots.h"

#include <QApplication>
#include <QSocketNotifier>
#include <fmt/format.h>

namespace evoscope {
namespace {

Figure figureFor(const Output& output, const QString& view, QSize usual)
{
    Figure figure{view, output.width > 0 ? QSize(output.width, output.height) : usual,
                  output.scale > 0 ? output.scale : 1, output.isDark ? &Theme::dark() : &Theme::light()};
    if (std::max(figure.size.width(), figure.size.height()) * figure.scale > Figure::longestSide)
        throw InputError(
            fmt::format("A picture may be at most {} pixels wide and high, after scaling.", Figure::longestSide));
    figure.paper = QString::fromStdString(output.paper);
    return figure;
}

QString viewFor(const Output& output, const Scene& scene, bool isComparison)
{
    const bool suitsDrivers = extensionOf(output.path) == ".pdf" && !isComparison && !output.against;
    QStringList names = figureNames(*scene.run);
    if (suitsDrivers && scene.snapshot() && scene.run->problem.family->itineraryOf)
        names << driverSheetsName;
    if (output.view.empty() && suitsDrivers && suitsDriverSheets(scene))
        return driverSheetsName;
    const Keeps kept = scene.run->algorithm.keeps;
    const auto keepsAlike = [&](const auto& run) { return run->algorithm.keeps == kept; };
    if (output.view.empty() && !output.against && kept != Keeps::Champion && isComparison &&
        std::ranges::all_of(scene.runs, keepsAlike))
        return kept == Keeps::Elites ? "qd-score" : "hypervolume";
    if (output.view.empty() && (isComparison || output.against))
        return "fitness";
    if (output.view.empty())
        return output.wantsChampion || isAnimationPath(output.path) || output.member ? names[1] : "window";
    if (!names.contains(QString::fromStdString(output.view)))
        throw InputError(fmt::format("For this run, --view must be one of {}, not {}.", names.join(", ").toStdString(),
                                     inQuotes(output.view)));
    static const QStringList overlays{"fitness", "diversity", "coverage", "qd-score", "hypervolume", "window"};
    names.removeIf([](const QString& name) { return !overlays.contains(name); });
    if (isComparison && !names.contains(QString::fromStdString(output.view)))
        throw InputError("For these runs together, --view must be one of " + names.join(", ").toStdString() + ".");
    return QString::fromStdString(output.view);
}

void plotAgainst(Against against, const Scene& scene, Figure& figure)
{
    if (figure.view != "fitness")
        throw InputError("--against is for --view fitness.");
    for (const auto& run : scene.runs) {
        if (!run->history.counts(measureOf(against).column))
            throw InputError(fmt::format("{} holds no count of {}.", run->name.toStdString(), measureOf(against).name));
    }
    figure.state.options[optionFor(against).label] = true;
}

std::string rendered(const Output& output, const Scene& scene, const Figure& figure)
{
    startWidgets(false);
    return renderPicture(extensionOf(output.path), scene, figure);
}

void closeWindow(WindowOutcome::End end)
{
    QApplication::exit(int(end));
}

/// Starts the run, and keeps `file` up to date.
void watch(Controller& controller, const WatchedRun& watched, Path& file)
{
    using End = WindowOutcome::End;
    controller.start(watched.request, 0);
    QObject::connect(&controller, &Controller::failed, [&watched](bool isBadInput, const QString& text) {
        watched.onFailure(text.toStdString());
        if (watched.closesWindow)
            closeWindow(isBadInput ? End::BadInput : End::Failure);
    });
    QObject::connect(&controller, &Controller::eventsReceived,
                     [&, run = controller.front()->data, isComplete = false]() mutable {
                         const Session* session = controller.sessionOf(run);
                         if (!session || !session->manifest || isComplete)
                             return;
                         file = session->status.path;
                         isComplete = run->state == RunState::Finished &&
                                      run->deviceBytes == 0; // It lets go once its file is whole.
                         if (!isComplete)
                             return;
                         try {
                             if (!watched.screenshot.empty()) {
                                 controller.window().playhead().endReview();
                                 saveScreenshot(controller.window(), watched.screenshot);
                             }
                             watched.onComplete(*session->manifest, file);
                             if (watched.closesWindow)
                                 closeWindow(End::Closed);
                         } catch (const std::exception& error) {
                             Q_EMIT controller.failed(false, QString::fromStdString(messageOf(error)));
                         }
                     });
}

class DesktopGraphics final : public Graphics {
public:
    ~DesktopGraphics() override { stopWidgets(); }

    std::string draw(const Output& output, const std::vector<NamedRun>& runs) override
    {
        Scene scene{.cursor = output.generation, .overlaysAnyProblem = true};
        for (const auto& [name, record] : runs) {
            scene.runs.push_back(runDataOf(record, QString::fromStdString(name)));
            scene.runs.back()->colour = int(scene.runs.size()) - 1;
        }
        scene.run = scene.runs.front();
        if (output.member)
            scene.focus = Focus::onMember(*scene.snapshot(), *output.member);
        const QString view = viewFor(output, scene, runs.size() > 1);
        Figure figure = figureFor(output, view, view == "window" ? QSize(1280, 720) : QSize(800, 500));
        if (output.against)
            plotAgainst(*output.against, scene, figure);
        return rendered(output, scene, figure);
    }

    std::string draw(const Output& output, const Comparison& comparison, Against against) override
    {
        Figure figure = figureFor(output, "fitness", {800, 500});
        figure.paint = [&](Canvas& canvas) { paintComparison(canvas, comparison, against); };
        return rendered(output, {}, figure);
    }

    std::string draw(const Output& output, const StudyData& study) override
    {
        Figure figure = figureFor(output, "tuner", {1280, 720});
        figure.paint = [plots = StudyPlots(study)](Canvas& canvas) { plots.paint(canvas, {}); };
        return rendered(output, {}, figure);
    }

    bool hasScreen() override { return startWidgets(true); }

    WindowOutcome showWindow(const WindowRequest& request, const std::optional<WatchedRun>& watched) override
    {
        startWidgets(true);
        const QSocketNotifier interrupts(request.interruptDescriptor, QSocketNotifier::Read);
        QObject::connect(&interrupts, &QSocketNotifier::activated,
                         [] { closeWindow(WindowOutcome::End::Interrupted); });

        Path file;
        Controller controller(request.device, request.computer);
        const Documents documents(controller);
        controller.window().show();
        for (const std::string& input : request.inputs)
            controller.open(input, request.trust);
        if (watched)
            watch(controller, *watched, file);
        const auto end = WindowOutcome::End(QApplication::exec());
        return {end, file};
    }
};

}

std::unique_ptr<Graphics> makeDesktopGraphics()
{
    return std::make_unique<DesktopGraphics>();
}

}
