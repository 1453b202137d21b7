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
        return isComparison || output.against                               ? "fitness"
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
    Figure figure = output.figure(view, view == "window" ? QSize(1280, 720) : QSize(800, 500));
    if (output.against) {
        if (view != "fitness")
            throw InputError("--against is for --view fitness.");
        for (const auto& run : scene.runs) {
            if (!run->history.counts(measureOf(*output.against).column))
                throw InputError(
                    fmt::format("{} holds no count of {}.", run->name.toStdString(), measureOf(*output.against).name));
        }
        figure.state.options[optionFor(*output.against).label] = true;
    }
    startWidgets(false);
    return renderPicture(extensionOf(output.path), scene, figure);
}

std::string gridCsv(const DataGrid& grid)
{
    const auto lineOf = [](const DataGrid::Row& row) {
        std::vector<std::string> cells;
        for (const DataGrid::Cell& cell : row) {
            const double* number = std::get_if<double>(&cell);
            cells.push_back(number ? csvCell(*number) : csvCell(std::get<QString>(cell).toStdString()));
        }
        return csvLine(cells);
    };
    std::string text = lineOf({grid.headings.begin(), grid.headings.end()});
    for (i64 row = 0; row < grid.rows; ++row)
        text += lineOf(grid.row(row));
    return text;
}

/// Whether a data format holds what a view shows.
bool holdsView(const DataFormat& format, const ViewKind& kind)
{
    if (format.isChampion)
        return kind.tabulate == routeGrid || kind.tabulate == weightGrid;
    return format.extension == ".csv" && kind.tabulate == historyGrid;
}

/// The runs that one output is made of. The first is in front.
class RunExport {
public:
    explicit RunExport(const Output& output)
        : m_output(output), m_scene{.cursor = output.generation, .overlaysAnyProblem = true}
    {
    }

    void add(RunRecord record, const Path& file)
    {
        const Input& input = *record.setup.spec.input;
        m_output.check(record.setup);
        requireWritable(m_output.path, file);
        const auto run = runDataOf(record, QString::fromStdString(file.empty() ? input.stem() : file.stem().string()));
        if (m_output.view == "replay" && run->awaitsTrust)
            throw UntrustedCode(input);
        run->colour = int(m_scene.runs.size());
        m_scene.runs.push_back(run);
        record.history.resize(
            std::min<std::size_t>(record.history.size(), m_output.generation.value_or(record.manifest.generations)));
        m_histories.push_back(std::move(record.history));
        if (!m_scene.run) {
            m_scene.run = run;
            m_setup = record.setup;
            m_file = file;
        } else if (!run->hasProblemOf(*m_scene.run)) {
            complain(fmt::format("{} is a run of {}, not of {}; their scores may not be comparable.", file.string(),
                                 nameOf(*run), nameOf(*m_scene.run)));
        }
    }

    i64 write() const
    {
        const std::optional<i64>& asked = m_output.generation;
        const i64 last = m_scene.run->history.generations();
        if (asked > last)
            throw InputError(fmt::format("--generation must be at most {}, where this run ends.", last));

        const Path& path = m_output.path;
        const bool wantsChampion = m_output.wantsChampion || m_output.view == "tour";
        const DataFormat* format =
            isPicturePath(path) ? nullptr : &chooseDataFormat(path, m_setup.problem, wantsChampion);
        const ViewKind* grid = format ? viewToTabulate(*format) : nullptr;
        const i64 written = format && !format->isChampion && !grid ? asked.value_or(last) : m_scene.generation();
        if (asked && written != *asked)
            complain(fmt::format("The run has no picture of generation {}; this is generation {}.", *asked, written));
        writeFile(path, !format                    ? drawn(m_output, m_scene)
                        : grid                     ? numbersOf(*grid)
                        : m_scene.runs.size() == 1 ? dataOfOne(*format)
                                                   : dataOfAll(*format));
        return written;
    }

private:
    static std::string nameOf(const RunData& run)
    {
        return run.problem.name + (run.programFolder.empty() ? "" : " in " + run.programFolder);
    }

    /// The view whose numbers take the place of what `format` usually holds; null if none does.
    const ViewKind* viewToTabulate(const DataFormat& format) const
    {
        if (m_output.view.empty())
            return nullptr;
        const ViewKind* kind = findView(viewFor(m_output, *m_scene.run, m_scene.runs.size() > 1));
        if (kind && holdsView(format, *kind))
            return nullptr;
        if (kind && format.extension == ".csv")
            return kind;
        throw InputError(m_output.path, 0,
                         fmt::format("a {} file cannot hold the view {}. Leave out --view, or name a picture{}.",
                                     format.extension, inQuotes(m_output.view), kind ? " or a .csv" : ""));
    }

    std::string numbersOf(const ViewKind& kind) const
    {
        const DataGrid grid = kind.tabulate(m_scene);
        if (grid.rows == 0 && m_scene.run->awaitsTrust && kind.name == "plane")
            throw UntrustedCode(*m_setup.spec.input);
        if (grid.rows == 0)
            throw InputError(m_output.path, 0,
                             "the view " + inQuotes(m_output.view) + " has no numbers at this generation.");
        return gridCsv(grid);
    }

    std::string dataOfOne(const DataFormat& format) const
    {
        if (!m_scene.snapshot() && format.isChampion)
            throw InputError(m_file.empty() ? m_output.path : m_file, 0, "the run has no champion yet.");
        const Snapshot none;
        return format.write({m_setup, m_histories.front(), m_scene.snapshot() ? *m_scene.snapshot() : none, m_file});
    }

    std::string dataOfAll(const DataFormat& format) const
    {
        if (format.isChampion || format.extension != ".csv")
            throw InputError(m_output.path, 0, "several runs export only as a picture, or as their history in a .csv.");
        std::string text = historyHeader(true);
        for (std::size_t run = 0; run < m_histories.size(); ++run)
            text += historyLines(m_histories[run], m_scene.runs[run]->name.toStdString());
        return text;
    }

    const Output& m_output;
    Scene m_scene;
    Setup m_setup;
    Path m_file;
    std::vector<std::vector<Statistics>> m_histories; ///< Whole, as a scene's are not.
};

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
    requireWritable(path, setup.spec.input->name);
    if (!isPicturePath(path))
        chooseDataFormat(path, setup.problem, wantsChampion);
}

i64 Output::write(const std::vector<Path>& runs) const
{
    const bool mayReplay = isPicturePath(path) || view == "replay" || view == "plane";
    RunExport all(*this);
    for (const Path& run : runs)
        all.add(RunReader(run, mayReplay ? trust : Trust::Withheld).record(), run);
    return all.write();
}

i64 Output::write(RunRecord record, const Path& file) const
{
    RunExport one(*this);
    one.add(std::move(record), file);
    return one.write();
}

}
