#pragma once

#include "gpu/core/progress.h"

#include <optional>
#include <string>

namespace evoscope {

/// When a run ends. The first rule that is met wins.
struct StopRules {
    std::optional<i64> generations; ///< A total.
    std::optional<double> seconds;  ///< From this start or resumption.
    Target target;
    bool endsOnConvergence = true;  ///< Otherwise a converged population restarts, and keeps its champion.
    std::optional<i64> evaluations; ///< A total. The generation that reaches it is the last.
};

/// Why a run is not going on. Scripts and run files rely on these words.
namespace stopped {
inline constexpr const char* target = "target";
inline constexpr const char* generations = "generations";
inline constexpr const char* evaluations = "evaluations";
inline constexpr const char* seconds = "seconds";
inline constexpr const char* converged = "converged";
inline constexpr const char* interrupted = "interrupted";
}

}
