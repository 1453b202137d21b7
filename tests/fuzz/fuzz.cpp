// The targets of libFuzzer. A sample may be refused with one of our own errors; anything else is a finding.
// No input is ever trusted, so none is compiled or started, and none names a file that is written.

#include "app/cli/options.h"
#include "app/experiments/studies/study_exports.h"
#include "app/experiments/studies/study_file.h"
#include "app/experiments/sweeps/compare.h"
#include "app/experiments/sweeps/sweep.h"
#include "app/families/code/source_file.h"
#include "app/families/data_formats.h"
#include "app/families/fleets/solution_file.h"
#include "app/families/inputs.h"
#include "app/families/networks/fresh_rows.h"
#include "app/families/networks/neat_python_config.h"
#include "app/families/networks/network_text.h"
#include "app/families/networks/simulator.h"
#include "app/families/roads/extract.h"
#include "app/families/roads/road_legs.h"
#include "app/families/tours/route_files.h"
#include "app/families/tours/route_options.h"
#include "app/families/tours/tour_file.h"
#include "app/service/remote/update_reader.h"
#include "app/service/remote/wire.h"
#include "app/service/run.h"
#include "gpu/core/text.h"
#include "gpu/fleets/audit.h"
#include "gpu/fleets/family.h"
#include "gpu/networks/family.h"
#include "gpu/tasks/crowd.h"
#include "gpu/tours/family.h"
#include "tests/fuzz/sample.h"
#include "tests/fuzz/seeds.h"

#include <fmt/format.h>
#include <list>
#include <numeric>
#include <zip.h>

namespace evoscope {
namespace {

const DeviceRequest oneThread{"cpu", 1};
constexpr const char* scratchRun = "runs/sample.evo";

void mayRefuse(const std::function<void()>& work)
{
    try {
        work();
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
    } catch (const TaskFailure&) { // NOLINT(bugprone-empty-catch)
    }
}

Settings assignmentsIn(const std::string& lines)
{
    return SettingOptions{split(lines, '\n')}.settings();
}

/// A large run is rightly slow, and would pass for a hang.
bool isSmall(const Setup& setup)
{
    const auto count = [&](const char* key) {
        return setup.spec.settings.contains(key) ? std::stod(setup.spec.settings.at(key)) : 1;
    };
    const Problem& problem = setup.problem;
    return count("population") <= 32 && count("episodes") * count("children") <= 256 &&
           (!problem.is<TourProblem>() || problem.as<TourProblem>().size() <= 64) &&
           (!problem.is<FleetProblem>() || (problem.as<FleetProblem>().size() <= 64 && count("moves") <= 256)) &&
           setup.algorithm().bytesNeeded(problem, setup.spec.settings) < 32e6;
}

void exportChampion(const Setup& setup, const Snapshot& snapshot)
{
    for (const DataFormat& format : dataFormats(setup.problem)) {
        if (format.isChampion)
            mayRefuse([&] { format.write({setup, {}, snapshot}); });
    }
}

void advanceTwice(Run& run)
{
    run.skipSnapshots();
    run.advance(1);
    run.advance(1);
    run.rest({});
}

/// What is accepted must also be safe to evolve.
Setup tryOut(const RunSpec& spec)
{
    Setup setup = prepare(spec);
    if (isSmall(setup)) {
        Run run(setup, oneThread);
        advanceTwice(run);
    }
    return setup;
}

Setup tryOutFile(const char* format, const std::string& content, const std::string& assignments)
{
    return tryOut({std::make_shared<Input>("sample", format, content), {}, assignmentsIn(assignments)});
}

/// From the sample's second part on, a name and then its content.
std::string zipOf(const Sample& sample)
{
    zip_t* const archive = zip_open("sample.zip", ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    std::list<std::string> contents; // The library reads them when it closes the archive.
    for (std::size_t index = 1; index < 12 && (index == 1 || !sample[index].empty()); index += 2) {
        const std::string& content = contents.emplace_back(sample[index + 1]);
        zip_source_t* const source = zip_source_buffer(archive, content.data(), content.size(), 0);
        if (zip_file_add(archive, sample[index].c_str(), source, 0) < 0)
            zip_source_free(source);
    }
    if (zip_close(archive) < 0)
        zip_discard(archive);
    return readFile("sample.zip");
}

void fuzzStops(const Sample& sample)
{
    const Setup setup = tryOutFile("table", sample[1], sample[0]);
    if (!setup.problem.is<TourProblem>())
        return;
    std::vector<int> route(setup.problem.as<TourProblem>().size());
    std::iota(route.begin(), route.end(), 0);
    exportChampion(setup, {.details = TourSnapshot{route}});
    const TourProblem& tour = setup.problem.as<TourProblem>();
    readRouteCsv("route", decodeText("route", sample[2].empty() ? writeRouteCsv(tour, route) : sample[2]), tour);
}

void fuzzLearning(const Sample& sample)
{
    const Problem problem = tryOutFile("table", sample[1], sample[0]).problem;
    std::vector<std::string> notes;
    for (const bool wantsLabels : {false, true}) {
        if (problem.is<Task>())
            readFreshRows(*problem.as<Task>().data, "fresh", decodeText("fresh", sample[2]), {}, wantsLabels, notes);
    }
}

void fuzzTsplib(const Sample& sample)
{
    mayRefuse([&] { tryOutFile("time-zones", sample[3], {}); });
    const Problem problem = tryOutFile("tsplib", sample[1], sample[0]).problem;
    if (!problem.is<TourProblem>())
        return;
    const auto tour = problem.share<TourProblem>();
    const std::vector<int> route = readTour("tour", decodeText("tour", sample[2]), tour->size());
    requireAllowed("tour", *tour, route);
    writeTour("tour", *tour, route);
}

void fuzzFleets(const Sample& sample)
{
    const char* const format = sample[1].find("CUST") == std::string::npos ? "tsplib" : "solomon";
    const Setup setup = tryOutFile(format, sample[1], sample[0]);
    if (!setup.problem.is<FleetProblem>())
        return;
    const FleetPlan plan = readSolution("plan", decodeText("plan", sample[2]), setup.problem.as<FleetProblem>());
    auditPlan(setup.problem.as<FleetProblem>(), plan);
}

void fuzzSheets(const Sample& sample)
{
    // Parts are packed here, because no change to a finished archive would get past its checksums.
    const std::string bytes = sample[2].empty() ? sample[1] : zipOf(sample);
    const Setup setup = tryOutFile("table", bytes, sample[0]);
    if (setup.problem.is<FleetProblem>() && isSmall(setup)) {
        Run run(setup, oneThread);
        run.advance(1);
        exportChampion(setup, *run.rest({}).snapshots.rbegin()->second);
    }
}

void fuzzRoads(const Sample& sample)
{
    const auto mode = TravelMode(sample[0].size() % 3);
    const std::vector<Point> places{{0.0005, 0}, {0.0025, 0.0001}, {0.001, 0.001}};
    writeFile("sample.osm", sample[1]);
    const Travel travel =
        travelAlong(findLegs(readExtract("sample.osm", mode), places, mode, sample[0].size() < 3), places);
    travel.path(0, 1);
    travel.path(2, 0);
}

void fuzzSettings(const Sample& sample)
{
    mayRefuse([&] {
        if (sample[2].size() < 100 && sample[2].find("warm_start") == std::string::npos) // It would read a file.
            const Sweep sweep({.input = "xor"}, split(sample[2], '\n'), 2, "sweep");
    });
    mayRefuse([&] {
        Study study{.spec = {std::make_shared<Input>("xor", "task")}};
        for (const std::string& range : split(sample[3], '\n'))
            study.space.push_back(parseDimension(range, "--vary"));
        requireSensible(study);
        study.settingsOf({study.space.front().valueAt(0.5)});
    });
    const SettingsFile file = readToml("sample", decodeText("sample", sample[0]));
    parseStopRules(file.stop);
    if (file.input.find('/') != std::string::npos)
        return; // Only the scratch folder is read.
    const Setup setup = tryOut({std::make_shared<Input>(readInput(file.input)), file.algorithm,
                                overridden(file.settings, assignmentsIn(sample[1])), file.changes});
    readToml("written", writeToml(setup, file.input, file.stop));
}

void fuzzNeatPython(const Sample& sample)
{
    const SettingsFile file = readNeatPythonConfig("sample", decodeText("sample", sample.whole()));
    parseStopRules(file.stop);
    tryOut({std::make_shared<Input>("xor", "task"), file.algorithm, file.settings});
}

void resumeScratchRun()
{
    RunReader reader(scratchRun);
    const RunRecord record = reader.verify();
    if (!isSmall(record.setup))
        return;
    const auto champion = reader.champion();
    exportChampion(record.setup, *champion);
    if (record.setup.problem.is<Task>() && reader.checkpoints().empty()) {
        RunSpec warm = record.setup.spec;
        warm.settings["warm_start"] = networkText(champion->as<NetworkSnapshot>().network);
        tryOut(warm);
    }
    Run run(reader, record.manifest.generations, oneThread);
    advanceTwice(run);
}

void fuzzDatabase(const Sample& sample)
{
    Database::removeLogsOf(scratchRun);
    writeFile(scratchRun, sample.whole());
    if (isStudyFile(scratchRun)) {
        readStudy(scratchRun);
        return;
    }
    const Manifest manifest = RunReader(scratchRun).verify().manifest;
    RunWriter::reopen(scratchRun, manifest);
}

void fuzzRun(const Sample& sample)
{
    sample.writeRunFile(scratchRun);
    resumeScratchRun();
}

void fuzzExperiments(const Sample& sample)
{
    sample.writeRunFile(scratchRun);
    std::vector<std::string> warnings;
    const Comparison comparison = compare(SweepFolder("runs").read(warnings));
    writeComparisonCsv(comparison);
    writeSummaryCsv(comparison);

    Study study = readStudy(scratchRun);
    study.rescore();
    study.observations();
    study.commandText();
    writeTrialsCsv(study);
    if (const int leader = study.leader(); leader >= 0 && study.spec.input)
        prepare(study.specOf(leader));
    else if (leader >= 0)
        study.commandOf(study.trials[leader].values);
}

void fuzzOwnCode(const Sample& sample)
{
    const std::string tag(SimulatorAnswer::tag);
    mayRefuse([&] { SimulatorAnswer("sample", tag + sample[0], "task").greeting("sample"); });
    mayRefuse([&] { SimulatorAnswer("sample", tag + sample[1], "step").numbers(4); });
    findStructWith(decodeText("sample", sample[2]), "inputs");
}

void fuzzRemote(const Sample& sample)
{
    mayRefuse([&] { Wire().absorb(sample.whole()); });
    Archive message;
    for (std::size_t index = 2; !sample[index].empty(); index += 2)
        message[sample[index]] = {"u1", sample[index + 1]};
    mayRefuse([&] { remote::decodeForServer(message); });
    const remote::ToViewer decoded = remote::decodeForViewer(message);
    const auto* update = std::get_if<remote::Update>(&decoded);
    if (!update || std::ranges::count(remoteInputs, sample[0]) == 0)
        return;
    if (update->answer) {
        mayRefuse([&] { replayFrom(update->answer->answer); });
        mayRefuse([&] {
            const Crowd crowd = crowdFrom(update->answer->answer);
            for (const CrowdFigure& figure : crowd.figures)
                crowd.poseAt(figure, 1.5);
        });
    }
    remote::UpdateReader reader(prepare({std::make_shared<Input>(readInput(sample[0])), sample[1]}));
    for (const auto& [generation, snapshot] : reader.read(*update).entry.snapshots) {
        exportChampion(reader.setup(), *snapshot);
        for (const int member : representatives(*snapshot, 2))
            exportChampion(reader.setup(), withChampion(*snapshot, member, reader.setup().problem));
    }
}

struct FuzzTarget {
    std::string_view name;
    void (*consume)(const Sample&);
    Seeds (*seeds)();
};

constexpr FuzzTarget fuzzTargets[] = {
    {"stops", fuzzStops, stopsSeeds},           {"learning", fuzzLearning, learningSeeds},
    {"tsplib", fuzzTsplib, tsplibSeeds},        {"fleets", fuzzFleets, fleetSeeds},
    {"sheets", fuzzSheets, sheetSeeds},         {"roads", fuzzRoads, roadSeeds},
    {"settings", fuzzSettings, settingsSeeds},  {"neat-python", fuzzNeatPython, neatPythonSeeds},
    {"database", fuzzDatabase, databaseSeeds},  {"run", fuzzRun, runSeeds},
    {"experiments", fuzzExperiments, runSeeds}, {"own-code", fuzzOwnCode, ownCodeSeeds},
    {"remote", fuzzRemote, remoteSeeds}};

const FuzzTarget* chosenTarget = nullptr;

}
}

/// evoscope_fuzz --TARGET CORPUS [libFuzzer's options], with absolute paths. With no target, it lists them.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) // NOLINT(readability-identifier-naming)
{
    using namespace evoscope;
    for (const FuzzTarget& target : fuzzTargets) {
        if (*count < 3)
            fmt::print("{}\n", target.name);
        else if ((*arguments)[1] == fmt::format("--{}", target.name))
            chosenTarget = &target;
    }
    if (!chosenTarget)
        std::exit(*count < 3 ? 0 : 2);

    static const TemporaryFolder scratch(std::filesystem::temp_directory_path() / "evoscope-fuzz-");
    current_path(scratch.path());
    create_directory(Path(scratchRun).parent_path());
    if (const Path corpus = (*arguments)[2]; is_directory(corpus)) {
        int number = 0;
        for (const std::string& seed : chosenTarget->seeds())
            writeFile(corpus / fmt::format("seed-{}", ++number), seed);
    }
    return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    evoscope::mayRefuse(
        [&] { evoscope::chosenTarget->consume(evoscope::Sample({reinterpret_cast<const char*>(data), size})); });
    return 0;
}
