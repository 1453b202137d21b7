#include "app/runs/run_reader.h"

namespace evoscope {
namespace {

bool suits(const Snapshot& snapshot, const TourProblem& problem)
{
    const auto isCity = [&](int city) { return city >= 0 && city < problem.size(); };
    const auto isEdge = [&](const DisputedEdge& edge) { return isCity(edge.from) && isCity(edge.to); };
    if (!isPermutation(view(snapshot.route), problem.size()) || !isSound(snapshot.otherRoutes) ||
        !snapshot.species.empty() || !snapshot.network.isEmpty())
        return false;
    for (i64 other = 0; other < i64(snapshot.otherRoutes.ends.size()); ++other) {
        if (!isPermutation(rowOf(view(snapshot.otherRoutes), other), problem.size()))
            return false;
    }
    return std::ranges::all_of(snapshot.disputedEdges, isEdge);
}

bool suits(const Snapshot& snapshot, const Task& task)
{
    const auto isSpecies = [](const SpeciesSummary& species) { return species.id >= 0 && species.size > 0; };
    return (snapshot.network.isEmpty() || isSound(snapshot.network, task.inputCount(), task.outputCount())) &&
           isSound(snapshot.speciesChampions, task.inputCount(), task.outputCount()) &&
           snapshot.speciesChampions.size() == i64(snapshot.species.size()) &&
           std::ranges::all_of(snapshot.species, isSpecies) && snapshot.route.empty();
}

}

RunReader::RunReader(const Path& path, Trust trust)
    : m_path(path), m_tables(naming(path, [&] { return openForReading(path); })),
      m_stored(naming(path, [&] { return manifestFromJson(m_tables.readManifestText()); })), m_trust(trust)
{
}

Input RunReader::input()
{
    Input input = *manifest().spec.input;
    input.content = naming(m_path, [&] { return m_tables.readInput(); });
    input.isTrusted = m_trust == Trust::Given;
    return input;
}

const Setup& RunReader::setup()
{
    if (!m_setup) {
        RunSpec spec = manifest().spec;
        spec.input = std::make_shared<Input>(input());
        m_setup = naming(m_path, [&] { return prepare(spec); });
    }
    return *m_setup;
}

std::shared_ptr<const Snapshot> RunReader::champion()
{
    if (m_stored.snapshots.empty())
        throw InputError(m_path, 0, "the run has no champion yet.");
    const i64 last = m_stored.snapshots.back();
    return snapshots(setup().problem, last - 1).at(last);
}

std::vector<Statistics> RunReader::history(i64 after)
{
    return naming(m_path, [&] { return m_tables.readHistory(after, manifest().generations); });
}

Snapshots RunReader::snapshots(const Problem& problem, i64 after)
{
    return naming(m_path, [&] {
        Snapshots snapshots;
        i64 bytes = 0;
        for (const i64 generation : m_stored.snapshots) {
            if (generation <= after)
                continue;
            const Archive archive = m_tables.readArchive("picture", generation);
            for (const auto& [name, array] : archive)
                bytes += i64(array.bytes.size());
            if (bytes > 8 * snapshotAllowance.bytes)
                requireRoomToUnpack("the pictures", double(bytes));
            auto snapshot = std::make_shared<Snapshot>(loaded<Snapshot>(archive, "picture"));
            const Histogram& histogram = snapshot->histogram;
            requireSound(snapshot->generation == generation && generation <= manifest().generations &&
                             histogram.range.size() == (histogram.counts.empty() ? 0 : 2) &&
                             histogram.counts.size() <= Histogram::bins &&
                             (problem.tour ? suits(*snapshot, *problem.tour) : suits(*snapshot, *problem.task)),
                         "the picture of generation " + std::to_string(generation));
            snapshots[generation] = std::move(snapshot);
        }
        return snapshots;
    });
}

Archive RunReader::checkpoint(i64 generation)
{
    i64 newest = -1;
    for (const i64 stored : m_stored.checkpoints)
        newest = stored <= generation ? std::max(newest, stored) : newest;
    return newest < 0 ? Archive() : naming(m_path, [&] { return m_tables.readArchive("checkpoint", newest); });
}

RunRecord RunReader::verify()
{
    for (const i64 generation : m_stored.checkpoints)
        checkpoint(generation);
    return record();
}

RunRecord RunReader::record()
{
    RunRecord record{setup(), manifest(), history()};
    record.manifest.spec = record.setup.spec;
    record.snapshots = snapshots(record.setup.problem);
    return record;
}

}
