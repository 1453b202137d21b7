#include "app/experiments/sweeps/sweep.h"

#include "app/cli/options.h"
#include "app/cli/sweeps.h"
#include "app/experiments/jobs/runner.h"

namespace evoscope {
namespace {

class SweepCommand final : public Command {
public:
    SweepCommand() : Command("sweep", "Run every combination of some settings with many seeds, and compare them") {}

    void declare(Arguments& arguments) override
    {
        arguments.positional("INPUT", m_input, "The problem");
        arguments.option("-o,--output", "FOLDER", m_folder, "Where the runs go. Those that it holds are not run again");
        arguments.flag("--force", m_force, "Run them all again");
        arguments.option("--seeds", "N", m_seeds, "For each combination, from --seed on; by default 10");
        arguments.repeated("--vary", "KEY=A,B,C", m_varied,
                           "Values to compare. For values that are lists, repeat it with one each");
        m_places.declare(arguments);
        m_options.declare(arguments);
    }

    int execute() override
    {
        return leadOrServe([this] { return lead(); });
    }

private:
    int lead()
    {
        if (m_folder.empty())
            throw InputError("Name a folder for the runs, with -o.");
        const SweepPlan plan{m_options.request(m_input), m_varied,
                             int(wholeNumber("--seeds", m_seeds, 1, Sweep::mostRuns))};
        return driveSweep(plan, m_folder, {m_force, m_places.count(), wantsJson});
    }

    std::string m_input, m_folder;
    std::string m_seeds = "10";
    std::vector<std::string> m_varied;
    bool m_force = false;
    PlacesOption m_places;
    RunOptions m_options;
};

}

std::unique_ptr<Command> sweepCommand()
{
    return std::make_unique<SweepCommand>();
}

}
