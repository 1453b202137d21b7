#include "app/service/outputs.h"

#include "app/families/code/untrusted_code.h"
#include "app/families/data_formats.h"
#include "app/io/csv_writer.h"
#include "app/runs/history_columns.h"
#include "app/service/graphics_access.h"
#include "gpu/core/variety_grids.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

/// The same command in another folder is another problem.
std::string describeProblem(const Setup& setup)
{
    return setup.problem.name + (setup.spec.input->isProgram() ? " in " + setup.spec.input->content : "");
}

std::optional<DataFormat> formatOfView(const Output& output, const Problem& problem)
{
    for (const DataFormat& format : dataFormats(problem)) {
        if (!format.view.empty() && format.view == output.view && format.extension == extensionOf(output.path))
            return format;
    }
    return std::nullopt;
}

/// The runs that one output is made of. The first is in front.
class RunExport {
public:
    explicit RunExport(const Output& output) : m_output(output) {}

    void add(RunRecord record, const Path& file)
    {
        checkOutput(m_output, record.setup);
        requireWritable(m_output.path, file);
        if (m_runs.empty())
            m_file = file;
        else if (describeProblem(record.setup) != describeProblem(setup()))
            m_output.warn(fmt::format("{} is a run of {}, not of {}; their scores may not be comparable.",
                                      file.string(), describeProblem(record.setup), describeProblem(setup())));
        const std::string name = file.empty() ? record.setup.spec.input->stem() : file.stem().string();
        m_runs.push_back({m_output.labels.empty() ? name : m_output.labels[m_runs.size()], std::move(record)});
    }

    i64 write() const
    {
        const std::optional<i64>& asked = m_output.generation;
        const i64 last = m_runs.front().record.manifest.generations;
        if (asked > last)
            throw InputError(fmt::format("--generation must be at most {}, where this run ends.", last));
        const std::optional<ViewGrid> grid = findGrid(setup().problem, m_output.view);
        if (const Input& input = *setup().spec.input;
            grid && grid->runsCode && input.holdsCode() && !input.isProgram() && !input.isTrusted)
            throw UntrustedCode(input);

        const Path& path = m_output.path;
        const i64 shown = asked && snapshot() ? snapshot()->generation : asked.value_or(last);
        const i64 members = snapshot() ? std::ssize(snapshot()->members) : 0;
        if (m_output.member >= members)
            throw InputError(
                fmt::format("--member must be at most {}, the size of this generation's sample.", members));
        if (isPicturePath(path))
            return save(graphics().draw(m_output, m_runs), shown);
        if (const auto own = formatOfView(m_output, setup().problem); own && members > 0 && m_runs.size() == 1)
            return save(own->write({setup(), {}, *snapshot(), m_file}), shown);
        const DataFormat format = chooseDataFormat(
            path, setup().problem, m_output.wantsChampion || m_output.member || (grid && grid->isChampion));
        if (!m_output.view.empty() && !holdsView(format, grid))
            return save(numbersOf(format, grid), shown);
        return save(m_runs.size() == 1 ? dataOfOne(format) : dataOfAll(format),
                    format.isChampion ? shown : asked.value_or(last));
    }

private:
    const Setup& setup() const { return m_runs.front().record.setup; }

    const Snapshot* snapshot() const
    {
        const Snapshots& all = m_runs.front().record.snapshots;
        return all.empty() ? nullptr : snapshotAt(all, m_output.generation)->second.get();
    }

    Snapshot selection() const
    {
        if (m_output.member)
            return withChampion(*snapshot(), *m_output.member, setup().problem);
        return snapshot() ? *snapshot() : Snapshot();
    }

    std::span<const Statistics> historyOf(const NamedRun& run) const
    {
        const std::span rows(run.record.history);
        return rows.first(std::min<std::size_t>(rows.size(), m_output.generation.value_or(std::ssize(rows))));
    }

    i64 save(const std::string& bytes, i64 generation) const
    {
        if (m_output.generation && generation != m_output.generation)
            m_output.warn(fmt::format("The run has no snapshot of generation {}; this is generation {}.",
                                      *m_output.generation, generation));
        writeFile(m_output.path, bytes);
        return generation;
    }

    static bool holdsView(const DataFormat& format, const std::optional<ViewGrid>& grid)
    {
        return grid && (format.isChampion ? grid->isChampion : format.extension == ".csv" && grid->make == historyGrid);
    }

    std::string numbersOf(const DataFormat& format, const std::optional<ViewGrid>& view) const
    {
        const std::string name = inQuotes(m_output.view);
        if (!view && m_output.view != "window") {
            std::vector<std::string> names;
            for (const ViewGrid& grid : gridsOf(setup().problem))
                names.push_back(grid.view);
            throw InputError(fmt::format("For this run, --view must be one of {}, not {}.", joined(names), name));
        }
        if (!view || format.extension != ".csv")
            throw InputError(m_output.path, 0,
                             fmt::format("a {} file cannot hold the view {}. Leave out --view, or name a picture{}.",
                                         format.extension, name, view ? " or a .csv" : ""));
        if (m_runs.size() > 1)
            throw InputError("A table of several runs holds their history. Leave out --view, or name one run.");

        const DataGrid grid = view->make({setup().problem,
                                          setup().algorithm(),
                                          view->isOfOneMember() || !snapshot() ? selection() : *snapshot(),
                                          {},
                                          setup().problem.answer});
        if (grid.rows == 0)
            throw InputError(m_output.path, 0, "the view " + name + " has no numbers at this generation.");
        if (const Variety& variety = snapshot() ? snapshot()->variety : Variety();
            (view->make == archiveGrid || view->make == frontGrid) && grid.rows < variety.count)
            m_output.warn(
                fmt::format("This generation has kept only {} of its {} members. A run keeps them all where it "
                            "ends or is paused.",
                            grid.rows, variety.count));
        return gridCsv(grid);
    }

    std::string dataOfOne(const DataFormat& format) const
    {
        if (!snapshot() && format.isChampion)
            throw InputError(m_file.empty() ? m_output.path : m_file, 0, "the run has no champion yet.");
        return format.write({setup(), historyOf(m_runs.front()), selection(), m_file});
    }

    std::string dataOfAll(const DataFormat& format) const
    {
        if (format.isChampion || format.extension != ".csv")
            throw InputError(m_output.path, 0, "several runs export only as a picture, or as their history in a .csv.");
        std::string text = historyHeader(setup().algorithm().columns, true);
        for (const NamedRun& run : m_runs)
            text += historyLines(historyOf(run), run.name);
        return text;
    }

    const Output& m_output;
    std::vector<NamedRun> m_runs;
    Path m_file;
};

}

void checkOutput(const Output& output, const Setup& setup)
{
    if (isRunPath(output.path))
        throw InputError(output.path, 0, "an export never replaces a run file. Choose another extension.");
    requireWritable(output.path, setup.spec.input->name);
    if (isPicturePath(output.path))
        graphics();
    else if (!formatOfView(output, setup.problem))
        chooseDataFormat(output.path, setup.problem, output.wantsChampion);
}

void requireLabelCount(const Output& output, std::size_t count, const char* things)
{
    if (!output.labels.empty() && output.labels.size() != count)
        throw InputError(fmt::format("Give --label once for each of the {} {}, in their order.", count, things));
}

i64 writeOutput(const Output& output, const std::vector<Path>& runs)
{
    requireLabelCount(output, runs.size(), "runs");
    const bool mayRunCode = isPicturePath(output.path) || !output.view.empty();
    RunExport all(output);
    for (const Path& run : runs)
        all.add(RunReader(run, mayRunCode ? output.trust : Trust::Withheld).record(), run);
    return all.write();
}

i64 writeOutput(const Output& output, RunRecord record, const Path& file)
{
    RunExport one(output);
    one.add(std::move(record), file);
    return one.write();
}

}
