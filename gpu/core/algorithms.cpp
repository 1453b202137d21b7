#include "gpu/core/algorithms.h"

#include "gpu/core/common_options.h"
#include "gpu/core/cpu/machine.h"
#include "gpu/core/text.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

struct RecordedOptions {
    CommonOptions common{.population = 2};
    std::string library;

    void declare(Declarations& declare)
    {
        common.declare(declare);
        declare.text("library", library, "What the run was recorded from.");
    }
};

/// It stands for another library's, in any family. It counts species where the family's own first algorithm does.
Algorithm recordedAlgorithm(std::string diversityName)
{
    return {.name = "recorded",
            .summary = "Another library's",
            .diversityName = std::move(diversityName),
            .parameters = [](const Problem&) { return parametersOf(RecordedOptions()); },
            .bytesNeeded = [](const Problem&, const Settings&) { return 0.0; },
            .checkpointBytes = [](const Problem&, const Settings&) { return 0.0; },
            .create = [](const Problem&, const Settings&, std::unique_ptr<Stream>) -> std::unique_ptr<Evolution> {
                throw InputError("This run was recorded from another library, and only that can go on with it.");
            }};
}

const Algorithm& choose(const std::vector<Algorithm>& algorithms, const std::string& asked, const Problem& problem)
{
    const std::string& name = asked.empty() ? problem.algorithm : asked;
    static const std::array recorded{recordedAlgorithm({}), recordedAlgorithm("Species")};
    if (name == recorded[0].name)
        return recorded[algorithms.front().diversityName == recorded[1].diversityName];
    std::vector<std::string> suitable;
    for (const Algorithm& algorithm : algorithms) {
        if (algorithm.name == name && !algorithm.suits(problem))
            throw InputError(fmt::format("{} needs {}, and {} names none. docs/many-answers.md shows how to add them.",
                                         name, algorithm.keeps == Keeps::Elites ? "descriptors" : "several objectives",
                                         problem.name));
        if (name.empty() || algorithm.name == name)
            return algorithm;
        if (algorithm.suits(problem))
            suitable.push_back(algorithm.name);
    }
    throw InputError(
        fmt::format("The algorithm for {} must be one of {}, not {}.", problem.name, joined(suitable), inQuotes(name)));
}

using MemoryNeed = std::function<double(const Settings&)>;

void requireRoom(const Algorithm& algorithm, const Problem& problem, Settings settings, const MemoryNeed& bytesNeeded,
                 const std::string& owner, i64 bytesFree)
{
    const double room = 0.9 * double(bytesFree);
    const double needed = bytesNeeded(settings);
    if (needed <= room)
        return;

    const Parameter population = findParameter(algorithm.parameters(problem), "population");
    const int smallest = int(population.low);
    const int asked = std::stoi(settings.emplace("population", population.initial).first->second);
    const int fitting = firstWhere((asked - smallest) / 2, [&](int pairs) { // Some algorithms need an even one.
        settings["population"] = std::to_string(smallest + 2 * pairs);
        return bytesNeeded(settings) > room;
    });
    throw InputError(fmt::format("A population of {} needs {}, and {} has {} to spare. {}", asked, bytesToText(needed),
                                 owner, bytesToText(room),
                                 fitting > 0 ? fmt::format("The largest that fits is {}.", smallest + 2 * (fitting - 1))
                                             : "No population fits."));
}

}

DeviceRequest deviceFor(const Problem& problem, DeviceRequest request)
{
    if (problem.needsCpu && request.name == "auto")
        request.name = "cpu";
    return request;
}

const Algorithm& chooseAlgorithm(const std::string& name, const Problem& problem)
{
    return choose(problem.family->algorithms, name, problem);
}

std::unique_ptr<Evolution> createEvolution(const std::string& algorithm, const Problem& problem, const Settings& given,
                                           std::unique_ptr<Stream> stream, Checkpoints checkpoints)
{
    const Algorithm chosen = choose(problem.family->algorithmsOn(stream->device()), algorithm, problem);
    const Settings settings = chosen.settingsOn(stream->device(), problem, given);
    const MemoryNeed toSave = [&](const Settings& tried) {
        // One that waits to be written, the next, and the arrays that the next is made from.
        return checkpoints == Checkpoints::Wanted ? 3 * chosen.checkpointBytes(problem, tried) : 0;
    };
    const bool isGpu = stream->device().isGpu();
    const MemoryNeed onDevice = [&](const Settings& tried) {
        return chosen.bytesNeeded(problem, tried) + (isGpu ? 0 : toSave(tried));
    };
    requireRoom(chosen, problem, settings, onDevice, stream->device().name, stream->bytesFree());
    if (isGpu && checkpoints == Checkpoints::Wanted)
        requireRoom(chosen, problem, settings, toSave, "this computer, which saves it,", memoryToSpare());
    return chosen.create(problem, settings, std::move(stream));
}

}
