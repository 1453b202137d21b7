#pragma once

#include <optional>
#include <string>

// Times and durations as people type them, in minutes.
namespace evoscope {

struct TypedTimes {
    std::optional<double> from; ///< Both are set for a single time.
    std::optional<double> to;
    bool isSingle = false;
    bool mayMeanAfternoon = false; ///< As "1-3" and "by 5" may, unlike "01:00-03:00".
    std::string date;              ///< As it was written, if there was one.
};

/// A time such as 9:30, 9.30, 0930 or 2 pm; a span such as 08:00-12:00; or one end, as in "by 12". Empty for what could
/// mean two things, such as 9.5.
std::optional<TypedTimes> parseTimes(std::string_view text);

/// The minutes in a unit such as "s", "min" or "hours".
std::optional<double> minutesIn(std::string_view unit);

/// Such as 0:10, 10 min, 1.5 h or 1h30. Empty for a bare number.
std::optional<double> parseDuration(std::string_view text);

}
