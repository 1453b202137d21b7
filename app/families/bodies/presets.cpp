#include "app/families/bodies/presets.h"

#include "gpu/bodies/feet.h"
#include "gpu/bodies/placed_geoms.h"
#include "gpu/core/errors.h"

#include <algorithm>
#include <fmt/format.h>

namespace evoscope {

const std::vector<BodyPreset>& gymnasiumPresets()
{
    using enum Measuring::Tracked;
    const auto search = [](const char* sigma, const char* rate) {
        return Settings{{"sigma", sigma}, {"learning_rate", rate}};
    };
    static const Settings careful = search("0.015", "0.006"); // For bodies with many inputs.
    static const std::vector<BodyPreset> presets{
        {"Hopper-v5",
         "hopper",
         6,
         3,
         "SSH",
         4,
         {.startNoise = 5e-3f,
          .hiddenX = 0,
          .fastestSeen = 10,
          .controlCost = 1e-3f,
          .healthyReward = 1,
          .lowestHeight = 0.7f,
          .leastUpright = std::cos(0.2f),
          .largestValue = 100},
         {},
         search("0.05", "0.04")},
        {"Walker2d-v5",
         "walker2d",
         9,
         6,
         "SSH",
         4,
         {.startNoise = 5e-3f,
          .hiddenX = 0,
          .fastestSeen = 10,
          .controlCost = 1e-3f,
          .healthyReward = 1,
          .healthyRewardInTraining = 0.3f,
          .lowestHeight = 0.8f,
          .highestHeight = 2,
          .leastUpright = std::cos(1.0f)}},
        {"HalfCheetah-v5",
         "cheetah",
         9,
         6,
         "SSH",
         5,
         {.startNoise = 0.1f, .hasNormalSpeeds = 1, .hiddenX = 0, .controlCost = 0.1f},
         {},
         search("0.07", "0.04")},
        {"Swimmer-v5",
         "swimmer",
         5,
         2,
         "SSH",
         4,
         {.startNoise = 0.1f, .hiddenX = 0, .hiddenY = 1, .controlCost = 1e-4f},
         {},
         search("0.15", "0.04")},
        {"Ant-v5",
         "ant",
         15,
         8,
         "F",
         5,
         {.startNoise = 0.1f,
          .hasNormalSpeeds = 1,
          .hiddenX = 0,
          .hiddenY = 1,
          .controlCost = 0.5f,
          .contactCost = 5e-4f,
          .healthyReward = 1,
          .healthyRewardInTraining = 0.5f,
          .lowestHeight = 0.2f,
          .highestHeight = 1},
         {.tracked = LaggingTorso},
         careful},
        {"Humanoid-v5",
         "humanoid",
         24,
         17,
         "F",
         5,
         {.startNoise = 1e-2f,
          .hiddenX = 0,
          .hiddenY = 1,
          .forwardX = 1.25f,
          .controlCost = 0.1f,
          .contactCost = 5e-7f,
          .mostContactCost = 10,
          .healthyReward = 5,
          .healthyRewardInTraining = 1,
          .lowestHeight = 1,
          .highestHeight = 2},
         {.tracked = LaggingCentreOfMass,
          .largestContactForce = Locomotion::unlimited,
          .extras = Measuring::Extras::Humanoid},
         careful}};
    return presets;
}

void requireFitting(const BodyPreset& preset, const bodies::Model& model)
{
    const bodies::Link& torso = model.links[1];
    std::string joints;
    for (const bodies::Joint& joint : torso.joints)
        joints += "FBSH"[int(joint.kind)];
    // Gymnasium takes a planar body's height from its second joint.
    const auto hasHeightSecond = [&] {
        return torso.joints[1].axis[2] == 1 && std::abs(model.defaultPositions[1] - torso.position[2]) < 1e-9;
    };
    const bool needsHeight = preset.rootJoints != "F" && preset.rules.lowestHeight > 0;
    if (joints != preset.rootJoints || (joints != "F" && torso.joints[0].axis[0] != 1) ||
        (needsHeight && !hasHeightSecond()))
        throw SettingError("task", fmt::format("{} needs a model whose first body has the joints that it has in "
                                               "Gymnasium's own file. For this one, set task=forward.",
                                               preset.task));
}

BodyPreset forwardPreset(const bodies::Model& model, int torso, const std::vector<float>& positions)
{
    constexpr double actionSeconds = 0.02;
    BodyPreset preset{
        .task = "forward",
        .stepsPerAction = int(clip(std::round(actionSeconds / model.timestep), 1.0, 1000.0)),
        .rules = {.controlCost = 0.1f, .healthyReward = 1, .healthyRewardInTraining = 0.1f, .leastUpright = 0.5f},
        .measuring = {.torso = torso}};
    const bodies::Placements start = placementsOf(model, positions);
    const auto& [centre, axes] = start.links[torso];
    preset.measuring.up = {axes[0][2], axes[1][2], axes[2][2]};

    // It has fallen when its torso is half as high as it is when it stands in its first pose.
    const double drop = std::ranges::min(clearancesOf(model, positions));
    if (const bodies::Geom* ground = model.ground(); ground && std::isfinite(drop))
        preset.rules.lowestHeight = float(centre[2] - drop + start.geoms[ground - model.geoms.data()].centre[2]) / 2;

    // Where it is on the ground does not bear on how it should move.
    for (int link = torso; link > 0; link = model.links[link].parent) {
        for (const bodies::Joint& joint : model.links[link].joints) {
            const auto slidesAlong = [&](int direction) {
                const auto& [x, y, z] = start.links[link].axes;
                const double share =
                    x[direction] * joint.axis[0] + y[direction] * joint.axis[1] + z[direction] * joint.axis[2];
                return joint.kind == bodies::Joint::Kind::Slide && !joint.range && std::abs(share) > 0.999;
            };
            const bool isFree = joint.kind == bodies::Joint::Kind::Free;
            if (isFree || slidesAlong(0))
                preset.rules.hiddenX = joint.position;
            if (isFree || slidesAlong(1))
                preset.rules.hiddenY = joint.position + isFree;
        }
    }
    return preset;
}

}
