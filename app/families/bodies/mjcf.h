#pragma once

#include "app/families/family_io.h"
#include "gpu/bodies/body.h"

namespace evoscope {

struct MujocoModel {
    bodies::Model model;

    /// What it has that our stepper lacks, such as "tendons"; empty if nothing. With one, `model` only serves pictures.
    std::string obstacle;

    /// How our stepper will differ from MuJoCo on it; empty if it will not.
    std::string difference;

    /// MuJoCo itself, for a body that has this model.
    std::function<std::unique_ptr<Physics>(std::shared_ptr<const Body>)> makePhysics;
};

/// Has MuJoCo compile the input. The files that this includes or names become its attachments.
MujocoModel readMjcf(const Reading& reading);

}
