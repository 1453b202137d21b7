#pragma once

#include "gpu/core/portable.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Text helpers that ignore the locale: settings and files always use a decimal point.
namespace evoscope {

std::string_view trimmed(std::string_view text);
std::string lowercase(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string joined(const std::vector<std::string>& parts, std::string_view separator = ", ");

/// In quotes, shortened and without control characters: fit for a message, whatever a file held.
std::string inQuotes(std::string_view text);

/// Of UTF-8 text.
std::size_t characterCount(std::string_view text);

/// At most `most` characters, with an ellipsis in the middle.
std::string abbreviated(std::string_view text, std::size_t most);

/// With every `from` replaced.
std::string replaced(std::string text, std::string_view from, std::string_view to);

/// The finite number that is the whole of `text`.
std::optional<double> parseReal(std::string_view text);
std::optional<i64> parseInteger(std::string_view text);

/// The shortest text that reads back as the same number.
std::string toText(double number);

/// The double with the same shortest text, so that 0.3f is not written as 0.30000001192092896.
double asWritten(float number);
std::string bytesToText(double bytes);

/// " Did you mean 'x'?" for the candidate nearest to `word`; empty if none is near.
std::string suggestion(std::string_view word, const std::vector<std::string>& candidates);

}
