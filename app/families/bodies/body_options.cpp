#include "app/families/bodies/body_options.h"

#include "gpu/core/errors.h"
#include "gpu/core/text.h"

#include <algorithm>
#include <fmt/format.h>
#include <numbers>

namespace evoscope {
namespace {

constexpr float radiansInDegree = std::numbers::pi_v<float> / 180;

/// A figure that is `auto` is the task's own, so that it follows when the task is changed.
class TaskFigures {
public:
    explicit TaskFigures(Declarations& declare) : m_declare(declare) {}

    /// Returns whether the user has given it. A limit has a value for "none".
    template <class Number>
    bool declare(const std::string& key, Number& value, double low, double high, const std::string& help,
                 std::optional<float> none = {})
    {
        std::string text = "auto";
        m_declare.text(key, text, help);
        if (text == "auto") {
            m_declare.noteDetected(key, float(value) == none ? "none" : fmt::format("{:.4g}", double(value)));
            return false;
        }
        const Parameter accepted{.key = key,
                                 .type = std::is_integral_v<Number> ? Parameter::Type::Integer : Parameter::Type::Real,
                                 .low = low,
                                 .high = high};
        value = Number(none && text == "none" ? *none : std::stod(accepted.canonical(text)));
        return true;
    }

private:
    Declarations& m_declare;
};

/// The place of one of `names`, of which the first is the default.
int chooseName(Declarations& declare, const std::string& key, const std::vector<std::string>& names,
               const std::string& help)
{
    int chosen = 0;
    declare.choice(key, chosen, names, help);
    return chosen;
}

const BodyPreset* chooseGymnasiumTask(const bodies::Model& model, Declarations& declare,
                                      std::vector<std::string>& warnings)
{
    std::vector<std::string> names{"auto", "forward"};
    for (const BodyPreset& preset : gymnasiumPresets())
        names.push_back(preset.task);
    const int chosen = chooseName(
        declare, "task", names,
        "What the body sees and earns. auto is Gymnasium's task for one of its models, and forward for any other.");
    if (chosen > 0)
        return chosen == 1 ? nullptr : &gymnasiumPresets()[chosen - 2];
    for (const BodyPreset& preset : gymnasiumPresets()) {
        if (preset.modelName == model.name && preset.positions == model.defaultPositions.size() &&
            preset.motors == model.motors.size()) {
            declare.noteDetected("task", preset.task);
            warnings.push_back("This looks like Gymnasium's model, so the task is " + preset.task +
                               ". For another, set task.");
            return &preset;
        }
    }
    declare.noteDetected("task", "forward");
    return nullptr;
}

/// Gymnasium's tasks start from the model's default pose.
std::vector<float> chooseStart(const bodies::Model& model, bool prefersKeyframe, Declarations& declare)
{
    std::vector<std::string> names{"auto", "none"};
    for (const bodies::Keyframe& keyframe : model.keyframes)
        names.push_back(keyframe.name);
    int chosen =
        chooseName(declare, "keyframe", names,
                   "The pose that episodes start from. auto is the model's first keyframe, if the task is forward.");
    if (chosen == 0) {
        chosen = prefersKeyframe && !model.keyframes.empty() ? 2 : 1;
        declare.noteDetected("keyframe", names[chosen]);
    }
    const std::vector<double>& positions = chosen == 1 ? model.defaultPositions : model.keyframes[chosen - 2].positions;
    return {positions.begin(), positions.end()};
}

/// By default, the first link that moves on the way from the world to the first motor.
int chooseTorso(const bodies::Model& model, bool isForward, Declarations& declare)
{
    std::vector<std::string> names{"auto"};
    for (std::size_t link = 1; link < model.links.size(); ++link)
        names.push_back(model.links[link].name);
    if (const int chosen = chooseName(declare, "torso", names, "The part whose speed, height and tilt count.");
        chosen > 0)
        return chosen;
    int dof = std::max(model.motors.front().dof, 0);
    while (model.dofs[dof].parent >= 0)
        dof = model.dofs[dof].parent;
    const int torso = isForward ? model.dofs[dof].link : 1;
    declare.noteDetected("torso", names[torso]);
    return torso;
}

/// A servo without a range of its own takes its joint's.
void addActionRanges(Body& body, std::vector<std::string>& warnings)
{
    std::vector<std::string> unbounded;
    for (const bodies::Motor& motor : body.model.motors) {
        std::optional<bodies::Interval> range = motor.controlRange;
        if (!range && motor.dof >= 0 && motor.bias[1] == -motor.gain) {
            for (const bodies::Joint& joint : body.model.links[body.model.dofs[motor.dof].link].joints) {
                if (joint.dof == motor.dof && joint.range)
                    range = {joint.range->low * motor.gear, joint.range->high * motor.gear};
            }
        }
        if (!range)
            unbounded.push_back(inQuotes(motor.name));
        const auto [low, high] = range.value_or(bodies::Interval{-1, 1});
        body.constants.insert(body.constants.end(), {float(low), float(high - low)});
    }
    if (!unbounded.empty())
        warnings.push_back("These actuators have no ctrlrange, so their controls go from -1 to 1: " +
                           abbreviated(joined(unbounded), 200) + ".");
}

void declareRewards(Locomotion& rules, TaskFigures& figures)
{
    float direction = 0;
    figures.declare("direction", direction, -360, 360,
                    "Which way is forward, in degrees from the x axis towards the y axis.");
    figures.declare("forward_reward", rules.forwardX, -1e6, 1e6,
                    "The reward of an action, for each metre a second forward.");
    rules.forwardY = rules.forwardX * std::sin(direction * radiansInDegree);
    rules.forwardX *= std::cos(direction * radiansInDegree);
    figures.declare("control_cost", rules.controlCost, 0, 1e6,
                    "What an action costs, times the sum of the squares of its controls.");
    figures.declare("contact_cost", rules.contactCost, 0, 1e6,
                    "What an action costs, times the sum of the squares of its contact forces.");
    const float share = rules.healthyReward == 0 ? 0 : rules.healthyRewardInTraining / rules.healthyReward;
    figures.declare("healthy_reward", rules.healthyReward, -1e6, 1e6,
                    "The reward of an action after which the body has not fallen.");
    rules.healthyRewardInTraining = share * rules.healthyReward;
    figures.declare("training_healthy_reward", rules.healthyRewardInTraining, -1e6, 1e6,
                    "The same in training. Too much of it teaches a body to stand still.");
}

void declareHealth(Locomotion& rules, TaskFigures& figures)
{
    figures.declare("min_height", rules.lowestHeight, -1e6, 1e6,
                    "An episode ends when the torso is lower than this; none for no limit.", -Locomotion::unlimited);
    figures.declare("max_height", rules.highestHeight, -1e6, 1e6,
                    "An episode ends when the torso is higher than this; none for no limit.", Locomotion::unlimited);
    if (rules.lowestHeight >= rules.highestHeight)
        throw SettingError("min_height", "min_height must be below max_height.");
    float tilt = std::acos(std::max(rules.leastUpright, -1.0f)) / radiansInDegree;
    if (figures.declare("max_tilt", tilt, 0, 180,
                        "An episode ends when the torso has tilted by more than these degrees; none for no limit.",
                        180))
        rules.leastUpright = tilt < 180 ? std::cos(tilt * radiansInDegree) : -Locomotion::unlimited;
}

void declareEpisodes(Body& body, Declarations& declare, TaskFigures& figures)
{
    Locomotion& rules = body.rules;
    declare.integer("actions", rules.steps, 1, 1'000'000, "The length of an episode.");
    figures.declare("steps_per_action", body.stepsPerAction, 1, 1000,
                    "For how many of the model's time steps an action is held.");
    figures.declare("start_noise", rules.startNoise, 0, 100,
                    "How far each position and velocity is disturbed at the start.");
    declare.real("mass_spread", rules.massSpread, 0, 0.9,
                 "Each part's mass varies between episodes, by up to this share.");
    declare.real("friction_spread", rules.frictionSpread, 0, 0.9,
                 "Friction varies between episodes, by up to this share.");
    declare.real("motor_spread", rules.strengthSpread, 0, 0.9,
                 "Each motor's strength varies between episodes, by up to this share.");
    rules.actionSeconds = float(body.stepsPerAction * body.model.timestep);
}

BodyLayout layoutOf(const Body& body)
{
    const auto links = int(body.model.links.size());
    BodyLayout layout{int(body.model.defaultPositions.size()), int(body.model.dofs.size()),
                      int(body.model.motors.size())};
    layout.masses = body.rules.massSpread > 0 ? links : 0;
    layout.frictions = body.rules.frictionSpread > 0;
    layout.strengths = body.rules.strengthSpread > 0 ? layout.motors : 0;
    layout.extras = body.measuring.extras == Measuring::Extras::None ? 0 : 6 * (links - 1);
    if (body.measuring.extras == Measuring::Extras::Humanoid)
        layout.extras += 16 * (links - 1) + layout.velocities - 6;
    return layout;
}

}

ChosenBody chooseBody(bodies::Model model, Declarations& declare, std::vector<std::string>& warnings)
{
    const BodyPreset* gymnasium = chooseGymnasiumTask(model, declare, warnings);
    if (gymnasium)
        requireFitting(*gymnasium, model);
    const std::vector<float> start = chooseStart(model, !gymnasium, declare);
    const int torso = chooseTorso(model, !gymnasium, declare);
    const BodyPreset preset = gymnasium ? *gymnasium : forwardPreset(model, torso, start);

    Body body{std::move(model), preset.rules, preset.measuring, preset.stepsPerAction, start};
    body.measuring.torso = torso;
    addActionRanges(body, warnings);
    if (!gymnasium) { // A full effort of every motor then costs the same, whatever their number and their units.
        double squares = 0;
        for (std::size_t at = start.size(); at < body.constants.size(); at += 2)
            squares += std::pow(
                std::max(std::abs(body.constants[at]), std::abs(body.constants[at] + body.constants[at + 1])), 2);
        body.rules.controlCost /= float(squares);
    }

    TaskFigures figures(declare);
    declareRewards(body.rules, figures);
    declareHealth(body.rules, figures);
    declareEpisodes(body, declare, figures);
    bool seesContacts = false;
    declare.flag("sees_contacts", seesContacts,
                 "Add the contact forces to the observation, as Gymnasium's Ant does by default.");
    if (seesContacts && body.measuring.extras == Measuring::Extras::None)
        body.measuring.extras = Measuring::Extras::ContactForces;
    body.rules.layout = layoutOf(body);
    return {std::move(body), preset};
}

std::vector<std::string> inputNamesOf(const Body& body)
{
    using Parts = std::vector<const char*>;
    const std::array<Parts, 4> places{Parts{" x", " y", " z", " qw", " qx", " qy", " qz"},
                                      Parts{" qw", " qx", " qy", " qz"}, Parts{" position"}, Parts{" angle"}};
    const std::array<Parts, 4> speeds{Parts{" vx", " vy", " vz", " wx", " wy", " wz"}, Parts{" wx", " wy", " wz"},
                                      Parts{" speed"}, Parts{" speed"}};
    std::vector<std::string> names;
    for (int index = 0; const auto* parts : {&places, &speeds}) {
        for (const bodies::Link& link : body.model.links) {
            for (const bodies::Joint& joint : link.joints) {
                for (const char* part : (*parts)[int(joint.kind)]) {
                    if (index != body.rules.hiddenX && index != body.rules.hiddenY)
                        names.push_back(joint.name + part);
                    ++index;
                }
            }
        }
    }
    const auto addExtras = [&](const char* array, std::size_t first, std::size_t end) {
        for (std::size_t index = first; index < end; ++index)
            names.push_back(fmt::format("{} {}", array, index));
    };
    const std::size_t links = body.model.links.size();
    if (body.measuring.extras == Measuring::Extras::Humanoid) {
        addExtras("cinert", 10, 10 * links);
        addExtras("cvel", 6, 6 * links);
        addExtras("qfrc_actuator", 6, body.model.dofs.size());
    }
    if (body.measuring.extras != Measuring::Extras::None)
        addExtras("cfrc_ext", 6, 6 * links);
    return names;
}

}
