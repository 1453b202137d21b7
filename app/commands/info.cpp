#include "app/commands/bound.h"
#include "app/commands/command.h"
#include "app/commands/predictions.h"
#include "app/commands/terminal.h"
#include "app/runs/run_reader.h"
#include "app/runs/run_writer.h"

namespace evoscope {
namespace {

class InfoCommand final : public Command {
public:
    InfoCommand() : Command("info", "Check a stored run, and say where it stands") {}

    void declare(Arguments& arguments) override
    {
        arguments.positional("RUN.evo", m_path, "The run");
        arguments.flag("--bound", m_wantsBound, boundHelp);
    }

    int execute() override
    {
        RunReader reader(m_path);
        const RunRecord record = reader.verify();
        const Manifest& manifest = record.manifest;
        printSummary(manifest, m_path, wantsJson, manifest.stopped.empty() && RunWriter::isInUse(m_path),
                     m_wantsBound ? boundKeys(record.setup.problem, manifest.best)
                                  : tableKeys(record.setup.problem, record.pictures, wantsJson));
        return exit_status::done;
    }

private:
    std::string m_path;
    bool m_wantsBound = false;
};

}

std::unique_ptr<Command> infoCommand()
{
    return std::make_unique<InfoCommand>();
}

}
