#pragma once

#include "gpu/tuning/study_data.h"
#include "ui/plots/canvas.h"

namespace evoscope {

/// A study's best so far, its parallel coordinates, and the model along each parameter. Making one fits the model.
class StudyPlots {
public:
    explicit StudyPlots(StudyData study);

    const StudyData& study() const { return m_study; }
    void paint(Canvas& canvas, std::optional<int> selected) const;

private:
    void paintProgress(Canvas& canvas, std::optional<int> selected) const;
    void paintCoordinates(Canvas& canvas, std::optional<int> selected) const;
    void paintSlice(Canvas& canvas, std::size_t dimension) const;

    StudyData m_study;
    int m_centre;   ///< The trial that the slices go through.
    Range m_scores; ///< Without those so bad that they would flatten the rest.
    std::vector<std::vector<GaussianProcess::Prediction>> m_slices;
};

QString objectiveName(const StudyData& study);

}
