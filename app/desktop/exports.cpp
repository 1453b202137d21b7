#include "app/desktop/exports.h"

#include "app/desktop/documents.h"
#include "app/desktop/picture_files.h"
#include "app/families/data_formats.h"
#include "app/families/request.h"
#include "app/families/run_reader.h"
#include "ui/family_ui.h"
#include "ui/labels.h"
#include "ui/maps/driver_sheets.h"
#include "ui/numbers.h"
#include "ui/panels/export_dialog.h"

#include <QBuffer>
#include <QClipboard>
#include <QGuiApplication>
#include <QProgressDialog>
#include <QStatusBar>

namespace evoscope {
namespace {

Figure activeFigure(MainWindow& window)
{
    const ViewWidget& view = window.cards().activeView();
    return {view.kind()->name,   view.size().expandedTo({480, 320}), 2, window.scene().theme, view.chosenState(),
            window.arrangement()};
}

void copyFigure(MainWindow& window, const Figure& figure)
{
    QGuiApplication::clipboard()->setImage(figureImage(window.scene(), figure));
    window.statusBar()->showMessage("Copied to the clipboard", 3000);
}

void exportPicture(Controller& controller)
{
    MainWindow& window = controller.window();
    if (window.workspace()) {
        Q_EMIT window.workspace()->exportRequested();
        return;
    }
    ExportDialog dialog(window.scene(), activeFigure(window), &window);
    QObject::connect(&dialog, &ExportDialog::copyRequested, [&] { copyFigure(window, dialog.figure()); });
    if (dialog.exec() != QDialog::Accepted)
        return;
    const Path path = askForOutput(&window, "Export Picture", controller.front()->stem() + "-" + dialog.figure().view,
                                   {"Picture (*" + dialog.extension() + ")"});
    if (path.empty())
        return;

    QProgressDialog progress("Drawing the frames…", "Cancel", 0, 100, &window);
    progress.setWindowModality(Qt::WindowModal);
    progress.setMinimumDuration(300);
    const std::string extension = isPicturePath(path) ? extensionOf(path) : dialog.extension().toStdString();
    const std::string bytes = renderPicture(extension, window.scene(), dialog.figure(), [&](double share) {
        progress.setValue(int(99 * share));
        return !progress.wasCanceled();
    });
    if (!bytes.empty())
        writeExport(controller, path, bytes);
}

/// Of a long run, only the file has every generation. It may be a moment behind the window.
std::vector<Statistics> historyUpTo(const Session& session, i64 generation)
{
    const History& shown = session.data->history;
    const bool isAtHand = shown.hasEveryGeneration() || generation == 0;
    if (!isAtHand && session.status.path.empty())
        throw InputError("Save this run first; the history of a long run is read from its file.");
    std::vector<Statistics> rows = isAtHand ? shown.rows() : RunFile(session.status.path).history();
    rows.resize(std::min<std::size_t>(rows.size(), generation));
    return rows;
}

/// What is shown when Export Data is chosen. The run goes on while the user picks a file.
struct DataToExport {
    explicit DataToExport(const Scene& scene)
        : selection(selectionOf(scene)), generation(scene.generation()), whole(*scene.snapshot()),
          isLatestChampion(selection.name.isEmpty() && generation == scene.run->history.generations())
    {
    }

    QString individual() const
    {
        return (selection.name.isEmpty() ? "the champion of" : selection.name + " in") + " generation " +
               formatNumber(double(selection.snapshot.generation));
    }

    QString contentOf(const DataFormat& format) const
    {
        if (!format.view.empty())
            return "the population of generation " + formatNumber(double(whole.generation));
        return format.isChampion ? individual()
                                 : "the " + QString::fromStdString(format.title).toLower() + " up to generation " +
                                       formatNumber(double(generation));
    }

    ShownMember selection;
    i64 generation;
    Snapshot whole;
    bool isLatestChampion;
};

void exportData(Controller& controller)
{
    if (Workspace* workspace = controller.window().workspace()) {
        Q_EMIT workspace->exportRequested();
        return;
    }
    const Session& session = *controller.front();
    const Scene& scene = controller.window().scene();
    if (!session.setup || !scene.snapshot())
        throw InputError("There is nothing to export yet.");
    const DataToExport shown(scene);
    const std::vector<DataFormat> formats = dataFormats(session.data->problem);
    QStringList filters;
    for (const DataFormat& format : formats)
        filters << QString::fromStdString(format.title + " (*" + format.extension + ")");
    Scene frozen = scene;
    frozen.cursor = shown.generation;
    const bool hasRoutes = session.data->problem.family->itineraryOf != nullptr;
    if (hasRoutes)
        filters << "Sheets for the drivers (*.pdf)";
    qsizetype chosen = 0;
    const Path path = askForOutput(&controller.window(), "Export Data: " + shown.individual(),
                                   session.stem() + "-result", filters, &chosen);
    if (path.empty())
        return;
    if (hasRoutes && extensionOf(path) == ".pdf") {
        writeExport(controller, path, renderPicture(".pdf", frozen, {driverSheetsName}), shown.individual());
        return;
    }
    const DataFormat& listed = formats[chosen > 0 && chosen < std::ssize(formats) ? chosen : 0];
    const DataFormat format = listed.extension == extensionOf(path)
                                  ? listed
                                  : chooseDataFormat(path, session.data->problem, listed.isChampion);
    const std::vector<Statistics> history = historyUpTo(session, format.isChampion ? 0 : shown.generation);
    const QString report =
        writeExport(controller, path,
                    format.write({*session.setup, history, format.view.empty() ? shown.selection.snapshot : shown.whole,
                                  session.status.path}),
                    shown.contentOf(format));
    if (!shown.isLatestChampion) // That is easily overlooked.
        controller.window().banner().present(
            {report +
             QString(". The run is at generation %1.").arg(formatNumber(double(session.data->history.generations())))});
}

std::string screenshotOf(MainWindow& window)
{
    const Answers::BlockingScope blocking(window.scene());
    QBuffer buffer;
    window.grab().save(&buffer, "PNG");
    return buffer.data().toStdString();
}

void askForScreenshot(Controller& controller)
{
    const std::string bytes = screenshotOf(controller.window());
    if (const Path path = askForOutput(&controller.window(), "Save Screenshot", "evoscope", {"PNG image (*.png)"});
        !path.empty())
        writeExport(controller, path, bytes);
}

}

void connectExports(Controller& controller)
{
    const auto on = [&controller](QAction* action, void (*work)(Controller&)) {
        QObject::connect(action, &QAction::triggered, &controller, [&controller, work] {
            try {
                controller.window().playhead().endReview();
                work(controller);
            } catch (const std::exception& error) {
                controller.showError(error);
            }
        });
    };
    const Actions& actions = controller.window().commands();
    on(actions.exportView, exportPicture);
    on(actions.exportData, exportData);
    on(actions.screenshot, askForScreenshot);
    on(actions.copyView, [](Controller& owner) { copyFigure(owner.window(), activeFigure(owner.window())); });
}

QString writeExport(Controller& controller, const Path& path, const std::string& bytes, const QString& what)
{
    if (isRunPath(path))
        throw InputError(path, 0, "an export never replaces a run file.");
    for (const auto& session : controller.sessions())
        requireWritable(path, session->setup ? session->setup->spec.input->name : "");
    writeFile(path, bytes);
    QString report = "Wrote " + (what.isEmpty() ? "" : what + " to ") + QString::fromStdString(path.filename());
    controller.window().statusBar()->showMessage(shortened(report, 100), 8000);
    return report;
}

void saveScreenshot(MainWindow& window, const Path& path)
{
    writeFile(path, screenshotOf(window));
}

}
