#pragma once

#include "ui/scene.h"

class QWidget;

namespace evoscope {

enum class Experiment { Sweep, Study };

struct ExperimentPlan {
    QString output;
    QStringList options; ///< As `evoscope sweep` or `evoscope tune` takes them.
};

/// Asks what to vary of `run`, and returns at once. The command checks the answers.
void askForExperiment(QWidget* parent, Experiment kind, const RunData& run, const QString& output,
                      std::function<void(const ExperimentPlan&)> onChosen);

}
