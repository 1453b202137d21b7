#include "app/families/setup.h"

#include "app/families/inputs.h"

#include "gpu/core/algorithms.h"

namespace evoscope {

const Algorithm& Setup::algorithm() const
{
    return chooseAlgorithm(spec.algorithm, problem);
}

Settings Setup::checkedChange(const Settings& settings, i64 generation) const
{
    const Settings before = spec.settingsAfter(generation);
    Settings change;
    for (const auto& [key, text] : settings) {
        const Parameter& parameter = findParameter(parameters, key);
        if (parameter.canonical(text) == before.at(key))
            continue;
        if (!parameter.live)
            throw InputError(key + " cannot change during a run. Start a new run for that.");
        change[key] = parameter.canonical(text);
    }
    algorithm().bytesNeeded(problem, overridden(before, change)); // It reads the settings, and so checks them together.
    return change;
}

Setup prepare(const RunSpec& spec, Fetching fetching)
{
    LoadedProblem loaded = loadProblem(*spec.input, spec.settings, fetching);
    const Algorithm& algorithm = chooseAlgorithm(spec.algorithm, loaded.problem);
    Parameters parameters = algorithm.parameters(loaded.problem);
    if (const auto own = loaded.problem.defaults.find(algorithm.name); own != loaded.problem.defaults.end())
        resolve(parameters, own->second); // Those in a user's code may hold a slip.
    parameters.insert(parameters.begin(), loaded.parameters.begin(), loaded.parameters.end());

    Setup setup{{spec.input, algorithm.name, resolve(parameters, spec.settings)},
                std::move(loaded.problem),
                parameters,
                loaded.warnings};
    if (loaded.outline != spec.input->outline || loaded.attachments != spec.input->attachments) {
        auto completed = std::make_shared<Input>(*spec.input);
        completed->outline = loaded.outline;
        completed->attachments = std::move(loaded.attachments);
        setup.spec.input = completed;
    }
    algorithm.bytesNeeded(setup.problem, setup.spec.settings);
    for (const auto& [generation, change] : spec.changes)
        setup.spec.changes[generation] = setup.checkedChange(change, generation);
    return setup;
}

}
