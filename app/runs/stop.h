#pragma once

#include "app/runs/manifest.h"
#include "gpu/core/progress.h"

#include <optional>
#include <string>

namespace evoscope {

/// When a run ends. The first rule that is met wins. All but the target are budgets.
struct StopRules {
    std::optional<i64> generations; ///< A total.
    std::optional<double> seconds;  ///< From the moment at which the rules were given.
    Target target;
    bool endsOnConvergence = true;  ///< Otherwise a converged population restarts, and keeps its champion.
    std::optional<i64> evaluations; ///< Totals. The generation that reaches one is the last.
    std::optional<i64> episodes;
    std::optional<i64> steps;

    /// Such as "generations=100 target=none".
    std::string text() const;

    /// The name of the first budget that the run has used up; empty if there is none.
    std::string spentBudget(const Manifest& manifest) const;
};

/// Whether `key` names a rule in a settings file.
bool isStopKey(std::string_view key);

StopRules parseStopRules(const Settings& stop);

/// The latest rules of a stored run, and those of them that it has not met yet.
Settings storedRules(const Manifest& manifest);
Settings unmetRules(const Manifest& manifest);

/// Why a run is not going on. Scripts and run files rely on these words.
namespace stopped {
inline constexpr const char* target = "target";
inline constexpr const char* generations = "generations";
inline constexpr const char* evaluations = "evaluations";
inline constexpr const char* episodes = "episodes";
inline constexpr const char* steps = "steps";
inline constexpr const char* seconds = "seconds";
inline constexpr const char* converged = "converged";
inline constexpr const char* interrupted = "interrupted";
}

}
