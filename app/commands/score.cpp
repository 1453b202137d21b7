#include "app/commands/bound.h"
#include "app/commands/options.h"
#include "app/commands/predictions.h"
#include "app/commands/terminal.h"
#include "app/problems/route_options.h"
#include "app/runs/run_reader.h"
#include "gpu/algorithms.h"
#include "gpu/networks/assess.h"
#include "gpu/tables/dataset.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

class ScoreCommand final : public Command {
public:
    ScoreCommand() : Command("score", "Measure a tour, or test a run's champion on fresh episodes or rows") {}

    void declare(Arguments& arguments) override
    {
        arguments.positional("INPUT", m_input, "The problem");
        arguments.positional("SOLUTION", m_solution, "A tour file, or a run (.evo)");
        m_settings.declare(arguments);
        arguments.option("--seed", "N", m_seed, "Picks the episodes");
        arguments.flag("--bound", m_wantsBound, boundHelp);
        m_device.name = "cpu";
        m_device.declare(arguments);
        m_trust.declare(arguments);
    }

    int execute() override
    {
        const bool isTable = isRunPath(m_solution) && RunReader(m_solution).manifest().spec.settings.contains("label");
        const Json result = isTable ? scoreTable() : scoreOnProblem();
        fmt::print("{}\n", toText(wantsJson || m_wantsBound ? result : result["score"]));
        return exit_status::done;
    }

private:
    Json scoreTable() const
    {
        Settings settings = m_settings.settings();
        settings.erase("label"); // The run knows it.
        const auto [task, outputs, labels] = predictTable(m_solution, m_input, settings, true);
        const double quality = qualityOf(*task, outputs, {labels.data(), i64(labels.size())});
        if (!std::isfinite(quality))
            throw InputError(m_input, 0, "there is no score for so few labels. R² needs at least two that differ.");
        return {{"score", quality}, {"rows", labels.size()}};
    }

    Json scoreOnProblem() const
    {
        Settings settings = m_settings.settings();
        if (!m_seed.empty())
            settings["seed"] = m_seed;
        const Setup setup = makePlan({.input = m_input, .settings = settings, .trust = m_trust.trust()}).setup;
        for (const std::string& warning : setup.warnings)
            complain(warning);
        Json result =
            setup.problem.tour ? scoreRoute(*setup.problem.tour) : scoreNetwork(setup, settings.contains("episodes"));
        if (m_wantsBound)
            result.update(boundKeys(setup.problem, result["score"]));
        return result;
    }

    Json scoreRoute(const TourProblem& problem) const
    {
        const std::vector<int> route = readRoute(m_solution, problem.size());
        requireAllowed(m_solution, problem, route);
        return {{"score", numberOf(problem.length(route))}};
    }

    Json scoreNetwork(const Setup& setup, bool hasOwnEpisodes) const
    {
        const Task& task = *setup.problem.task;
        const Network network = RunReader(m_solution).champion()->network;
        if (task.data)
            throw InputError(m_solution, 0, "this run has not learnt a table.");
        if (network.isEmpty() || !isSound(network, task.inputCount(), task.outputCount()))
            throw InputError(m_solution, 0,
                             fmt::format("its champion is not a network with {} inputs and {} outputs.",
                                         task.inputCount(), task.outputCount()));
        const Settings& settings = setup.spec.settings;
        const int episodes =
            hasOwnEpisodes && !task.hasFixedEpisodes ? std::stoi(settings.at("episodes")) : task.testEpisodes;
        const Verdict verdict = assess(task, network, episodes, std::stoul(settings.at("seed")),
                                       *openDevice(deviceFor(setup.problem, m_device.request())).stream);
        const bool isSolved = task.mark && !task.hasFixedEpisodes ? verdict.score >= *task.mark : verdict.solved != 0;
        return {{"score", numberOf(verdict.score)},
                {"episodes", episodes},
                {"solved", task.isSolvable ? Json(isSolved) : Json()}};
    }

    std::string m_input, m_solution, m_seed;
    bool m_wantsBound = false;
    SettingOptions m_settings;
    DeviceOptions m_device;
    TrustOption m_trust;
};

}

std::unique_ptr<Command> scoreCommand()
{
    return std::make_unique<ScoreCommand>();
}

}
