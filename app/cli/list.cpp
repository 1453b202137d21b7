#include "app/cli/options.h"
#include "app/families/inputs.h"
#include "app/io/json.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

Json describe(const Parameter& parameter)
{
    constexpr std::array types{"flag", "integer", "real", "choice", "text"};
    Json json{{"key", parameter.key},   {"type", types[int(parameter.type)]}, {"default", parameter.initial},
              {"live", parameter.live}, {"group", parameter.group},           {"help", parameter.help}};
    if (parameter.type == Parameter::Type::Integer || parameter.type == Parameter::Type::Real)
        json.update({{"low", numberOf(parameter.low)}, {"high", numberOf(parameter.high)}});
    if (parameter.type == Parameter::Type::Choice)
        json["choices"] = parameter.choices;
    return json;
}

class ListCommand final : public Command {
public:
    ListCommand() : Command("list", "Show the problems and algorithms, or the parameters of one") {}

    void declare(Arguments& arguments) override
    {
        arguments.positional("NAME", m_name, "An algorithm, a built-in problem or a problem's file", false);
        arguments.option("--algorithm", "NAME", m_algorithm, "For a problem: the algorithm whose parameters are shown");
        m_settings.declare(arguments);
        m_trust.declare(arguments);
    }

    int execute() override
    {
        m_name.empty() ? listAll() : listParameters();
        return exit_status::done;
    }

private:
    void listAll() const
    {
        Json json;
        for (const BuiltInProblem& problem : builtInProblems())
            json["problems"].push_back({{"name", problem.name}, {"summary", problem.summary}});
        for (const FamilyIo& io : families()) {
            for (const Algorithm& algorithm : io.family->algorithms)
                json["algorithms"].push_back(
                    {{"name", algorithm.name}, {"summary", algorithm.summary}, {"family", io.family->name}});
        }
        if (wantsJson) {
            fmt::print("{}\n", toText(json));
            return;
        }
        for (const auto& [heading, entries] : json.items()) {
            fmt::print("{}:\n", heading);
            for (const Json& entry : entries)
                fmt::print("  {:<25} {}\n", entry["name"].get<std::string>(), entry["summary"].get<std::string>());
        }
    }

    /// Defaults depend on the problem, so an algorithm is shown with a typical one.
    Setup example() const
    {
        for (const FamilyIo& io : families()) {
            const auto found = std::ranges::find(io.family->algorithms, m_name, &Algorithm::name);
            if (found != io.family->algorithms.end())
                return makePlan({.input = typicalProblemFor(io, *found), .algorithm = m_name}).setup;
        }
        std::string input = m_name;
        for (const BuiltInProblem& problem : builtInProblems()) {
            if (problem.name.ends_with(":N") && (problem.name == m_name || problem.name == m_name + ":N"))
                input = replaced(problem.name, ":N", ":100");
        }
        return makePlan({.input = input,
                         .algorithm = m_algorithm,
                         .settings = m_settings.settings(),
                         .trust = m_trust.trust()})
            .setup;
    }

    void listParameters() const
    {
        const Setup setup = example();
        if (wantsJson) {
            Json json{{"name", m_name}, {"problem", setup.problem.name}, {"algorithm", setup.spec.algorithm}};
            for (const Parameter& parameter : setup.parameters)
                json["parameters"].push_back(describe(parameter));
            fmt::print("{}\n", toText(json));
            return;
        }
        fmt::print("{} on {}\n", setup.spec.algorithm, setup.problem.name);
        std::string group;
        for (const Parameter& parameter : setup.parameters) {
            if (std::exchange(group, parameter.group) != parameter.group)
                fmt::print("\n{}\n", group);
            fmt::print("  {:<32} {}{}\n      {}\n", parameter.key + "=" + parameter.initial, parameter.accepted(),
                       parameter.live ? "; may change during a run" : "", parameter.help);
            if (!parameter.detected.empty())
                fmt::print("      Detected: {}\n", parameter.detected);
        }
    }

    std::string m_name, m_algorithm;
    SettingOptions m_settings;
    TrustOption m_trust;
};

}

std::unique_ptr<Command> listCommand()
{
    return std::make_unique<ListCommand>();
}

}
