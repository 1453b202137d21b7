#include "gpu/core/evolution.h"

#include "gpu/core/stopwatch.h"

#include <algorithm>

namespace evoscope {
namespace {

constexpr i64 largestBatch = 256;
constexpr double sliceSeconds = 0.02;

}

Evolution::Evolution(std::unique_ptr<Stream> stream, bool maximize)
    : m_stream(std::move(stream)), m_maximize(maximize), m_shared(upload(std::vector<Shared>(1), *m_stream)),
      m_rows(*m_stream, largestBatch)
{
}

std::vector<Statistics> Evolution::advance(i64 generations, const Target& target)
{
    const Stopwatch stopwatch;
    const i64 before = m_progress.generation;
    const bool needsPopulation = before == 0 || m_progress.status != PopulationStatus::Evolving;
    Shared* const shared = m_shared.data();

    if (m_lineage)
        generations = std::min(generations, m_lineage->makeRoom(before));
    i64 queued = 0;
    bool isSliced = false;
    m_stream->setGate(&shared->gate.isClosed);
    while (queued < std::min(generations, m_batch) && stopwatch.seconds() < 2 * sliceSeconds) {
        const GenerationContext context{.generation = before + queued + 1,
                                        .isFirst = needsPopulation && queued == 0,
                                        .maximize = m_maximize,
                                        .target = target,
                                        .progress = &shared->progress,
                                        .row = m_rows.data() + queued,
                                        .slice = {&shared->gate, m_stream->sliceNanoseconds(), m_attempt + u32(queued),
                                                  m_isResumed && queued == 0}};
        isSliced = !step(context);
        queued += !isSliced;
        if (isSliced || needsPopulation)
            break; // Work that the host takes part in must never queue behind a generation that may halt.
    }
    m_stream->setGate(nullptr);

    std::vector<Statistics> rows(queued);
    m_stream->downloadAsync(rows.data(), m_rows.data(), queued * i64(sizeof(Statistics)));
    Shared after;
    m_stream->downloadAsync(&after, shared, sizeof(Shared));
    m_stream->zeroAsync(&shared->gate, sizeof(StreamGate));
    m_stream->synchronize();
    m_progress = after.progress;
    rows.resize(m_progress.generation - before);
    for (Statistics& row : rows)
        row.steps = m_steps += row.steps;
    m_attempt += u32(rows.size());
    m_isResumed = after.gate.isOutOfTime != 0;
    settle();

    const auto fitting = i64(double(rows.size()) * sliceSeconds / stopwatch.seconds());
    m_batch = isSliced ? 1 : std::clamp<i64>(fitting, 1, std::min(2 * m_batch, largestBatch));
    return rows;
}

bool Evolution::isHalted()
{
    return download(m_shared, *m_stream).front().gate.isClosed != 0;
}

void Evolution::apply(const Settings& settings)
{
    ++m_attempt; // The generation under way begins again.
    m_isResumed = false;
    adopt(settings);
}

Snapshot Evolution::snapshot(int mostMembers, bool isWhole)
{
    Snapshot snapshot{.generation = m_progress.generation, .best = m_progress.best, .isWhole = isWhole};
    fillSnapshot(snapshot, mostMembers);
    if (m_lineage)
        snapshot.ancestry = m_lineage->championsLine();
    return snapshot;
}

Archive Evolution::checkpoint()
{
    Archive archive;
    store(archive, "progress", m_progress);
    store(archive, "steps", m_steps);
    save(archive);
    for (const StoredPart& part : m_parts)
        part.save(archive);
    if (m_lineage && m_progress.generation > 0)
        m_lineage->save(archive, m_progress.generation);
    return archive;
}

void Evolution::restore(const Archive& checkpoint)
{
    m_progress = loaded<Progress>(checkpoint, "progress");
    const auto isCount = [](i64 count) { return count >= 0 && count < i64(1) << 60; };
    requireSound(isCount(m_progress.generation) && isCount(m_progress.evaluations) && isCount(m_progress.bornAt) &&
                     isCount(m_progress.improvedAt),
                 "progress");
    m_stream->uploadAsync(&m_shared.data()->progress, &m_progress, sizeof(Progress));
    m_steps = checkpoint.contains("steps") ? loaded<double>(checkpoint, "steps") : m_progress.generation > 0 ? NAN : 0;
    ++m_attempt;
    m_isResumed = false;
    load(checkpoint);
    for (const StoredPart& part : m_parts)
        part.load(checkpoint);
    if (m_lineage)
        m_lineage->load(checkpoint, m_progress.generation);
}

}
