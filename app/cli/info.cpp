#include "app/cli/bound.h"
#include "app/cli/command.h"
#include "app/cli/comparisons.h"
#include "app/cli/studies.h"
#include "app/cli/terminal.h"
#include "app/families/family_io.h"
#include "app/families/run_reader.h"
#include "app/runs/run_writer.h"

namespace evoscope {
namespace {

class InfoCommand final : public Command {
public:
    InfoCommand() : Command("info", "Check a stored run, and say where it stands") {}

    void declare(Arguments& arguments) override
    {
        arguments.positional("RUN.evo", m_path, "A run, a study, or a sweep's folder");
        arguments.flag("--bound", m_wantsBound, boundHelp);
    }

    int execute() override
    {
        if (is_directory(Path(m_path)))
            printComparison({{"folder", absolute(Path(m_path)).string()}}, compareFolder(m_path), wantsJson);
        else if (isStudyFile(m_path))
            printStudy(readStudy(m_path), m_path, wantsJson, FileLock::isHeld(m_path));
        else
            printRun();
        return exit_status::done;
    }

private:
    void printRun() const
    {
        RunReader reader(m_path);
        const RunRecord record = reader.verify();
        const Manifest& manifest = record.manifest;
        printSummary(manifest, m_path, wantsJson, manifest.stopped.empty() && RunWriter::isInUse(m_path),
                     m_wantsBound ? boundKeys(record.setup.problem, manifest.best)
                                  : familyKeys(record.setup.problem, record.snapshots, wantsJson));
    }

    std::string m_path;
    bool m_wantsBound = false;
};

}

std::unique_ptr<Command> infoCommand()
{
    return std::make_unique<InfoCommand>();
}

}
