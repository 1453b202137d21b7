#include "app/service/run.h"

#include "app/families/request.h"
#include "app/runs/run_folder.h"
#include "app/runs/run_link.h"
#include "gpu/core/algorithms.h"

#include <cstring>
#include <fmt/format.h>
#include <ranges>

namespace evoscope {
namespace {

// Early generations change most, so each gets a snapshot; later ones get one every 1/64 of the run, and at the
// screen's rate. Snapshots and checkpoints give way when they would slow the run.
constexpr i64 snapshotsPerDoubling = 64;
constexpr double screenSeconds = 1.0 / 30;
constexpr double snapshotShare = 0.03;
constexpr double snapshotHeadStart = 0.01;
constexpr double checkpointShare = 0.025;
constexpr double shortestCheckpointGap = 1;

/// Whether the generations after `first`, up to `last`, would come out the same on this device. Versions may differ in
/// their algorithms, and back ends in their rounding.
bool canRepeat(const DeviceInfo& device, const Setup& setup, const Manifest& manifest, i64 first, i64 last)
{
    i64 end = last;
    for (const RunSegment& segment : manifest.segments | std::views::reverse) {
        const bool roundsAlike = setup.problem.family->backEndsAgree || (segment.device != "cpu") == device.isGpu();
        const bool isSameAlgorithm = strverscmp(setup.algorithm().unchangedSince, segment.version.c_str()) <= 0 &&
                                     strverscmp(segment.version.c_str(), EVOSCOPE_VERSION) <= 0;
        if (end > std::max(first, segment.generation) && !(roundsAlike && isSameAlgorithm))
            return false;
        end = std::min(end, segment.generation);
    }
    return true;
}

}

Run::Run(Setup setup, const DeviceRequest& device) : m_setup(std::move(setup))
{
    start(device);
}

Run::Run(RunReader& reader, i64 generation, const DeviceRequest& device)
    : m_setup(reader.setup()), m_manifest(reader.manifest())
{
    const Manifest& stored = reader.manifest();
    generation = std::min(generation, stored.generations);
    start(device);
    const Archive checkpoint = reader.checkpoint(generation); // After the check of memory, which allows for it.
    naming(reader.path(), [&] {
        if (!checkpoint.empty())
            m_evolution->restore(checkpoint);
        requireSound(m_evolution->progress().generation <= generation, "a checkpoint's generation");
    });

    const i64 restored = m_evolution->progress().generation;
    if (!canRepeat(stream().device(), m_setup, stored, restored, generation))
        generation = restored;
    m_manifest.seconds = stored.seconds;
    m_manifest.stopped.clear();
    if (generation < stored.generations)
        rewind(generation > 0 ? reader.history(generation - 1).front() : Statistics());
    m_evolution->apply(m_setup.spec.settingsAfter(restored));
    m_lastSnapshot = generation;
    if (const auto shown = std::ranges::upper_bound(reader.snapshotGenerations(), generation);
        shown != reader.snapshotGenerations().begin())
        m_mapAxes = reader.snapshots(m_setup.problem, *std::prev(shown) - 1, generation).begin()->second->mapAxes;
    m_secondsAtCheckpoint = m_secondsAtGeneration = m_manifest.seconds;
}

void Run::rewind(const Statistics& last)
{
    const auto generation = i64(last.generation);
    m_manifest.generations = m_manifest.segments.back().generation = generation;
    m_manifest.evaluations = i64(last.evaluations);
    m_manifest.seconds = last.seconds;
    m_manifest.episodes = last.episodes;
    m_manifest.steps = last.steps;
    m_manifest.best = last.best;
    std::erase_if(m_manifest.segments, [&](const RunSegment& segment) { return segment.generation > generation; });
    std::erase_if(m_setup.spec.changes, [&](const auto& change) { return change.first >= generation; });
}

void Run::start(const DeviceRequest& device)
{
    OpenedDevice opened = openDevice(deviceFor(m_setup.problem, device));
    m_whyNotGpu = opened.whyNotGpu;
    const DeviceInfo& info = opened.stream->device();
    m_manifest.segments.push_back({m_manifest.generations, info.id(), info.name, EVOSCOPE_VERSION});

    m_setup.spec.settings =
        m_setup.algorithm().settingsOn(info, m_setup.problem, m_setup.spec.settings); // So that any device resumes it.
    m_manifest.maximizes = m_setup.problem.objective.maximizes;
    m_manifest.goal = m_setup.problem.objective.goal.value_or(NAN);
    m_manifest.ownColumns = m_setup.algorithm().columns;
    m_age.restart();
    m_evolution = createEvolution(m_setup.spec.algorithm, m_setup.problem, m_setup.spec.settingsAfter(0),
                                  std::move(opened.stream), Checkpoints::Wanted);
    if (m_setup.problem.isCompiledLate)
        m_age.restart();
    m_manifest.seconds = m_age.seconds();
}

Manifest Run::manifest() const
{
    Manifest manifest = m_manifest;
    manifest.spec = m_setup.spec;
    return manifest;
}

std::unique_ptr<Run> Run::resume(const Path& path, const DeviceRequest& device, Trust trust, const std::any& lent)
{
    std::unique_ptr<Run> run;
    {
        RunReader(path).manifest(); // A file that is missing or foreign is a better message than one about its lock.
        const auto hold = RunWriter::hold(path);
        RunReader reader(path, trust, lent);
        reader.verify();
        run = std::make_unique<Run>(reader, reader.manifest().generations, device);
    }
    run->m_recorder = std::make_unique<Recorder>(RunWriter::reopen(path, run->manifest()), path);
    forgetLink(path);
    return run;
}

std::unique_ptr<Run> Run::resume(const Request& request, const std::any& lent)
{
    parseStopRules(request.stop);
    {
        RunReader reader(request.input);
        reader.setup().checkedChange(request.settings, reader.manifest().generations);
    }
    std::unique_ptr<Run> run = resume(request.input, request.device, request.trust, lent);
    run->resumeRules(request.stop);
    run->change(request.settings);
    return run;
}

void Run::recordTo(const Path& file)
{
    m_recorder = std::make_unique<Recorder>(RunWriter::create(file, {.spec = m_setup.spec,
                                                                     .segments = m_manifest.segments,
                                                                     .rules = m_manifest.rules,
                                                                     .maximizes = m_manifest.maximizes}),
                                            file);
}

void Run::skipSnapshots()
{
    m_snapshotSeconds = INFINITY;
    m_evolution->skipAncestry();
}

void Run::keepPrivately()
{
    recordTo({});
}

std::optional<std::string> Run::keep(const Path& path, Entry past)
{
    std::optional<std::string> warning;
    try {
        recordTo(path.empty() ? newKeptPath(m_setup.spec.input->stem()) : path);
    } catch (const std::runtime_error& error) {
        if (!path.empty())
            throw;
        warning = std::string("The run is not being kept. ") + error.what();
        recordTo({});
    }
    forgetLink(path);
    publish(std::move(past));
    return warning;
}

void Run::change(const Settings& settings)
{
    const i64 generation = m_manifest.generations;
    const Settings change = m_setup.checkedChange(settings, generation);
    if (change.empty())
        return;
    m_setup.spec.changes[generation] = overridden(m_setup.spec.changes[generation], change);
    if (!isCatchingUp())
        m_evolution->apply(m_setup.spec.settingsAfter(generation));
    publish({});
}

void Run::setRules(const StopRules& rules)
{
    if ((rules.episodes || rules.steps) && m_setup.problem.longestEpisode == 0)
        throw InputError("This problem has neither episodes nor steps. Give its budget in evaluations.");
    if (rules.steps && m_manifest.generations > 0 && std::isnan(m_manifest.steps))
        throw InputError("This run began before steps were counted. Give its budget in episodes.");
    m_rules = rules;
    if (rules.target.kind == Target::Kind::Solved && m_setup.algorithm().keeps != Keeps::Champion)
        m_rules.target.kind = Target::Kind::None; // One solution is not what it seeks.
    m_manifest.rules = rules.text();
    m_manifest.rulesFrom = m_manifest.segments.size() > 1 || m_manifest.generations > 0 ? m_manifest.seconds : 0;
    publish({});
}

Settings Run::resumeRules(const Settings& given)
{
    const bool hasNewBudget = given.size() > given.count("target");
    Settings kept = unmetRules(m_manifest);
    std::erase_if(kept,
                  [&](const auto& rule) { return rule.first == "target" ? given.contains("target") : hasNewBudget; });
    const double from = m_manifest.rulesFrom;
    setRules(parseStopRules(overridden(kept, given)));
    if (kept.contains("seconds"))
        m_manifest.rulesFrom = from;
    publish({});
    return kept;
}

std::string Run::activity()
{
    constexpr double noticeableSeconds = 0.5;
    if (isCatchingUp())
        return fmt::format("Repeating generation {} of {}", m_evolution->progress().generation + 1,
                           m_manifest.generations);
    if (m_manifest.seconds - m_secondsAtGeneration < noticeableSeconds)
        return {};
    return fmt::format("Generation {} is {}% done", m_manifest.generations + 1,
                       std::min(int(100 * m_evolution->shareDone()), 99));
}

Entry Run::advance(i64 generations)
{
    const Stopwatch stopwatch;
    const bool isRepeat = isCatchingUp();
    const Target none{Target::Kind::None};
    Entry entry;
    entry.rows = m_evolution->advance(isRepeat ? generationsUntilNextEvent()
                                               : std::min(generations, generationsUntilNextEvent()),
                                      isRepeat ? none : m_rules.target);
    const Progress& progress = m_evolution->progress();
    if (!entry.rows.empty() && m_setup.spec.changes.contains(progress.generation))
        m_evolution->apply(m_setup.spec.settingsAfter(progress.generation));
    if (isRepeat)
        return {};

    const double each = stopwatch.seconds() / double(entry.rows.size());
    for (std::size_t i = 0; i < entry.rows.size(); ++i)
        entry.rows[i].seconds = m_manifest.seconds + each * double(i + 1);
    if (!entry.rows.empty())
        m_latestEvaluations = (progress.evaluations - m_manifest.evaluations) / std::ssize(entry.rows);
    m_manifest.generations = progress.generation;
    m_manifest.evaluations = progress.evaluations;
    m_manifest.best = progress.generation > 0 ? progress.best : m_manifest.best;
    if (!entry.rows.empty()) {
        m_manifest.episodes = entry.rows.back().episodes;
        m_manifest.steps = entry.rows.back().steps;
    }
    m_manifest.stopped.clear();

    if (isSnapshotDue())
        takeSnapshot(entry);
    if (m_recorder) {
        const double gap = (m_checkpointCost + m_recorder->checkpointSeconds()) / checkpointShare;
        if (m_manifest.seconds - m_secondsAtCheckpoint >= std::max(gap, shortestCheckpointGap))
            takeCheckpoint(entry);
    }
    m_manifest.seconds += stopwatch.seconds();
    if (!entry.rows.empty())
        m_secondsAtGeneration = m_manifest.seconds;
    return publish(std::move(entry));
}

i64 Run::generationsUntilNextEvent() const
{
    const i64 now = m_evolution->progress().generation;
    i64 next = isCatchingUp() ? m_manifest.generations : m_rules.generations.value_or(std::numeric_limits<i64>::max());
    if (const auto change = m_setup.spec.changes.upper_bound(now); change != m_setup.spec.changes.end())
        next = std::min(next, change->first);
    if (m_rules.evaluations && !isCatchingUp()) { // Half the way at a time, because generations vary in size.
        const i64 each = std::max(m_manifest.evaluations / std::max<i64>(now, 1), m_latestEvaluations);
        next = std::min(
            next, now + (each > 0 ? std::max<i64>(1, (*m_rules.evaluations - m_manifest.evaluations) / each / 2) : 1));
    }
    if ((m_rules.episodes || m_rules.steps) && !isCatchingUp()) {
        const Settings& settings = m_setup.spec.settings;
        const double episodes = std::stod(settings.at("population")) * std::stod(settings.at("episodes"));
        const auto stopBefore = [&](std::optional<i64> budget, double used, double mostEach) {
            if (budget)
                next = std::min(next, now + i64(std::fmax(1, (double(*budget) - used) / mostEach)));
        };
        stopBefore(m_rules.episodes, m_manifest.episodes, episodes);
        stopBefore(m_rules.steps, m_manifest.steps, episodes * m_setup.problem.longestEpisode);
    }
    if (!isCatchingUp() && canAffordSnapshot())
        next = std::min(next, now + std::max<i64>(1, now / snapshotsPerDoubling));
    return next - now;
}

bool Run::canAffordSnapshot() const
{
    return m_snapshotSeconds < snapshotHeadStart + snapshotShare * m_age.seconds();
}

bool Run::isSnapshotDue() const
{
    const i64 now = m_manifest.generations;
    const bool isNews = now > m_lastSnapshot || now == 0;
    return canAffordSnapshot() && isNews &&
           (m_sinceSnapshot.seconds() >= screenSeconds ||
            now - m_lastSnapshot >= std::max<i64>(1, m_lastSnapshot / snapshotsPerDoubling));
}

void Run::takeSnapshot(Entry& entry, bool isWhole)
{
    m_sinceSnapshot.restart();
    const auto snapshot = std::make_shared<Snapshot>(m_evolution->snapshot(m_sampleSize, isWhole));
    placeOnMap(*snapshot, m_setup.problem, m_mapAxes);
    m_mapAxes = snapshot->mapAxes;
    entry.snapshots[snapshot->generation] = snapshot;
    m_manifest.best = snapshot->best;
    m_lastSnapshot = snapshot->generation;
    m_snapshotSeconds += m_sinceSnapshot.seconds();
}

void Run::takeCheckpoint(Entry& entry)
{
    const Stopwatch stopwatch;
    entry.checkpoint = std::make_shared<const Archive>(m_evolution->checkpoint());
    m_checkpointCost = stopwatch.seconds();
    m_secondsAtCheckpoint = m_manifest.seconds;
}

std::string Run::reasonToStop() const
{
    const Progress& progress = m_evolution->progress();
    if (isCatchingUp())
        return {};
    if (m_rules.target.isReached(progress, m_evolution->maximizes()))
        return stopped::target;
    const bool hasChampion = progress.generation > 0 || m_setup.problem.family->hasEarlyChampion;
    if (std::string budget = m_rules.spentBudget(m_manifest); !budget.empty() && hasChampion)
        return budget;
    return progress.status == PopulationStatus::Converged && m_rules.endsOnConvergence ? stopped::converged : "";
}

RunRecord Run::record() const
{
    Entry all = m_recorder->contents(m_setup.problem);
    return {m_setup, manifest(), std::move(all.rows), std::move(all.snapshots)};
}

Entry Run::rest(const std::string& reason)
{
    Entry entry;
    m_manifest.stopped = reason;
    if (!isCatchingUp())
        takeSnapshot(entry, true);
    if (m_recorder)
        takeCheckpoint(entry);
    return publish(std::move(entry));
}

Entry Run::finish()
{
    const std::string reason = reasonToStop();
    return rest(reason.empty() ? stopped::interrupted : reason);
}

Entry Run::publish(Entry entry)
{
    entry.manifest = manifest();
    if (m_recorder)
        m_recorder->add(entry);
    entry.checkpoint = nullptr;
    return entry;
}

}
