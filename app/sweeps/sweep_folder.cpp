#include "app/sweeps/sweep_folder.h"

#include "app/runs/run_reader.h"
#include "app/runs/stop.h"
#include "app/studies/study_file.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

/// It does not rebuild the problem, which would take far longer than the rest.
std::shared_ptr<const RunCourse> readCourse(const Path& path)
{
    RunReader reader(path);
    const Manifest& manifest = reader.manifest();
    if (manifest.stopped.empty() || manifest.stopped == stopped::interrupted || manifest.generations == 0)
        return nullptr;
    auto course = std::make_shared<RunCourse>(path, manifest.recipe.settings, manifest.stopped);
    course->maximizes = !course->settings.contains("goal") || course->settings.at("goal") == "maximize";
    course->settings["problem"] = manifest.recipe.input->title();
    course->settings["algorithm"] = manifest.recipe.algorithm;
    course->settings["stop"] = manifest.rules.empty() ? "converged" : manifest.rules;
    course->settings["input"] = fmt::format("{:08x}", reader.inputChecksum());
    for (const auto& [generation, change] : manifest.recipe.changes) {
        for (const auto& [key, value] : change)
            course->settings[key] += ", then " + value + " after " + std::to_string(generation);
    }
    for (const Statistics& row : reader.history()) {
        if (course->records.empty() || row.best != course->records.back().best ||
            i64(row.generation) == manifest.generations)
            course->records.push_back({{row.generation, row.evaluations, row.seconds}, row.best});
    }
    return course;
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
            known = {written, nullptr, isStudyFile(entry.path()) ? "" : std::string("Left out ") + damage.what()};
        }
    }
    if (error)
        throw InputError(m_path, 0, "this folder cannot be read: " + error.message() + ".");
    m_known = std::move(found);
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
