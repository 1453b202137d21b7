#pragma once

// What users write to start a program, and what such a program prints.

#include "app/io/files.h"
#include "gpu/core/parameters.h"

#include <optional>

namespace evoscope {

/// Double quotes hold spaces together, and three of them stand for one.
std::vector<std::string> splitCommand(std::string_view command);

/// With each {NAME} replaced by its value.
std::vector<std::string> withValues(std::vector<std::string> words, const Settings& values);

/// A whole number without a fraction or an exponent, and any other at full precision.
std::string argumentOf(double value);

/// The last number in what a program printed: NaN for "nan" and for 0,25, and empty if there is none.
std::optional<double> lastNumberIn(std::string_view line);

struct PrintedNumber {
    double value = NAN;
    std::string error; ///< Empty unless the program has failed.
};

/// Runs a program to its end, for the last number on its standard output. Throws Cancelled if it is.
PrintedNumber runForNumber(const std::vector<std::string>& command, const Path& folder, double timeout,
                           const std::function<bool()>& isCancelled);

}
