#pragma once

#include "gpu/core/portable.h"

#include <optional>
#include <string>
#include <string_view>

// Numbers as spreadsheets and people write them.
namespace evoscope {

enum class Decimal { Auto, Point, Comma };

/// Thousands may be grouped by the other mark, spaces or apostrophes, but only in threes.
std::optional<double> parseNumber(std::string_view cell, Decimal mark);

/// Degrees, perhaps with minutes and seconds, and with a sign or one of `hemispheres`: "NS" or "EW". An angle has no
/// thousands, so either mark is the decimal one.
std::optional<double> parseAngle(std::string_view cell, std::string_view hemispheres);

/// The number in a percentage or a sum of money; any other cell as it is.
std::string_view withoutUnit(std::string_view cell);

struct Amount {
    std::string number;
    std::string unit; ///< Empty for a negative sum.
};

/// A number with a unit, such as 12 kg, or a negative sum as accounts write it: (12.50), ($12.50) or -$12.50. Empty
/// for a plain number.
std::optional<Amount> parseAmount(std::string_view cell);

/// The number of a column or a stop, as 3, #3, "column 3" or "stop 3".
std::optional<i64> parseOrdinal(std::string_view text);

/// With either mark.
bool isNumber(std::string_view cell);

}
