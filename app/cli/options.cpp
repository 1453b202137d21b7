#include "app/cli/options.h"

#include "gpu/core/text.h"

namespace evoscope {

void SettingOptions::declare(Arguments& arguments)
{
    arguments.repeated("--set", "KEY=VALUE", assignments, "A setting; `evoscope list NAME` shows them");
}

Settings SettingOptions::settings() const
{
    Settings result;
    for (const std::string_view assignment : assignments) {
        const std::size_t equals = assignment.find('=');
        if (equals == std::string::npos)
            throw InputError("--set takes KEY=VALUE, not " + inQuotes(assignment) + ".");
        result[std::string(trimmed(assignment.substr(0, equals)))] = assignment.substr(equals + 1);
    }
    return result;
}

void DeviceOptions::declare(Arguments& arguments)
{
    arguments.option("--device", "NAME", name, "auto, cpu, cuda or cuda:N");
    arguments.option("--threads", "N", threads, "The most threads on the CPU; by default all");
}

DeviceRequest DeviceOptions::request() const
{
    return {name, threads.empty() ? 0 : int(wholeNumber("--threads", threads, 1, 4096))};
}

void ComputerOptions::declare(Arguments& arguments)
{
    arguments.option("--on", "HOST", host, "Evolve on that computer, through ssh");
    arguments.option("--via", "COMMAND", via, "The same through another command, such as srun, in place of ssh HOST");
}

void StopOptions::declare(Arguments& arguments)
{
    arguments.option("--generations", "N", generations, "Stop at this generation");
    arguments.option("--evaluations", "N", evaluations, "Stop with the generation that reaches this many");
    arguments.option("--total-episodes", "N", episodes, "The same for the episodes of training");
    arguments.option("--total-steps", "N", steps, "The same for their steps");
    arguments.option("--seconds", "S", seconds, "Stop after this much computing");
    arguments.option("--target", "X", target, "Stop at this score; none ignores a task's own mark");
}

Settings StopOptions::settings() const
{
    Settings result{{"generations", generations}, {"evaluations", evaluations}, {"total_episodes", episodes},
                    {"total_steps", steps},       {"seconds", seconds},         {"target", target}};
    std::erase_if(result, [](const auto& rule) { return rule.second.empty(); });
    return result;
}

void TrustOption::declare(Arguments& arguments)
{
    arguments.flag("--trust", isGiven, "Allow code that a run file or a settings file holds or names to run");
}

void RunOptions::declare(Arguments& arguments)
{
    arguments.option("--algorithm", "NAME", algorithm, "See `evoscope list`");
    arguments.option("--config", "FILE", config, "Settings from a file; --set wins over it");
    settings.declare(arguments);
    arguments.option("--seed", "N", seed, "The same as --set seed=N");
    device.declare(arguments);
    stop.declare(arguments);
    trust.declare(arguments);
}

Request RunOptions::request(const std::string& input, const Path& output) const
{
    Request request{input,           algorithm,        config, settings.settings(),
                    stop.settings(), device.request(), output, trust.trust()};
    if (!seed.empty())
        request.settings["seed"] = seed;
    return request;
}

void BestOption::declare(Arguments& arguments)
{
    arguments.repeated("--best", "FILE", paths, "Write the champion, in the format of the extension; may be repeated");
}

void PlacesOption::declare(Arguments& arguments)
{
    arguments.option("--jobs", "N", text,
                     "How many runs a process has under way; by default as many as suit its devices");
}

int PlacesOption::count() const
{
    return text.empty() ? 0 : int(wholeNumber("--jobs", text, 1, 1024));
}

void requireNewRunFile(const Path& output, bool mayReplace, const std::vector<std::string>& inputs)
{
    if (output.empty())
        return;
    for (const std::string& input : inputs)
        requireWritable(output, input);
    if (!isRunPath(output))
        throw InputError(output, 0, "its name must end in .evo. For the result alone, use --best.");
    if (!mayReplace && exists(output))
        throw InputError(output, 0,
                         "this file exists. Use `evoscope resume` to go on with it, or --force to replace it.");
}

i64 wholeNumber(const std::string& option, const std::string& text, double low, double high)
{
    return std::stol(
        Parameter{.key = option, .type = Parameter::Type::Integer, .low = low, .high = high}.canonical(text));
}

}
