#pragma once

#include "app/families/bodies/mujoco/library.h"
#include "gpu/bodies/body.h"

namespace evoscope {

std::unique_ptr<Physics> makeMujocoPhysics(std::shared_ptr<const mjModel> model, std::shared_ptr<const Body> body);

}
