#include "app/experiments/sweeps/fairness.h"

#include "app/runs/stop.h"

namespace evoscope {

std::string warningOfBudget(const std::string& budget, const std::set<std::string>& varied)
{
    const std::string start = "A budget of " + budget + " is unfair here, because it gives more ";
    if (varied.contains("episodes") && (budget == stopped::generations || budget == stopped::evaluations))
        return start + "training to runs with more episodes. A budget of episodes (--total-episodes) is fair.";
    if (varied.contains("population") && budget == stopped::generations)
        return start + "evaluations to larger populations. A budget of evaluations (--evaluations) is fair.";
    return {};
}

std::string warningOfRules(const Settings& stop, const std::set<std::string>& varied)
{
    for (const char* budget : {"total_steps", "total_episodes", stopped::evaluations, stopped::generations}) {
        if (stop.contains(budget))
            return warningOfBudget(budget, varied);
    }
    return {};
}

std::set<std::string> keysThatDiffer(const std::vector<Settings>& all)
{
    Settings first;
    std::set<std::string> keys;
    for (const Settings& settings : all) {
        for (const auto& [key, value] : settings) {
            if (first.try_emplace(key, value).first->second != value)
                keys.insert(key);
        }
    }
    return keys;
}

}
