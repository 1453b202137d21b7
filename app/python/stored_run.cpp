#include "app/families/family_io.h"
#include "app/python/bindings.h"
#include "app/runs/run_writer.h"
#include "app/service/outputs.h"
#include "app/service/summary.h"
#include "gpu/core/family.h"
#include "gpu/core/variety_grids.h"
#include "gpu/networks/family.h"
#include "gpu/networks/graph_policy.h"
#include "gpu/networks/host_policy.h"
#include "gpu/routes/itinerary.h"

namespace evoscope::python {
namespace {

using Generation = std::optional<i64>;

const Snapshot& snapshotOf(const RunRecord& record, Generation generation = {})
{
    if (generation && (*generation < 1 || *generation > record.manifest.generations))
        throw InputError(
            fmt::format("generation must be from 1 to {}, where this run ends.", record.manifest.generations));
    if (record.snapshots.empty() ||
        (record.manifest.generations == 0 && !record.setup.problem.family->hasEarlyChampion))
        throw InputError("The run has no champion yet.");
    return *snapshotAt(record.snapshots, generation)->second;
}

/// With `member` in the champion's place.
Snapshot selectionOf(const RunRecord& record, Generation generation, std::optional<int> member)
{
    const Snapshot& snapshot = snapshotOf(record, generation);
    const Problem& problem = record.setup.problem;
    if (const auto requireSolution = ioOf(problem).requireSolution; requireSolution && !member)
        requireSolution(problem, snapshot);
    if (member >= std::ssize(snapshot.members) || (member && *member < 0))
        throw InputError(fmt::format("member must be from 1 to {}.", snapshot.members.size()));
    return member ? withChampion(snapshot, *member, problem) : snapshot;
}

nb::dict historyOf(const RunRecord& record)
{
    nb::dict columns;
    for (const auto& [name, column] : columnsWith(record.setup.algorithm().columns)) {
        std::vector<double> values(record.history.size());
        std::ranges::transform(record.history, values.begin(), column);
        if (*name)
            columns[name] = arrayOf(std::move(values));
    }
    return columns;
}

nb::tuple membersOf(const RunRecord& record, Generation generation)
{
    const Snapshot& snapshot = snapshotOf(record, generation);
    nb::list members;
    for (const Member& member : snapshot.members)
        members.append(nb::make_tuple(member.score, member.rank, member.group));
    return nb::make_tuple(snapshot.generation, members);
}

/// The columns of the view's numbers, and how many members the whole archive or front has.
nb::tuple varietyOf(const RunRecord& record, const std::string& view, Generation generation)
{
    const Setup& setup = record.setup;
    const bool isArchive = view == "archive";
    if (setup.algorithm().keeps != (isArchive ? Keeps::Elites : Keeps::Front))
        throw InputError(fmt::format("Only a run of {} has {}.", isArchive ? "map-elites" : "nsga2",
                                     isArchive ? "an archive" : "a front"));
    const Snapshot& snapshot = snapshotOf(record, generation);
    const DataGrid grid = (isArchive ? archiveGrid : frontGrid)({setup.problem, setup.algorithm(), snapshot});
    std::vector<std::vector<double>> cells(grid.headings.size());
    for (i64 row = 0; row < grid.rows; ++row) {
        for (std::size_t column = 0; const DataGrid::Cell& cell : grid.row(row))
            cells[column++].push_back(std::get<double>(cell));
    }
    nb::dict columns;
    for (std::size_t column = 0; column < cells.size(); ++column)
        columns[grid.headings[column].c_str()] = arrayOf(std::move(cells[column]));
    return nb::make_tuple(columns, snapshot.variety.count);
}

/// Each trip's stops, from its start to its end; and where all stops are, if that is known.
nb::tuple tripsOf(const RunRecord& record, Generation generation, std::optional<int> member)
{
    const Problem& problem = record.setup.problem;
    const Itinerary itinerary = problem.family->itineraryOf(problem, selectionOf(record, generation, member));
    nb::list trips;
    for (const Trip& trip : itinerary.trips) {
        std::vector<i64> stops(trip.calls.size());
        std::ranges::transform(trip.calls, stops.begin(), &Call::stop);
        trips.append(arrayOf(std::move(stops)));
    }
    std::vector<double> places;
    for (const Point& place : itinerary.places)
        places.insert(places.end(), {place.x, place.y});
    return nb::make_tuple(trips, arrayOf(std::move(places), {itinerary.places.size(), 2}), itinerary.isGeographic);
}

std::vector<std::string> exportRun(const RunRecord& record, const Path& path, std::string view, Generation generation,
                                   const std::optional<Path>& file, bool wantsChampion, std::optional<int> member)
{
    std::vector<std::string> warnings;
    writeOutput({.path = path,
                 .view = std::move(view),
                 .generation = generation,
                 .wantsChampion = wantsChampion,
                 .member = member,
                 .warn = [&](const std::string& warning) { warnings.push_back(warning); }},
                record, file.value_or(Path()));
    return warnings;
}

/// The champion of a run of networks.
class Champion {
public:
    Champion(const RunRecord& record, std::optional<int> member)
        : m_task(record.setup.problem.share<Task>()),
          m_network(selectionOf(record, {}, member).as<NetworkSnapshot>().network),
          m_policy(m_network, m_task->inputCount(), m_task->outputCount())
    {
    }

    void reset() { m_policy.reset(); }

    nb::object run(const GivenArray<float, 1>& inputs)
    {
        if (i64(inputs.size()) != m_task->inputCount())
            throw InputError(fmt::format("The network takes {} inputs, not {}.", m_task->inputCount(), inputs.size()));
        std::vector<float> outputs(m_task->outputCount());
        m_policy(inputs.data(), outputs.data());
        if (!m_network.isDense() && m_confines)
            confineOutputs(outputs.data(), int(outputs.size()));
        for (std::size_t output = 0; output < m_task->actionLows.size(); ++output)
            outputs[output] = m_task->actionLows[output] + m_task->actionRanges[output] * outputs[output];
        return arrayOf(std::move(outputs));
    }

    void leaveUnconfined() { m_confines = false; }

private:
    std::shared_ptr<const Task> m_task;
    Network m_network;
    HostPolicy m_policy;
    bool m_confines = true;
};

}

void bindStoredRun(nb::module_& module)
{
    using Release = nb::call_guard<nb::gil_scoped_release>;
    module.def("load", [](const Path& path) { return RunReader(path).record(); }, Release());
    module.def("is_picture", isPicturePath);
    nb::class_<RunRecord>(module, "RunRecord")
        .def_prop_ro("family", [](const RunRecord& record) { return record.setup.problem.family->name; })
        .def_prop_ro("score_title", [](const RunRecord& record) { return record.setup.problem.objective.title; })
        .def_prop_ro("outline",
                     [](const RunRecord& record) {
                         const Input& input = *record.setup.spec.input;
                         return input.format.starts_with("lent-") ? input.content : "{}";
                     })
        .def(
            "summary",
            [](const RunRecord& record, const std::optional<Path>& file) {
                const bool isRunning = file && RunWriter::isInUse(*file);
                return toText(summaryOf(record.manifest, file.value_or(Path()), isRunning,
                                        familyKeys(record.setup.problem, record.snapshots, true)));
            },
            nb::arg().none())
        .def("history", historyOf)
        .def("members", membersOf, nb::arg().none())
        .def("variety", varietyOf, nb::arg(), nb::arg().none())
        .def("trips", tripsOf, nb::arg().none(), nb::arg().none())
        .def(
            "genome",
            [](const RunRecord& record, Generation generation, std::optional<int> member) {
                const Problem& problem = record.setup.problem;
                return toText(ioOf(problem).genomeOf(problem, selectionOf(record, generation, member)));
            },
            nb::arg().none(), nb::arg().none())
        .def("export", exportRun, nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg(), nb::arg().none(),
             Release());
    nb::class_<Champion>(module, "Champion")
        .def(
            "__init__",
            [](Champion* self, const RunRecord& record, std::optional<int> member) {
                if (!record.setup.problem.is<Task>())
                    throw InputError("Only a run of networks has a policy.");
                if (record.setup.problem.as<Task>().coding)
                    throw InputError("This network has learnt a table. Export it as .onnx, or use `evoscope predict`.");
                new (self) Champion(record, member);
                if (record.setup.spec.algorithm == "recorded")
                    self->leaveUnconfined();
            },
            nb::arg(), nb::arg().none())
        .def("reset", &Champion::reset)
        .def("run", &Champion::run);
}

}
