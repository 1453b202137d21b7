#pragma once

#include "gpu/core/progress.h"
#include "gpu/core/text.h"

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

    /// Such as "generations=100 target=none".
    std::string text() const
    {
        std::vector<std::string> parts;
        if (generations)
            parts.push_back("generations=" + std::to_string(*generations));
        if (evaluations)
            parts.push_back("evaluations=" + std::to_string(*evaluations));
        if (seconds)
            parts.push_back("seconds=" + toText(*seconds));
        if (target.kind != Target::Kind::Solved)
            parts.push_back("target=" + (target.kind == Target::Kind::Score ? toText(target.score) : "none"));
        return joined(parts, " ");
    }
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
