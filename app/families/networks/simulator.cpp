#include "app/families/networks/simulator.h"

#include "app/io/command_line.h"
#include "gpu/core/activity.h"
#include "gpu/core/errors.h"
#include "gpu/core/stopwatch.h"
#include "gpu/core/text.h"

#include <charconv>
#include <fmt/format.h>

namespace evoscope {
namespace {

[[noreturn]] void blameProgram(const std::string& command, const std::string& cause)
{
    throw TaskFailure(fmt::format("The program “{}” {}", command, cause));
}

std::vector<std::string> wordsOfCommand(const std::string& command)
{
    std::vector<std::string> words = splitCommand(command);
    if (words.empty())
        throw InputError("Name the program too, as in \"program:python3 simulator.py\".");
    return words;
}

/// Names, or only how many there are.
std::string nameListOf(const std::string& given, const std::string& noun)
{
    const auto count = parseInteger(given);
    std::vector<std::string> names;
    for (i64 index = 1; index <= std::min<i64>(count.value_or(0), TaskFacts::mostValues + 1); ++index)
        names.push_back(fmt::format("{} {}", noun, index));
    return count ? joined(names, ",") : given;
}

}

SimulatorAnswer::SimulatorAnswer(std::string command, std::string_view line, std::string word)
    : m_command(std::move(command)), m_word(std::move(word)), m_rest(split(line.substr(tag.size()), ' '))
{
    std::erase(m_rest, "");
    if (m_rest.empty() || m_rest.front() != m_word)
        blameProgram(m_command, fmt::format("answered {}, where {}{} was due.", inQuotes(line), tag, m_word));
    m_rest.erase(m_rest.begin());
}

SimulatorAnswer::Greeting SimulatorAnswer::greeting(const std::string& name) const
{
    Settings given;
    for (const std::string& word : m_rest) {
        const std::size_t equals = word.find('=');
        if (equals == std::string::npos)
            blameProgram(m_command, "must greet with KEY=VALUE words, not " + inQuotes(word) + ".");
        given[word.substr(0, equals)] = word.substr(equals + 1);
    }
    for (const char* key : {"inputs", "outputs", "steps"}) {
        if (!given.contains(key))
            blameProgram(m_command, fmt::format("must greet with {}=…", key));
    }
    TaskFacts facts;
    std::string inputs, outputs, algorithm;
    float frameRate = 0;
    try {
        Declarations declare(given);
        declare.text("inputs", inputs, {});
        declare.text("outputs", outputs, {});
        declare.text("algorithm", algorithm, {});
        declare.integer("steps", facts.steps, 1, TaskFacts::mostSteps, {});
        declare.integer("episodes", facts.episodes, 1, 10'000, {});
        declare.integer("test_episodes", facts.testEpisodes, 1, 100'000, {});
        declare.real("solved", facts.solved = 0, -1e30, 1e30, {});
        declare.real("frame_rate", frameRate, 0, 10'000, {});
        facts.solved = given.contains("solved") ? facts.solved : NAN;
        for (const auto& setting : given)
            findParameter(declare.parameters(), setting.first);
    } catch (const InputError& error) {
        blameProgram(m_command, std::string("greeted wrongly. ") + error.what());
    }
    inputs = nameListOf(inputs, "input");
    outputs = nameListOf(outputs, "output");
    facts.inputs = inputs.c_str();
    facts.outputs = outputs.c_str();
    facts.algorithm = algorithm.c_str();
    facts.settings = algorithm == "cmaes" ? "" : "population=100"; // Every step is a round trip.
    return {outlinedTask(name, m_command, facts, frameRate), facts.steps};
}

std::vector<float> SimulatorAnswer::numbers(i64 count) const
{
    std::vector<float> values;
    for (const std::string& text : m_rest) {
        double value = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        if (error != std::errc() || end != text.data() + text.size())
            blameProgram(m_command,
                         fmt::format("answered a {} with {}, which is not a number.", m_word, inQuotes(text)));
        values.push_back(float(value));
    }
    if (i64(values.size()) != count)
        blameProgram(m_command, fmt::format("answered a {} with {} numbers, where {} were due: {}the inputs.", m_word,
                                            values.size(), count, m_word == "step" ? "the reward, done, and " : ""));
    return values;
}

std::vector<u8> SimulatorAnswer::picture() const
{
    const std::string bytes = m_rest.size() == 1 ? fromBase64(m_rest.front()) : "";
    if (!m_rest.empty() && !bytes.starts_with("\x89PNG"))
        blameProgram(m_command, "must answer a frame with a PNG in Base64, as one word of under 1 MiB.");
    return {bytes.begin(), bytes.end()};
}

Simulator::Simulator(const Program& program)
    : m_program(program), m_process(wordsOfCommand(program.command), program.folder)
{
}

OutlinedTask Simulator::greet(const std::string& name)
{
    std::optional<Activity> activity;
    std::optional<SimulatorAnswer> line;
    while (!(line = listen())) {
        throwIfCancelled();
        if (m_secondsWaited > 2 && !activity)
            activity.emplace("Waiting for the program to greet");
    }
    const auto [task, steps] = line->greeting(name);
    m_steps = steps;
    return task;
}

void Simulator::reset(u32 seed)
{
    m_process.send(fmt::format("reset {}\n", seed));
    m_due = "reset";
}

void Simulator::step(Span<float> outputs)
{
    m_process.send(fmt::format("step {}\n", fmt::join(outputs, " ")));
    m_due = "step";
}

std::optional<Step> Simulator::answer(Span<float> inputs)
{
    const bool isStep = m_due == "step";
    const std::optional<SimulatorAnswer> line = listen();
    if (!line)
        return std::nullopt;
    const std::vector<float> values = line->numbers((isStep ? 2 : 0) + inputs.size);
    if (isStep && values[1] != 0 && values[1] != 1)
        blameProgram(m_program.command, "must answer a step with the reward, 0 or 1 for done, and then the inputs.");
    std::copy(values.end() - inputs.size, values.end(), inputs.begin());
    return isStep ? Step{values[0], values[1] != 0} : Step();
}

std::vector<u8> Simulator::picture()
{
    m_process.send("frame\n");
    m_due = "frame";
    std::optional<SimulatorAnswer> line;
    while (!(line = listen()))
        throwIfCancelled();
    return line->picture();
}

std::optional<SimulatorAnswer> Simulator::listen()
{
    constexpr double moment = 0.02;
    const Stopwatch waited;
    while (const std::optional<std::string> line =
               waited.seconds() < moment ? m_process.readLine(moment) : std::nullopt) {
        // What was printed without a line's end may stand before the tag.
        const std::size_t tag = line->find(SimulatorAnswer::tag);
        if (tag != 0)
            m_process.passOn(line->substr(0, tag));
        if (tag == std::string::npos)
            continue;
        m_secondsWaited = 0;
        return SimulatorAnswer(m_program.command, std::string_view(*line).substr(tag), std::exchange(m_due, {}));
    }
    if (m_process.hasEnded())
        blameProgram(m_program.command, m_process.ending());
    m_secondsWaited += waited.seconds();
    if (m_secondsWaited >= m_program.timeout)
        blameProgram(m_program.command,
                     fmt::format("gave no line “{}{} …” within {} s. Flush its output, or raise timeout.",
                                 SimulatorAnswer::tag, m_due, m_program.timeout));
    return std::nullopt;
}

}
