#include "app/experiments/sweeps/sweep_folder.h"

#include "app/experiments/studies/study_file.h"
#include "app/families/family_io.h"
#include "app/families/run_reader.h"
#include "app/runs/stop.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

/// What tells inputs of the same title apart. Another edition of a reader may make another problem of the same file.
std::string identityOfInput(RunReader& reader)
{
    const Input& input = *reader.manifest().spec.input;
    if (input.isProgram())
        return reader.input().content;
    const bool isOlder = input.isFile() && !input.holdsCode() && input.edition != Input::latestEdition;
    return fmt::format("{:08x}", reader.inputChecksum()) +
           (isOlder ? fmt::format(", read by edition {}", input.edition) : "");
}

/// The name of the column, if the algorithm keeps many answers.
std::string indicatorOf(const std::string& name)
{
    for (const FamilyIo& io : families()) {
        const auto found = std::ranges::find(io.family->algorithms, name, &Algorithm::name);
        if (found != io.family->algorithms.end() && found->keeps != Keeps::Champion)
            return columnsOf(found->keeps, {}).back().name;
    }
    return {};
}

/// It does not rebuild the problem, which would take far longer than the rest.
std::shared_ptr<const RunCourse> readCourse(const Path& path)
{
    RunReader reader(path);
    const Manifest& manifest = reader.manifest();
    if (manifest.stopped.empty() || manifest.stopped == stopped::interrupted || manifest.generations == 0)
        return nullptr;
    auto course = std::make_shared<RunCourse>(path, manifest.spec.settings, manifest.stopped);
    course->maximizes = manifest.maximizes;
    course->target = parseReal(storedRules(manifest)["target"]).value_or(manifest.goal);
    course->settings["problem"] = manifest.spec.input->title();
    course->settings["algorithm"] = manifest.spec.algorithm;
    course->settings["stop"] = manifest.rules.empty() ? "converged" : manifest.rules;
    course->settings["input"] = identityOfInput(reader);
    for (const auto& [generation, change] : manifest.spec.changes) {
        for (const auto& [key, value] : change)
            course->settings[key] += ", then " + value + " after " + std::to_string(generation);
    }
    course->indicator = indicatorOf(manifest.spec.algorithm);
    std::vector<Statistics> history = reader.history();
    deriveEpisodes(history, manifest.spec.settings);
    for (const Statistics& row : history) {
        const double indicator = course->indicator.empty() ? 0 : row.*indicatorColumn;
        if (!course->records.empty() && row.best == course->records.back().best &&
            indicator == course->records.back().indicator && i64(row.generation) != manifest.generations)
            continue;
        RunCourse::Record& record =
            course->records.emplace_back(RunCourse::Record{.best = row.best, .indicator = indicator});
        std::ranges::transform(progressMeasures, record.when.begin(),
                               [&](const ProgressMeasure& measure) { return row.*measure.column; });
    }
    return course;
}

std::array<std::string, 3> kindOf(const RunCourse& run)
{
    return {run.settings.at("problem"), run.settings.at("input"), run.settings.at("algorithm")};
}

/// Empty if the problem cannot be rebuilt.
Settings settingsWithDefaults(const Path& path)
try {
    return RunReader(path).setup().spec.settings;
} catch (const InputError&) {
    return {};
}

}

/// A run lacks the settings that were added after it was made. Beside newer runs it gets their defaults, or it would
/// be pooled with those whatever their values.
void SweepFolder::completeOlderRuns()
{
    std::map<std::array<std::string, 3>, std::size_t> mostKeys;
    for (const auto& [path, known] : m_known) {
        if (known.course) {
            std::size_t& most = mostKeys[kindOf(*known.course)];
            most = std::max(most, known.course->settings.size());
        }
    }
    std::map<Settings, Settings> completions; // By all the settings but the seed.
    for (auto& [path, known] : m_known) {
        if (!known.course || known.course->settings.size() == mostKeys[kindOf(*known.course)] ||
            std::exchange(known.isCompleted, true))
            continue;
        auto course = std::make_shared<RunCourse>(*known.course);
        const auto [completion, isNew] = completions.try_emplace(overridden(course->settings, {{"seed", ""}}));
        if (isNew)
            completion->second = settingsWithDefaults(path);
        course->settings = overridden(completion->second, course->settings);
        known.course = course;
    }
}

RunCourses SweepFolder::read(std::vector<std::string>& warnings)
{
    std::error_code error;
    std::map<Path, Known> found;
    for (const auto& entry : std::filesystem::directory_iterator(m_path, error)) {
        std::error_code gone;
        const auto written = entry.last_write_time(gone);
        if (gone || extensionOf(entry.path()) != ".evo" || entry.path().filename().string().starts_with('.'))
            continue;
        Known& known = found[entry.path()] = m_known[entry.path()];
        try {
            if (known.written != written)
                known = {written, readCourse(entry.path())};
        } catch (const InputError& damage) {
            known = {written, nullptr, isStudyFile(entry.path()) ? "" : "Left out " + messageOf(damage)};
        }
    }
    if (error)
        throw InputError(m_path, 0, "this folder cannot be read: " + error.message() + ".");
    m_known = std::move(found);
    completeOlderRuns();
    RunCourses runs;
    for (const auto& [path, known] : m_known) {
        if (known.course)
            runs.push_back(known.course);
        else if (!known.warning.empty())
            warnings.push_back(known.warning);
    }
    return runs;
}

}
