#pragma once

#include "gpu/bodies/body.h"
#include "gpu/core/parameters.h"

namespace evoscope {

/// The figures of a task, before the user's settings. Stored runs rely on them, so they never change.
struct BodyPreset {
    std::string task;

    // By these, Gymnasium's own files are recognised.
    std::string modelName;
    std::size_t positions = 0;
    std::size_t motors = 0;
    std::string rootJoints; ///< What the task expects of a model: F for a free joint, S for a slide, H for a hinge.

    int stepsPerAction = 0;
    Locomotion rules;
    Measuring measuring;
    Settings search; ///< Where es needs other defaults than it has for most bodies.
};

/// Gymnasium's tasks, version 5.
const std::vector<BodyPreset>& gymnasiumPresets();

/// Throws a SettingError unless the model has the joints that the task reads.
void requireFitting(const BodyPreset& preset, const bodies::Model& model);

/// To go forward without falling, from these positions.
BodyPreset forwardPreset(const bodies::Model& model, int torso, const std::vector<float>& positions);

}
