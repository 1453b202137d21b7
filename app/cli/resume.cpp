#include "app/cli/bound.h"
#include "app/cli/drive.h"
#include "app/cli/drive_remotely.h"
#include "app/cli/options.h"
#include "app/cli/studies.h"
#include "app/cli/sweeps.h"
#include "app/cli/terminal.h"
#include "app/experiments/jobs/runner.h"
#include "app/families/code/untrusted_code.h"

namespace evoscope {
namespace {

class ResumeCommand final : public Command {
public:
    ResumeCommand() : Command("resume", "Go on with a stored run, study or sweep") {}

    void declare(Arguments& arguments) override
    {
        arguments.positional("RUN.evo", m_path,
                             "The run, the study or the sweep's folder, which is continued in place");
        m_settings.declare(arguments);
        m_device.declare(arguments);
        m_stop.declare(arguments);
        m_best.declare(arguments);
        arguments.flag("--bound", m_wantsBound, boundHelp);
        m_trust.declare(arguments);
        arguments.option("--trials", "N", m_trials, "For a study: a new total");
        m_places.declare(arguments);
    }

    int execute() override
    {
        return leadOrServe([this] {
            return is_directory(Path(m_path)) ? resumeSweep() : isStudyFile(m_path) ? resumeStudy() : resumeRun();
        });
    }

private:
    bool changesRun() const { return !m_settings.assignments.empty() || !m_stop.settings().empty(); }

    int resumeSweep() const
    {
        if (changesRun() || !m_trials.empty())
            throw InputError("A sweep keeps its settings and its budget. For more seeds, give its command again.");
        SweepPlan plan = readSweepPlan(m_path, m_trust.trust());
        plan.request.device = m_device.request();
        return driveSweep(plan, m_path, {.places = m_places.count(), .wantsJson = wantsJson});
    }

    int joinRun(const RunLink& link) const
    {
        if (changesRun())
            throw InputError("This run is under way on " + link.computer.name +
                             ". Join it without new settings or rules, or give --device to go on here.");
        complain("Joining the run on " + link.computer.name + ".");
        return driveRemotely(command::Open{m_path, m_trust.trust()},
                             {link.computer, m_device.request(), m_best.paths, wantsJson, m_wantsBound});
    }

    int resumeStudy() const
    {
        if (changesRun())
            throw InputError("A study keeps its settings and its budget. Only --trials can change.");
        StudyWriter writer(m_path);
        Study study = readStudy(m_path, m_trust.trust());
        const Input input = study.input();
        if (input.holdsCode() && !m_trust.isGiven)
            throw UntrustedCode(input);
        if (!m_trials.empty())
            study.wanted =
                int(wholeNumber("--trials", m_trials, std::max(1.0, double(study.trials.size())), mostTrials));
        return driveStudy(study, writer, m_device.request(), m_places.count(), m_best.paths, wantsJson);
    }

    int resumeRun() const
    {
        if (!m_trials.empty())
            throw InputError("--trials is for a study, and this is a run.");
        if (const auto link = findLink(m_path); link && !link->isComplete && m_device.name == "auto")
            return joinRun(*link);
        parseStopRules(m_stop.settings()); // A slip is reported before anything is changed.
        std::vector<Output> outputs;
        i64 stored = 0;
        {
            RunReader reader(m_path);
            const Setup& setup = reader.setup();
            stored = reader.manifest().generations;
            setup.checkedChange(m_settings.settings(), stored);
            if (m_wantsBound)
                requireBound(setup.problem);
            outputs = championOutputs(m_best.paths, setup);
        }
        std::unique_ptr<Run> run = Run::resume(m_path, m_device.request(), m_trust.trust());
        catchInterrupts();
        if (const Settings kept = run->resumeRules(m_stop.settings()); !kept.empty())
            complain("The run's earlier rules still hold: " + parseStopRules(kept).text() + ".");
        if (const i64 from = run->manifest().generations; from < stored)
            complain("This back end cannot repeat the generations after the last checkpoint, so the run goes on from "
                     "generation " +
                     std::to_string(from) + ".");
        run->change(m_settings.settings());
        return drive(std::move(run), outputs, wantsJson, m_wantsBound);
    }

    std::string m_path, m_trials;
    BestOption m_best;
    PlacesOption m_places;
    TrustOption m_trust;
    bool m_wantsBound = false;
    SettingOptions m_settings;
    DeviceOptions m_device;
    StopOptions m_stop;
};

}

std::unique_ptr<Command> resumeCommand()
{
    return std::make_unique<ResumeCommand>();
}

}
