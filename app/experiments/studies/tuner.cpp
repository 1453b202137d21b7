#include "app/experiments/studies/tuner.h"

#include "gpu/core/random.h"
#include "gpu/tuning/propose.h"

namespace evoscope {
namespace {

constexpr int winnerGroup = mostTrials;
constexpr int defaultsGroup = mostTrials + 1;

Workload workloadOf(const Study& study, const DeviceRequest& device, int places)
{
    return {.spec = study.spec,
            .stop = study.stop,
            .device = device,
            .places = places > 0 || study.spec.input ? places : study.batch,
            .mostJobs = study.batch * study.seeds,
            .folder = study.folder,
            .timeout = study.timeout};
}

std::vector<double> valuesAt(const Study& study, const UnitPoint& point, int populationStep)
{
    std::vector<double> values;
    for (const Dimension& range : study.space) {
        double value = range.valueAt(point[values.size()]);
        const double unit = range.name == "population" ? populationStep : 1;
        if (std::ranges::count(study.wholeKeys, range.name) > 0)
            value = unit * clip(std::round(value / unit), std::ceil(range.low / unit), std::floor(range.high / unit));
        values.push_back(clip(value, range.low, range.high));
    }
    return values;
}

std::vector<UnitPoint> randomPoints(const Study& study, int count)
{
    std::vector<UnitPoint> points(count, UnitPoint(study.space.size()));
    for (int index = 0; index < count; ++index) {
        for (u32 axis = 0; axis < study.space.size(); ++axis)
            points[index][axis] =
                uniformFrom(drawOnHost(study.seed, i64(study.trials.size()) + index, axis, Purpose::Birth));
    }
    return points;
}

/// Of noisy trials the best is the luckiest, so this is the one of which the model thinks most.
int likeliestWinner(const Study& study)
{
    const GaussianProcess model(study.observations());
    int winner = study.leader();
    const auto expected = [&](int trial) { return model.predict(study.pointOf(study.trials[trial])).mean; };
    for (int trial = 0; trial < int(study.trials.size()); ++trial) {
        if (!std::isnan(study.trials[trial].score) && expected(trial) < expected(winner))
            winner = trial;
    }
    return winner;
}

}

Tuner::Tuner(Study& study, StudyWriter& writer, const DeviceRequest& device, int places)
    : m_study(study), m_writer(writer),
      m_populationStep(study.spec.input ? prepare(study.spec).algorithm().populationStep : 1),
      m_runner(workloadOf(study, device, places)), m_stream(openDevice(device).stream)
{
}

bool Tuner::run(const std::function<bool()>& isInterrupted, const std::function<void(int)>& report)
{
    for (int trial = 0; trial < int(m_study.trials.size()); ++trial) {
        if (m_study.trials[trial].isRunning())
            submit(trial, m_study.trials[trial].values, trial, m_study.seeds);
    }
    for (addTrials(); !m_groups.empty(); addTrials()) {
        const std::vector<int> ended = collect();
        for (const int trial : ended)
            m_study.trials[trial] = outcomeOf(trial, m_study.trials[trial].values);
        if (!ended.empty()) {
            m_study.rescore();
            m_writer.update(m_study);
        }
        std::ranges::for_each(ended, report);
        if (isInterrupted())
            return false;
    }
    return m_study.winner >= 0 || m_study.leader() < 0 || confirm(isInterrupted);
}

void Tuner::addTrials()
{
    const int count = std::min(m_study.batch - int(m_groups.size()), m_study.wanted - int(m_study.trials.size()));
    if (count <= 0)
        return;
    std::vector<UnitPoint> pending;
    pending.reserve(m_groups.size());
    for (const auto& group : m_groups)
        pending.push_back(m_study.pointOf(m_study.trials[group.first]));
    for (const UnitPoint& point : m_study.isRandom ? randomPoints(m_study, count) : proposeBeside(pending, count)) {
        const int trial = int(m_study.trials.size());
        submit(trial, m_study.trials.emplace_back(valuesAt(m_study, point, m_populationStep)).values, trial,
               m_study.seeds);
    }
    m_study.winner = -1;
    m_study.confirmed = m_study.defaults = NAN;
    m_writer.update(m_study);
}

/// A run may have lost the device that the model shares with it.
std::vector<UnitPoint> Tuner::proposeBeside(const std::vector<UnitPoint>& pending, int count)
{
    const auto attempt = [&] {
        return propose(m_study.space, m_study.observations(), pending, count, m_study.seed, *m_stream);
    };
    try {
        return attempt();
    } catch (const DeviceLost&) {
        m_stream = openDevice({"cpu"}).stream;
        return attempt();
    }
}

void Tuner::submit(int group, const std::vector<double>& values, int trial, int runs)
{
    m_groups[group].size = runs;
    Settings settings = overridden(m_study.spec.settings, m_study.settingsOf(values));
    for (int run = 0; run < runs; ++run) {
        settings["seed"] = std::to_string(m_study.seedOf(trial, run));
        m_runner.submit({group * mostSeedsOfTrial + run, settings, m_study.commandOf(values)});
    }
}

/// The groups that have just become complete.
std::vector<int> Tuner::collect()
{
    std::vector<int> complete;
    for (const JobResult& result : m_runner.collect(0.1)) {
        Group& group = m_groups.at(result.id / mostSeedsOfTrial);
        group.results.push_back(result);
        if (int(group.results.size()) == group.size)
            complete.push_back(result.id / mostSeedsOfTrial);
    }
    return complete;
}

Trial Tuner::outcomeOf(int group, std::vector<double> values)
{
    std::vector<JobResult> results = std::move(m_groups.extract(group).mapped().results);
    std::ranges::sort(results, {}, &JobResult::id);
    Trial trial{std::move(values)};
    double sum = 0;
    for (const JobResult& result : results) {
        sum += result.best;
        trial.evaluations += double(result.evaluations);
        trial.episodes += std::isnan(result.episodes) ? 0 : result.episodes;
        trial.successes += result.stopped == stopped::target;
        trial.seconds += result.seconds;
        if (trial.error.empty())
            trial.error = result.error;
    }
    if (trial.error.empty() && !std::isfinite(sum))
        trial.error = "Its score is not a finite number.";
    trial.meanBest = sum / double(results.size());
    const auto runs = double(results.size());
    for (const JobResult& result : results) {
        const double share = 1 / (runs * std::max(runs - 1, 1.0));
        trial.bestVariance += share * std::pow(result.best - trial.meanBest, 2);
        trial.evaluationsVariance += share * std::pow(double(result.evaluations) * runs / trial.evaluations - 1, 2);
    }
    trial.score = m_study.scoreOfRuns(trial);
    return trial;
}

bool Tuner::confirm(const std::function<bool()>& isInterrupted)
{
    const bool isNoisy = m_study.freshSeeds > 0;
    const int winner = isNoisy && !m_study.isRandom ? likeliestWinner(m_study) : m_study.leader();
    if (isNoisy) {
        submit(winnerGroup, m_study.trials[winner].values, -1, m_study.freshSeeds);
        submit(defaultsGroup, {}, -1, m_study.freshSeeds);
        for (std::size_t complete = 0; complete < 2; complete += collect().size()) {
            if (isInterrupted())
                return false;
        }
        const Trial tuned = outcomeOf(winnerGroup, {});
        const Trial untuned = outcomeOf(defaultsGroup, {});
        m_study.confirmed = tuned.score;
        m_study.defaults = untuned.score;
        m_study.freshSuccesses = {tuned.successes, untuned.successes};
    }
    m_study.winner = winner;
    m_writer.update(m_study);
    return true;
}

}
