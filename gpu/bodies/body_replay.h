#pragma once

#include "gpu/bodies/body.h"
#include "gpu/tasks/crowd.h"

namespace evoscope {

/// Its frames have the body's positions, and say which links touch the ground.
Replay replayOfBody(const Body& body, std::unique_ptr<Physics> physics, const Network& network, u64 key);

inline bool touchesGround(const Frame& frame, int link)
{
    return link < std::ssize(frame.footfalls) && frame.footfalls[link] != 0;
}

/// The links that touch the ground at some time.
std::vector<int> feetOf(const bodies::Model& model, const Replay& replay);

/// The networks' episodes from the start that a replay has. A figure's member is its place among them.
Crowd crowdOfBodies(const Body& body, std::unique_ptr<Physics> physics, const std::vector<Network>& networks);

}
