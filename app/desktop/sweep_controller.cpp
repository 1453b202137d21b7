#include "app/desktop/experiment_controller.h"
#include "app/experiments/sweeps/compare.h"
#include "app/experiments/sweeps/sweep_plan.h"
#include "app/families/code/untrusted_code.h"
#include "gpu/core/text.h"
#include "ui/compare/compare_workspace.h"
#include "ui/labels.h"
#include "ui/numbers.h"

#include <QFileDialog>

namespace evoscope {
namespace {

class SweepController final : public ExperimentController {
public:
    SweepController(Controller& controller, CompareWorkspace& workspace)
        : ExperimentController(controller, workspace, Experiment::Sweep), m_workspace(workspace)
    {
        connect(&workspace, &CompareWorkspace::baselineChosen, this, [this](int group) {
            m_baseline = m_workspace.comparison().groups.at(group).values;
            present();
        });
        connect(&workspace, &Workspace::rowOpened, this, [this](int group) {
            this->controller().open(m_workspace.comparison().groups.at(group).runs.front()->file);
        });
    }

    ~SweepController() override { shutDown(); }

private:
    std::function<void()> read(const Path& path) override
    {
        if (!m_folder || m_folder->path() != path)
            m_folder.emplace(path);
        std::vector<std::string> warnings;
        const RunCourses runs = m_folder->read(warnings);
        const i64 planned = plannedRuns(path);
        return [this, runs, warnings, planned, isBusy = FileLock::isHeld(path / "summary.csv")] {
            m_planned = planned;
            m_isBusy = isBusy;
            if (!warnings.empty() && std::exchange(m_warnings, warnings) != warnings)
                controller().window().banner().present(
                    {shortened(QString::fromStdString(joined(warnings, "\n")), 600), true});
            m_runs = runs;
            present();
        };
    }

    /// The baseline stays the same group while others appear.
    void present()
    {
        Comparison comparison = compare(m_runs);
        const auto baseline = std::ranges::find(comparison.groups, m_baseline, &RunGroup::values);
        m_workspace.present(baseline == comparison.groups.end()
                                ? comparison
                                : compare(m_runs, int(baseline - comparison.groups.begin())));
        const bool isShort = std::ssize(m_runs) < m_planned;
        showStatus(isShort ? QString("%1 of %2 runs").arg(m_runs.size()).arg(m_planned)
                           : counted(double(m_runs.size()), "run"),
                   !isShort || m_isBusy);
    }

    void resume() override
    try {
        readSweepPlan(path(), Trust::Withheld);
        resumeAfterConsent({});
    } catch (const UntrustedCode& refusal) {
        resumeAfterConsent(refusal.code);
    } catch (const std::exception& error) {
        controller().showError(error);
    }

    QString askWhatToOpen() override { return QFileDialog::getExistingDirectory(&m_workspace, "Open Sweep"); }
    QStringList dataFilters() const override { return {"The table (*.csv)", "The curves (*.csv)"}; }

    std::string dataFor(const std::string&, qsizetype filter) const override
    {
        return filter == 1 ? writeCurvesCsv(m_workspace.comparison(), m_workspace.against())
                           : writeComparisonCsv(m_workspace.comparison());
    }

    CompareWorkspace& m_workspace;
    std::optional<SweepFolder> m_folder; ///< Only read() touches it.
    RunCourses m_runs;
    i64 m_planned = 0;
    bool m_isBusy = false; ///< Some program is working on it.
    std::vector<std::string> m_baseline;
    std::vector<std::string> m_warnings;
};

}

std::unique_ptr<ExperimentController> makeSweepController(Controller& controller)
{
    return std::make_unique<SweepController>(controller, controller.window().compare());
}

}
