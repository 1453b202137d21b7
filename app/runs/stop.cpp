#include "app/runs/stop.h"

#include "gpu/core/text.h"

#include <algorithm>

namespace evoscope {
namespace {

struct CountedBudget {
    std::string_view key;
    const char* reason;
    std::optional<i64> StopRules::* limit;
    double (*used)(const Manifest&);
};

constexpr std::array<CountedBudget, 4> countedBudgets{
    {{"generations", stopped::generations, &StopRules::generations,
      [](const Manifest& run) { return double(run.generations); }},
     {"evaluations", stopped::evaluations, &StopRules::evaluations,
      [](const Manifest& run) { return double(run.evaluations); }},
     {"total_episodes", stopped::episodes, &StopRules::episodes, [](const Manifest& run) { return run.episodes; }},
     {"total_steps", stopped::steps, &StopRules::steps, [](const Manifest& run) { return run.steps; }}}};

Target parseTarget(const std::string& text)
{
    if (const auto score = parseReal(text))
        return {Target::Kind::Score, *score};
    if (lowercase(text) != "none")
        throw SettingError("target", "target must be a number or none, not " + inQuotes(text) + ".");
    return {Target::Kind::None};
}

}

std::string StopRules::text() const
{
    std::vector<std::string> parts;
    for (const CountedBudget& budget : countedBudgets) {
        if (const std::optional<i64> limit = this->*budget.limit)
            parts.push_back(std::string(budget.key) + "=" + std::to_string(*limit));
    }
    if (seconds)
        parts.push_back("seconds=" + toText(*seconds));
    if (target.kind != Target::Kind::Solved)
        parts.push_back("target=" + (target.kind == Target::Kind::Score ? toText(target.score) : "none"));
    return joined(parts, " ");
}

std::string StopRules::spentBudget(const Manifest& manifest) const
{
    for (const CountedBudget& budget : countedBudgets) {
        if (const std::optional<i64> limit = this->*budget.limit; limit && budget.used(manifest) >= double(*limit))
            return budget.reason;
    }
    return seconds && manifest.seconds - manifest.rulesFrom >= *seconds ? stopped::seconds : "";
}

bool isStopKey(std::string_view key)
{
    return key == "seconds" || key == "target" || std::ranges::count(countedBudgets, key, &CountedBudget::key) > 0;
}

StopRules parseStopRules(const Settings& stop)
{
    StopRules rules;
    for (const auto& [key, text] : stop) {
        const auto* counted = std::ranges::find(countedBudgets, key, &CountedBudget::key);
        if (counted != countedBudgets.end())
            rules.*counted->limit = std::stol(
                Parameter{.key = key, .type = Parameter::Type::Integer, .low = 1, .high = 1e15}.canonical(text));
        else if (key == "seconds")
            rules.seconds =
                parseReal(Parameter{.key = key, .type = Parameter::Type::Real, .low = 0, .high = 1e9}.canonical(text));
        else
            rules.target = parseTarget(text);
        rules.endsOnConvergence &= key == "target" && rules.target.kind == Target::Kind::None;
    }
    return rules;
}

Settings storedRules(const Manifest& manifest)
{
    Settings rules;
    for (const std::string& word : split(manifest.rules, ' ')) {
        const std::vector<std::string> sides = split(word, '=');
        if (sides.size() == 2 && isStopKey(sides[0]))
            rules[sides[0]] = sides[1];
    }
    return rules;
}

Settings unmetRules(const Manifest& manifest)
{
    Settings unmet = storedRules(manifest);
    std::erase_if(unmet, [&](const auto& stored) {
        const StopRules rule = parseStopRules({stored});
        return !rule.spentBudget(manifest).empty() ||
               rule.target.isReached({.best = manifest.best}, manifest.maximizes);
    });
    return unmet;
}

}
