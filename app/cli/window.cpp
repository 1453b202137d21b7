#include "app/cli/drive.h"
#include "app/cli/options.h"
#include "app/cli/terminal.h"
#include "app/cli/watch.h"
#include "app/runs/run_folder.h"
#include "app/service/graphics_access.h"

namespace evoscope {
namespace {

class WindowCommand final : public Command {
public:
    WindowCommand() : Command("", "Evoscope: watch evolution run on a GPU. Without a command, it opens the window.") {}

    void declare(Arguments& arguments) override
    {
        arguments.positionals("INPUT", m_inputs, "A problem to evolve at once, or runs (.evo) to open", false);
        m_device.declare(arguments);
        m_computer.declare(arguments);
        m_trust.declare(arguments);
    }

    int execute() override
    {
        if (!lentGraphics || !lentGraphics->hasScreen())
            return withoutScreen();
        return openWindow(m_computer.computer(), m_device.request(), m_inputs, m_trust.trust());
    }

private:
    int withoutScreen() const
    {
        if (m_inputs.size() != 1 || isRunPath(m_inputs.front()))
            throw InputError("There is no display for the window. See evoscope --help for what works without one.");
        if (m_computer.computer().isRemote())
            throw InputError("There is no display for the window. To evolve there without one, use `evoscope run`.");
        Plan plan = makePlan({.input = m_inputs.front(), .trust = m_trust.trust()});
        complain("There is no display, so this runs in the terminal, for at most 20 seconds.");
        plan.rules.seconds = std::min(plan.rules.seconds.value_or(20), 20.0);

        std::unique_ptr<Run> run = begin(plan.setup, plan.rules, m_device.request(), {});
        if (!lentGraphics)
            return drive(std::move(run), {}, wantsJson);
        const Path file = run->recorder()->path();
        const Path picture = file.empty() ? std::filesystem::temp_directory_path() / "evoscope.png"
                                          : Path(file).replace_extension(".png");
        const int status = drive(std::move(run), {{.path = picture, .trust = Trust::Given}}, wantsJson);
        std::fprintf(wantsJson ? stderr : stdout, "picture      %s\n", picture.c_str());
        return status;
    }

    std::vector<std::string> m_inputs;
    DeviceOptions m_device;
    ComputerOptions m_computer;
    TrustOption m_trust;
};

}

std::unique_ptr<Command> windowCommand()
{
    return std::make_unique<WindowCommand>();
}

}
