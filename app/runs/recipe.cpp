#include "app/runs/recipe.h"

#include "gpu/algorithms.h"

namespace evoscope {

Settings Recipe::settingsAfter(i64 generation) const
{
    Settings result = settings;
    for (auto change = changes.begin(); change != changes.upper_bound(generation); ++change)
        result = overridden(result, change->second);
    return result;
}

const Algorithm& Setup::algorithm() const
{
    return chooseAlgorithm(recipe.algorithm, problem);
}

Settings Setup::checkedChange(const Settings& settings, i64 generation) const
{
    const Settings before = recipe.settingsAfter(generation);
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

Setup prepare(const Recipe& recipe)
{
    LoadedProblem loaded = loadProblem(*recipe.input, recipe.settings);
    const Algorithm& algorithm = chooseAlgorithm(recipe.algorithm, loaded.problem);
    Parameters parameters = algorithm.parameters(loaded.problem);
    if (loaded.problem.task)
        resolve(parameters, loaded.problem.task->defaultsFor(algorithm.name)); // A task's own may hold a slip.
    parameters.insert(parameters.begin(), loaded.parameters.begin(), loaded.parameters.end());

    Setup setup{{recipe.input, algorithm.name, resolve(parameters, recipe.settings)},
                std::move(loaded.problem),
                parameters,
                loaded.warnings};
    if (loaded.outline != recipe.input->outline) {
        auto outlined = std::make_shared<Input>(*recipe.input);
        outlined->outline = loaded.outline;
        setup.recipe.input = outlined;
    }
    algorithm.bytesNeeded(setup.problem, setup.recipe.settings);
    for (const auto& [generation, change] : recipe.changes)
        setup.recipe.changes[generation] = setup.checkedChange(change, generation);
    return setup;
}

}
