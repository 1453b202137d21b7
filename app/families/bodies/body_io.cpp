#include "app/families/bodies/body_io.h"

#include "app/families/bodies/body_options.h"
#include "app/families/bodies/compiled_body.h"
#include "app/families/bodies/mjcf.h"
#include "app/families/code/embedded_files.h"
#include "app/families/code/host_compiler.h"
#include "app/families/code/untrusted_code.h"
#include "app/families/networks/network_text.h"
#include "app/families/run_reader.h"
#include "gpu/bodies/body_evaluator.h"
#include "gpu/bodies/body_replay.h"
#include "gpu/bodies/feet.h"
#include "gpu/bodies/own_rules.h"
#include "gpu/bodies/tracing/stepper.h"
#include "gpu/networks/assess.h"
#include "gpu/tasks/module.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

std::map<std::string, Settings> searchDefaults(const BodyPreset& preset)
{
    const Settings linear{{"hidden", "none"}, {"initial_spread", "0"}, {"restart_after", "0"}, {"population", "0"}};
    // A gait is delicate, and NEAT's usual mutations would spoil nearly every child.
    const Settings gentle{{"population", "0"},
                          {"species", "4"},
                          {"weight_spread", "0.02"},
                          {"weight_power", "0.02"},
                          {"weight_rate", "0.3"},
                          {"weight_replace_rate", "0"},
                          {"bias_spread", "0.05"},
                          {"bias_power", "0.02"},
                          {"bias_rate", "0.3"},
                          {"bias_replace_rate", "0"},
                          {"add_neuron_rate", "0.02"},
                          {"toggle_rate", "0"},
                          {"delete_connection_rate", "0.01"}};
    return {{"es", overridden(overridden(linear, {{"sigma", "0.05"}, {"learning_rate", "0.02"}}), preset.search)},
            {"cmaes", overridden(linear, {{"sigma", "0.03"}})},
            {"neat", gentle},
            {"map-elites",
             {{"hidden", "none"},
              {"population", "0"},
              {"normalise", "false"},
              {"initial_spread", "0.3"},
              {"sigma", "0.02"},
              {"emitter_sigma", "0.05"}}}};
}

/// Empty unless the settings name one.
std::optional<RulesFile> chooseRulesFile(const Reading& reading)
{
    std::string name;
    reading.declare.text("code", name, "A .cuh file whose struct Rules replaces the observation or the reward.");
    const Path beside = Path(reading.input.name).replace_extension(".cuh");
    if (std::error_code ignored; name.empty() && reading.input.isFile() && is_regular_file(beside, ignored))
        reading.warnings.push_back(fmt::format("{0} lies beside the model, and is not used. To use it, set code={0}.",
                                               beside.filename().string()));
    if (name.empty())
        return std::nullopt;
    std::error_code ignored;
    const Path nearModel = beside.parent_path() / name;
    const Path path = is_regular_file(nearModel, ignored) ? nearModel : Path(name);
    const auto read = [&] { return decodeText(name, readFile(path)); };
    const std::string& text = reading.attachments.get(Input::codeAttachment, name, read);
    // Agreeing to the stored code says nothing about the file as it is now.
    if (reading.attachments.mayFetch() && is_regular_file(path, ignored) && read() != text)
        reading.warnings.push_back(
            name + " has changed, but this run uses its stored copy. To use the file, open the model again.");
    return RulesFile{name, text};
}

/// Rules that the user has not agreed to run are known only by their outline: the names of their inputs.
std::vector<std::string> inputsUnder(const std::optional<RulesFile>& rules, Body& body, const Reading& reading)
{
    constexpr std::string_view heading = "inputs=";
    if (rules && reading.input.isTrusted) {
        adoptOwnRules(body, *rules);
        reading.outline = std::string(heading) + (body.ownRules->observe ? body.ownRules->inputs : "");
    } else if (rules) {
        if (!reading.input.outline.starts_with(heading))
            throw UntrustedCode(rules->name, rules->text);
        reading.outline = reading.input.outline;
    }
    if (reading.outline.size() <= heading.size() && !(body.ownRules && body.ownRules->observe))
        return inputNamesOf(body);
    const std::string list = reading.outline.substr(heading.size());
    std::vector<std::string> names = split(list, ',');
    names.resize(countNames(list.c_str()));
    return names;
}

/// Why the GPU and our stepper are not used; empty if they are.
std::string whyOnMujoco(const MujocoModel& read, const Body& body, const Reading& reading)
{
    enum class Choice { Automatic, Mujoco } physics = Choice::Automatic;
    reading.declare.choice("physics", physics, {"auto", "mujoco"},
                           "auto is our own stepper, unless the model has something that it lacks.");
    if (physics == Choice::Mujoco)
        return "physics is mujoco";
    const std::string why = !read.obstacle.empty()         ? "our stepper cannot follow a model with " + read.obstacle
                            : body.rules.layout.extras > 0 ? "only MuJoCo computes the forces in its observation"
                                                           : "";
    if (!why.empty())
        reading.warnings.push_back("This body runs on MuJoCo itself, on the CPU, because " + why + ".");
    else if (!hasHostCompiler())
        reading.warnings.emplace_back("On the CPU this body runs on MuJoCo itself, because our faster stepper needs a "
                                      "C++20 compiler. Install g++, or name one in CXX.");
    else if (!read.difference.empty())
        reading.warnings.push_back(read.difference);
    reading.declare.noteDetected("physics", why.empty() ? "our stepper" : "mujoco");
    return why;
}

/// Returns the body that measures them.
Body chooseDescriptors(Body body, Criteria& criteria, Declarations& declare)
{
    enum class Choice { Feet, Position };
    const std::vector<int> feet = bodies::findFeet(body.model, body.measuring.torso,
                                                   std::span(body.constants).first(body.rules.layout.positions));
    Choice choice = feet.empty() ? Choice::Position : Choice::Feet;
    declare.choice("descriptors", choice, {"feet", "position"},
                   "For map-elites: the share of the time that each foot is on the ground, or where the body ends up.");
    float reach = 30;
    declare.real("reach", reach, 1e-3, 1e6, "For map-elites by position: the archive spans this many metres each way.");
    if (choice == Choice::Position) {
        criteria.descriptors = {{"x", {-reach, reach}}, {"y", {-reach, reach}}};
        criteria.descriptors.resize(body.rules.hiddenY < 0 ? 1 : 2);
        return body;
    }
    if (feet.empty())
        throw SettingError("descriptors",
                           "This body has no feet that can touch a ground, so descriptors must be position.");
    for (const int foot : feet)
        criteria.descriptors.push_back({body.model.links[foot].name});
    body.feet = feet;
    body.rules.layout.counts = 1 + int(feet.size());
    return body;
}

Task describeBody(const std::shared_ptr<const Body>& body, const BodyPreset& preset, std::vector<std::string> inputs,
                  const Input& input)
{
    Task task{.name = input.title(),
              .inputs = std::move(inputs),
              .testEpisodes = 16,
              .steps = body->rules.steps,
              .algorithm = "es",
              .defaults = searchDefaults(preset),
              .criteria = {.floor = 0},
              .body = body};
    for (std::size_t at = body->rules.layout.positions; const bodies::Motor& motor : body->model.motors) {
        task.outputs.push_back(motor.name);
        task.actionLows.push_back(body->constants[at++]);
        task.actionRanges.push_back(body->constants[at++]);
    }
    if (std::max(task.inputCount(), task.outputCount()) > TaskFacts::mostValues)
        throw InputError(input.name, 0,
                         fmt::format("its network would have {} inputs and {} outputs, and the most of each is {}.",
                                     task.inputCount(), task.outputCount(), TaskFacts::mostValues));
    return task;
}

}

#ifndef EVOSCOPE_MUJOCO_LIBRARY
MujocoModel readMjcf(const Reading& reading)
{
    throw InputError(reading.input.name, 0,
                     "this Evoscope was built without MuJoCo, which reads models. Install python3-pip, and build again "
                     "with a network.");
}
#endif

std::vector<BuiltInProblem> builtInBodies()
{
    return {{"walker", "A robot learns to run on two legs", formats::builtIn,
             [] { return std::string(embeddedFiles().at("resources/bodies/walker.xml")); }},
            {"quadruped", "A robot learns to run on four legs, in three dimensions", formats::builtIn,
             [] { return std::string(embeddedFiles().at("resources/bodies/quadruped.xml")); }}};
}

bool isBuiltInBody(const Input& input, const Settings&)
{
    return std::ranges::count(builtInBodies(), input.name, &BuiltInProblem::name) > 0;
}

Problem readBody(const Reading& reading)
{
    const MujocoModel read = readMjcf(reading);
    if (read.model.motors.empty() || read.model.dofs.empty())
        throw InputError(reading.input.name, 0,
                         "the model has no actuators, so a network would have nothing to control.");
    auto [chosen, preset] = chooseBody(read.model, reading.declare, reading.warnings);
    const std::optional<RulesFile> rules = chooseRulesFile(reading);
    std::vector<std::string> inputs = inputsUnder(rules, chosen, reading);
    if (!rules && chosen.rules.hiddenX < 0 && chosen.rules.hiddenY < 0)
        reading.warnings.emplace_back("The torso is not free to travel, so it can earn little for going forward. Give "
                                      "it a free joint, or set code to a reward of your own.");

    const auto body = std::make_shared<const Body>(std::move(chosen));
    const std::string why = whyOnMujoco(read, *body, reading);
    const bool isCompiled = why.empty() && hasHostCompiler();
    const auto physicsOf = [&](const std::shared_ptr<const Body>& moved) -> PhysicsFactory {
        return isCompiled ? compiledPhysics(moved) : [moved, make = read.makePhysics] { return make(moved); };
    };
    const PhysicsFactory physics = physicsOf(body);

    Task task = describeBody(body, preset, std::move(inputs), reading.input);
    task.lanesOfBody = why.empty() ? bodies::lanesFor(*body) : 1;
    const auto evaluatorsOf = [&](const std::shared_ptr<const Body>& played, const PhysicsFactory& onCpu) {
        return [=, lanes = task.lanesOfBody, isTrusted = reading.input.isTrusted](Stream& stream) {
            if (rules && !isTrusted)
                throw UntrustedCode(rules->name, rules->text);
            if (stream.device().isGpu() && !why.empty())
                throw DeviceError("This body cannot run on a GPU, because " + why + ". Use --device cpu.");
            return stream.device().isGpu() ? makeGpuBodyEvaluator(*played, rules, lanes, stream)
                                           : makeBodyEvaluator(played, onCpu, stream);
        };
    };
    const auto described = std::make_shared<const Body>(chooseDescriptors(*body, task.criteria, reading.declare));
    task.makeEvaluator = evaluatorsOf(body, physics);
    task.makeDescribingEvaluator = evaluatorsOf(described, physicsOf(described));
    if (!rules || reading.input.isTrusted) {
        task.replay = [=](const Network& network, u64 key) { return replayOfBody(*body, physics(), network, key); };
        task.playCrowd = [=](const std::vector<Network>& networks) {
            return crowdOfBodies(*body, physics(), networks);
        };
        task.largestCrowd = isCompiled ? 32 : 4;
    }
    startWarm(task, reading.declare);
    Problem problem = problemOf(reading.input.title(), std::move(task));
    problem.objective.title = "Return";
    problem.needsCpu = !why.empty();
    problem.isCompiledLate = true;
    return problem;
}

Json scoreInMujoco(const Scoring& scoring, const Setup& setup, const Network& network)
{
    const Settings ofRun = RunFile(scoring.solution).manifest().spec.settings;
    if (ofRun.contains("code") && !ofRun.at("code").empty() && !scoring.settings.contains("code"))
        throw InputError(scoring.solution, 0,
                         fmt::format("this run has rules of its own. Name them with --set code={}.", ofRun.at("code")));
    RunSpec spec = setup.spec;
    for (const Parameter& parameter : setup.parameters) {
        if (parameter.group == "Problem" && parameter.key != "warm_start" && ofRun.contains(parameter.key) &&
            !scoring.settings.contains(parameter.key))
            spec.settings[parameter.key] = ofRun.at(parameter.key);
    }
    spec.settings["physics"] = "mujoco";
    const Problem problem = prepare(spec).problem;
    const Task& task = problem.as<Task>();
    requireNetworkFor(task, network, scoring.solution);

    const int episodes = scoring.settings.contains("episodes") ? std::stoi(spec.settings.at("episodes")) : 100;
    const Assessment result = assess(task, network, episodes, std::stoul(spec.settings.at("seed")),
                                     *openDevice({.name = "cpu", .threads = scoring.device.threads}).stream);
    double squares = 0;
    for (const float value : result.returns)
        squares += std::pow(value - result.score, 2);
    const double error = std::sqrt(squares / (episodes - 1) / episodes);
    if (const auto blown = std::ranges::count_if(result.returns, [](float value) { return !std::isfinite(value); });
        blown > 0)
        scoring.warn(fmt::format("The body blew up in {} of {} episodes, so it has no score.", blown, episodes));
    else if (episodes > 1)
        scoring.warn(fmt::format("This is the mean of {} episodes in MuJoCo, and its standard error is {:.3g}.",
                                 episodes, error));
    return {{"score", numberOf(result.score)},
            {"standard_error", numberOf(error)},
            {"episodes", episodes},
            {"solved", Json()}};
}

}
