#pragma once

#include "ui/panels/workspace.h"
#include "ui/tune/study_plots.h"

namespace evoscope {

/// A row of its table is a trial.
class TuneWorkspace : public Workspace {
public:
    explicit TuneWorkspace(const Scene& scene);

    /// `warning` is of a budget that favours some trials.
    void present(std::shared_ptr<const StudyPlots> plots, const std::string& warning = {});
    int rowToWatch() const override;
    void paint(Canvas& canvas) const override;

private:
    std::shared_ptr<const StudyPlots> m_plots;
};

/// Where it stands, in a line.
QString statusOf(const StudyData& study);

}
