#include "app/desktop/experiment_controller.h"
#include "app/experiments/studies/study_exports.h"
#include "app/experiments/studies/study_file.h"
#include "app/families/code/untrusted_code.h"
#include "gpu/core/text.h"
#include "ui/tune/tune_workspace.h"

#include <QFileDialog>

namespace evoscope {
namespace {

class StudyController final : public ExperimentController {
public:
    StudyController(Controller& controller, TuneWorkspace& workspace)
        : ExperimentController(controller, workspace, Experiment::Study), m_workspace(workspace)
    {
        connect(&workspace, &Workspace::rowOpened, this, &StudyController::watchTrial);
    }

    ~StudyController() override { shutDown(); }

private:
    std::function<void()> read(const Path& path) override
    {
        const Study study = readStudy(path);
        return [this, study, plots = std::make_shared<const StudyPlots>(study), isBusy = FileLock::isHeld(path)] {
            m_study = study;
            m_workspace.present(plots, study.budgetWarning());
            showStatus(statusOf(study),
                       isBusy || study.winner >= 0 || (study.ended() == study.wanted && study.leader() < 0));
        };
    }

    void watchTrial(int trial)
    {
        if (!m_study.spec.input || trial < 0)
            return;
        const RunSpec spec = m_study.specOf(trial);
        controller().start(
            {.input = path(), .algorithm = spec.algorithm, .settings = spec.settings, .stop = m_study.stop}, 0);
    }

    void resume() override
    {
        const Input* input = m_study.spec.input.get();
        resumeAfterConsent(!input               ? m_study.commandText() + "\n\nin the folder " + m_study.folder.string()
                           : input->holdsCode() ? UntrustedCode(*input).code
                                                : "");
    }

    QString askWhatToOpen() override
    {
        return QFileDialog::getOpenFileName(&m_workspace, "Open Study", {}, "Evoscope study (*.evo)");
    }
    QStringList dataFilters() const override { return {"The winner's settings (*.toml)", "The trials (*.csv)"}; }

    std::string dataFor(const std::string& extension, qsizetype) const override
    {
        return extension == ".csv" ? writeTrialsCsv(m_study) : writeTrialToml(m_study, path(), m_study.favourite());
    }

    TuneWorkspace& m_workspace;
    Study m_study;
};

}

std::unique_ptr<ExperimentController> makeStudyController(Controller& controller)
{
    return std::make_unique<StudyController>(controller, controller.window().tune());
}

}
