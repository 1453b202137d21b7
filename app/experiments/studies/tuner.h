#pragma once

#include "app/experiments/jobs/runner.h"
#include "app/experiments/studies/study_file.h"

namespace evoscope {

/// Carries a study on from wherever it stands, and saves it after every trial.
class Tuner {
public:
    /// `places` is how many runs or programs a process has under way; 0 for as many as suit.
    Tuner(Study& study, StudyWriter& writer, const DeviceRequest& device, int places);

    /// Returns false if it was interrupted. `report` is given each trial that ends.
    bool run(const std::function<bool()>& isInterrupted, const std::function<void(int)>& report);

private:
    void addTrials();
    std::vector<UnitPoint> proposeBeside(const std::vector<UnitPoint>& pending, int count);
    void submit(int group, const std::vector<double>& values, int trial, int runs);
    std::vector<int> collect();
    Trial outcomeOf(int group, std::vector<double> values);
    bool confirm(const std::function<bool()>& isInterrupted);

    Study& m_study;
    StudyWriter& m_writer;
    int m_populationStep;
    Runner m_runner;
    std::unique_ptr<Stream> m_stream;

    /// The runs of one trial, or of one side of the confirmation.
    struct Group {
        int size = 0;
        std::vector<JobResult> results;
    };
    std::map<int, Group> m_groups;
};

}
