#include "app/commands/outputs.h"

#include "app/commands/display.h"
#include "app/commands/terminal.h"
#include "app/formats/csv_writer.h"
#include "app/formats/data_formats.h"
#include "app/formats/picture_files.h"
#include "app/problems/own_code.h"
#include "app/session/request.h"
#include "app/session/run_data.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

QString viewFor(const Output& output, const RunData& run, bool isComparison)
{
    const QStringList names = figureNames(run);
    if (output.view.empty())
        return isComparison                                                 ? "fitness"
               : output.wantsChampion || extensionOf(output.path) == ".gif" ? names[1]
                                                                            : "window";
    if (!names.contains(QString::fromStdString(output.view)))
        throw InputError(fmt::format("For this run, --view must be one of {}, not {}.", names.join(", ").toStdString(),
                                     inQuotes(output.view)));
    if (isComparison && output.view != "fitness" && output.view != "diversity" && output.view != "window")
        throw InputError("For several runs, --view must be fitness, diversity or window.");
    return QString::fromStdString(output.view);
}

std::string drawn(const Output& output, const Scene& scene)
{
    const QString view = viewFor(output, *scene.run, scene.runs.size() > 1);
    const Figure figure = output.figure(view, view == "window" ? QSize(1280, 720) : QSize(800, 500));
    startWidgets(false);
    return renderPicture(extensionOf(output.path), scene, figure);
}

}

Figure Output::figure(const QString& name, QSize usual) const
{
    Figure made{name, width > 0 ? QSize(width, height) : usual, scale > 0 ? scale : 1,
                isDark ? &Theme::dark() : &Theme::light()};
    if (std::max(made.size.width(), made.size.height()) * made.scale > Figure::longestSide)
        throw InputError(
            fmt::format("A picture may be at most {} pixels wide and high, after scaling.", Figure::longestSide));
    return made;
}

void Output::check(const Setup& setup) const
{
    if (isRunPath(path))
        throw InputError(path, 0, "an export never replaces a run file. Choose another extension.");
    requireWritable(path, setup.recipe.input->name);
    if (!isPicturePath(path))
        chooseDataFormat(path, setup.problem, wantsChampion);
}

i64 Output::write(const std::vector<Path>& runs) const
{
    Scene scene{.cursor = generation};
    std::optional<Setup> setup;
    std::vector<std::vector<Statistics>> histories; // Whole, as a scene's are not.
    for (const Path& run : runs) {
        RunRecord record = RunReader(run, isPicturePath(path) ? trust : Trust::Withheld).record();
        check(record.setup);
        requireWritable(path, run);
        scene.runs.push_back(runDataOf(record, QString::fromStdString(run.stem())));
        if (view == "replay" && scene.runs.back()->awaitsTrust)
            throw UntrustedCode(*record.setup.recipe.input);
        scene.runs.back()->colour = int(scene.runs.size()) - 1;
        record.history.resize(
            std::min<std::size_t>(record.history.size(), generation.value_or(record.manifest.generations)));
        histories.push_back(std::move(record.history));
        if (!setup)
            setup = record.setup;
        else if (setup->problem.name != record.setup.problem.name)
            complain(fmt::format("{} is a run of {}, not of {}; their scores may not be comparable.", run.string(),
                                 record.setup.problem.name, setup->problem.name));
    }
    scene.run = scene.runs.front();
    scene.overlaysAnyProblem = true;
    const i64 last = scene.run->history.generations();
    if (generation > last)
        throw InputError(fmt::format("--generation must be at most {}, where this run ends.", last));

    const DataFormat* format =
        isPicturePath(path) ? nullptr : &chooseDataFormat(path, setup->problem, wantsChampion || view == "tour");
    const bool isCourse = format && !format->isChampion;
    const i64 written = isCourse ? generation.value_or(last) : scene.generation();
    if (generation && written != *generation)
        complain(fmt::format("The run has no picture of generation {}; this is generation {}.", *generation, written));

    if (!format) {
        writeFile(path, drawn(*this, scene));
    } else if (runs.size() == 1) {
        viewFor(*this, *scene.run, false);
        if (!scene.picture() && !isCourse)
            throw InputError(runs.front(), 0, "the run has no champion yet.");
        const Snapshot none;
        writeFile(path,
                  format->write({*setup, histories.front(), scene.picture() ? *scene.picture() : none, runs.front()}));
    } else if (isCourse && format->extension == ".csv") {
        std::string text = historyHeader(true);
        for (std::size_t run = 0; run < runs.size(); ++run)
            text += historyLines(histories[run], scene.runs[run]->name.toStdString());
        writeFile(path, text);
    } else {
        throw InputError(path, 0, "several runs export only as a picture, or as their history in a .csv.");
    }
    return written;
}

}
