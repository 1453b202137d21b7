#include "app/cli/bound.h"
#include "app/cli/drive.h"
#include "app/cli/drive_remotely.h"
#include "app/cli/options.h"
#include "app/cli/watch.h"

namespace evoscope {
namespace {

class EvolveCommand final : public Command {
public:
    EvolveCommand() : Command("run", "Evolve a problem, and keep the run") {}

    void declare(Arguments& arguments) override
    {
        arguments.positional(
            "INPUT", m_input,
            "A built-in name (see `evoscope list`), a problem's file, program:COMMAND, or settings (.toml)");
        arguments.option("-o,--output", "RUN.evo", m_output, "Where to keep the run; by default in your data folder");
        arguments.flag("--force", m_force, "Replace the run file if there is one");
        m_options.declare(arguments);
        m_computer.declare(arguments);
        m_best.declare(arguments);
        arguments.flag("--bound", m_wantsBound, boundHelp);
        arguments.flag("--window", m_wantsWindow, "Watch it in the window");
        arguments.option("--screenshot", "FILE.png", m_screenshot, "With --window: a picture of it when the run ends");
    }

    int execute() override
    {
        const Request request = m_options.request(m_input, m_output);
        checkOutputs();
        if (m_wantsWindow)
            return watchRun(request, {m_best.paths, m_screenshot, wantsJson, m_computer.computer()});
        if (m_computer.computer().isRemote())
            return driveRemotely(command::Start{request},
                                 {m_computer.computer(), request.device, m_best.paths, wantsJson, m_wantsBound});

        const Plan plan = makePlan(request);
        if (m_wantsBound)
            requireBound(plan.setup.problem);
        const std::vector<Output> outputs = championOutputs(m_best.paths, plan.setup);
        return drive(begin(plan.setup, plan.rules, request.device, m_output), outputs, wantsJson, m_wantsBound);
    }

private:
    void checkOutputs() const
    {
        const std::vector<std::string> inputs{m_input, m_options.config, m_options.settings.settings()["warm_start"]};
        requireNewRunFile(m_output, m_force, inputs);
        std::vector<std::string> outputs = m_best.paths;
        outputs.push_back(m_screenshot);
        for (const std::string& output : outputs) {
            for (const std::string& input : inputs) {
                if (!output.empty())
                    requireWritable(output, input);
            }
        }
        if (m_wantsBound && m_wantsWindow)
            throw InputError("--bound is for the terminal. The window shows the bound by itself.");
        if (!m_screenshot.empty() && (!m_wantsWindow || extensionOf(m_screenshot) != ".png"))
            throw InputError("--screenshot needs --window, and a name that ends in .png.");
    }

    std::string m_input, m_output, m_screenshot;
    BestOption m_best;
    ComputerOptions m_computer;
    bool m_force = false;
    bool m_wantsBound = false;
    bool m_wantsWindow = false;
    RunOptions m_options;
};

}

std::unique_ptr<Command> runCommand()
{
    return std::make_unique<EvolveCommand>();
}

}
