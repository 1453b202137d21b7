#include "app/cli/options.h"
#include "app/cli/studies.h"
#include "app/cli/terminal.h"
#include "app/experiments/jobs/runner.h"
#include "app/runs/run_folder.h"
#include "gpu/core/algorithms.h"

namespace evoscope {
namespace {

class TuneCommand final : public Command {
public:
    TuneCommand() : Command("tune", "Search for the best settings of a run, or the best arguments of a program") {}

    void declare(Arguments& arguments) override
    {
        arguments.positional("INPUT", m_input, "The problem. To tune a program, end with -- PROGRAM ARG {NAME}…",
                             false);
        arguments.trailing(m_study.command);
        arguments.repeated("--vary", "KEY=LOW:HIGH", m_ranges, "A range to search; add :log or :int for its scale");
        arguments.option("--trials", "N", m_trials, "How many; by default 40");
        arguments.option("--batch", "Q", m_batch, "How many trials are under way at once; by default 4");
        arguments.option("-o,--output", "STUDY.evo", m_output,
                         "Where to keep the study; by default in your data folder");
        arguments.flag("--force", m_force, "Replace the study if there is one");
        arguments.option("--seeds", "N", m_seeds, "Runs for each trial; by default 5");
        arguments.option("--confirm", "N", m_freshSeeds, "Fresh seeds for the winner and the defaults; by default 20");
        arguments.option(
            "--objective", "NAME", m_objective,
            "best, or evaluations to the target (the default where there is one; episodes if they are tuned)");
        arguments.repeated("--best", "FILE.toml", m_best, "Write the winner's settings");
        arguments.flag("--random", m_study.isRandom, "Search at random, to compare with");
        arguments.flag("--maximize", m_study.maximizes, "For a program: higher is better");
        arguments.option("--timeout", "S", m_timeout, "For a program: a trial that takes longer has failed");
        m_places.declare(arguments);
        m_options.declare(arguments);
    }

    int execute() override
    {
        return leadOrServe([this] {
            if (m_input.empty() == m_study.command.empty())
                throw InputError("Give either a problem, or -- and then a program with its arguments.");
            for (const std::string& range : m_ranges)
                m_study.space.push_back(parseDimension(range, "--vary"));
            m_study.wanted = int(wholeNumber("--trials", m_trials, 1, mostTrials));
            m_study.batch = int(wholeNumber("--batch", m_batch, 1, mostTrials));
            m_input.empty() ? planProgram() : planRuns();
            requireSensible(m_study);
            requireNewRunFile(m_output, m_force, {m_input, m_options.config});
            for (const std::string& best : m_best) {
                if (extensionOf(best) != ".toml")
                    throw InputError(best, 0, "the winner's settings need a name that ends in .toml.");
                for (const std::string& input : {m_input, m_options.config})
                    requireWritable(best, input);
            }

            StudyWriter writer(m_output.empty() ? newKeptPath(m_study.input().stem() + " study") : Path(m_output));
            writer.create(m_study);
            return driveStudy(m_study, writer, m_options.device.request(), m_places.count(), m_best, wantsJson);
        });
    }

private:
    void planProgram()
    {
        if (!(m_options.algorithm + m_options.config + m_objective + m_seeds + m_freshSeeds).empty() ||
            !m_options.settings.assignments.empty() || !m_options.stop.settings().empty())
            throw InputError(
                "Settings, seeds and stopping rules are for runs. A program takes --timeout and --maximize.");
        m_study.name = m_study.input().title();
        m_study.folder = std::filesystem::current_path();
        m_study.seed = m_options.seed.empty() ? 1 : wholeNumber("--seed", m_options.seed, 0, 9e15);
        if (!m_timeout.empty())
            m_study.timeout = *parseReal(
                Parameter{.key = "--timeout", .type = Parameter::Type::Real, .low = 0.001, .high = 1e9}.canonical(
                    m_timeout));
    }

    void planRuns()
    {
        if (m_study.maximizes || !m_timeout.empty())
            throw InputError("--maximize and --timeout are for programs. A run has its own goal, and --seconds.");
        const Plan plan = makePlan(m_options.request(m_input));
        const Setup& setup = plan.setup;
        std::ranges::for_each(setup.warnings, complain);
        m_study.name = setup.problem.name;
        m_study.spec = setup.spec;
        m_study.stop = plan.stop;
        m_study.seed = std::stol(setup.spec.settings.at("seed"));
        m_study.seeds = int(wholeNumber("--seeds", m_seeds.empty() ? "5" : m_seeds, 1, mostSeedsOfTrial));
        m_study.freshSeeds =
            int(wholeNumber("--confirm", m_freshSeeds.empty() ? "20" : m_freshSeeds, 0, mostSeedsOfTrial));
        for (Dimension& range : m_study.space)
            fitToParameter(range, findParameter(setup.parameters, range.name));

        if (setup.algorithm().keeps != Keeps::Champion)
            return seekIndicator(setup);
        const Target::Kind target = plan.rules.target.kind;
        const bool hasTarget =
            target == Target::Kind::Score || (target == Target::Kind::Solved && setup.problem.objective.isSolvable);
        const Parameter objective{
            .key = "--objective", .type = Parameter::Type::Choice, .choices = {"best", "evaluations"}};
        const bool countsEvaluations =
            m_objective.empty() ? hasTarget : objective.canonical(m_objective) == "evaluations";
        if (countsEvaluations && !hasTarget)
            throw InputError("--objective evaluations needs a --target.");
        m_study.wantsEvaluations = countsEvaluations;
        m_study.countsEpisodes = std::ranges::count(m_study.space, "episodes", &Dimension::name) > 0;
        m_study.runsMaximize = setup.problem.objective.maximizes;
        m_study.rescore();
    }

    void seekIndicator(const Setup& setup)
    {
        const bool isArchive = setup.algorithm().keeps == Keeps::Elites;
        m_study.objective = isArchive ? Study::Objective::QdScore : Study::Objective::Hypervolume;
        const std::string& name = objectiveNames[int(m_study.objective)];
        const std::string origin = isArchive ? "floor" : "reference";
        if (!m_objective.empty() && m_objective != name)
            throw InputError("The objective of a study of " + setup.spec.algorithm + " is always " + name + ".");
        if (setup.spec.settings.at(origin).find("auto") != std::string::npos)
            throw SettingError(origin, "Set " + origin + ", so that all trials measure their " + name +
                                           " from the same place. A short run's summary suggests one.");
        m_study.runsMaximize = true;
        m_study.rescore();
    }

    void fitToParameter(Dimension& range, const Parameter& parameter)
    {
        const bool isWhole = parameter.type == Parameter::Type::Integer;
        if (parameter.key == "seed" || (!isWhole && parameter.type != Parameter::Type::Real))
            throw InputError(range.name + " cannot be tuned. Compare its values with `evoscope sweep`.");
        for (const double end : {range.low, range.high})
            parameter.canonical(isWhole && end == std::trunc(end) && std::abs(end) < 1e15 ? std::to_string(i64(end))
                                                                                          : toText(end));
        if (isWhole)
            m_study.wholeKeys.push_back(range.name);
        if (isWhole && range.scale == Dimension::Scale::Linear)
            range.scale = Dimension::Scale::Integer;
    }

    Study m_study;
    std::vector<std::string> m_ranges, m_best;
    std::string m_input, m_output, m_seeds, m_freshSeeds, m_objective, m_timeout;
    std::string m_trials = "40";
    std::string m_batch = "4";
    bool m_force = false;
    PlacesOption m_places;
    RunOptions m_options;
};

}

std::unique_ptr<Command> tuneCommand()
{
    return std::make_unique<TuneCommand>();
}

}
