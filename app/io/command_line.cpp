#include "app/io/command_line.h"

#include "app/io/child_process.h"
#include "app/io/pattern.h"
#include "gpu/core/activity.h"
#include "gpu/core/stopwatch.h"
#include "gpu/core/text.h"

#include <fmt/format.h>

namespace evoscope {

std::vector<std::string> splitCommand(std::string_view command)
{
    static const Pattern pieces(R"(("+)|(\s+)|[^"\s]+)");
    std::vector<std::string> words(1);
    bool isQuoted = false;
    pieces.forEach(command, [&](const Pattern::Match& piece) {
        const std::size_t quotes = piece[1].size();
        isQuoted ^= quotes % 3 == 1;
        if (!piece[2].empty() && !isQuoted)
            words.emplace_back();
        else
            words.back() += quotes > 0 ? piece[1].substr(0, quotes / 3) : piece[0];
    });
    std::erase(words, "");
    return words;
}

std::vector<std::string> withValues(std::vector<std::string> words, const Settings& values)
{
    for (const auto& [name, value] : values) {
        for (std::string& word : words)
            word = replaced(std::move(word), "{" + name + "}", value);
    }
    return words;
}

std::string argumentOf(double value)
{
    return value == std::trunc(value) && std::abs(value) <= 1e15 ? std::to_string(i64(value)) : toText(value);
}

std::optional<double> lastNumberIn(std::string_view line)
{
    static const Pattern colours("\x1b\\[[0-9;]*[A-Za-z]");
    // Digits within a word, as in float64 or run2, are no number; a unit may follow one. Commas stay within a number
    // where they may be decimal or mark thousands, and so make it unreadable.
    static const Pattern numbers(
        R"((?<![\w.])[-+]?(?:(?<!,)(?:\d+,\d+|\d{1,3}(?:,\d{3})+(?:\.\d+)?)(?:e[-+]?\d+)?(?![\d.,]*\d))"
        R"(|(?:\d+\.?\d*|\.\d+)(?:[ed][-+]?\d+)?|(?:nan|inf|infinity)\b))");
    std::optional<double> last;
    numbers.forEach(lowercase(replaced(colours.replace(line, ""), "−", "-")), [&](const Pattern::Match& number) {
        last = parseReal(replaced(std::string(number[0]), "d", "e")).value_or(NAN);
    });
    return last;
}

PrintedNumber runForNumber(const std::vector<std::string>& command, const Path& folder, double timeout,
                           const std::function<bool()>& isCancelled)
{
    const Stopwatch stopwatch;
    ChildProcess program(command, folder);
    program.closeInput();
    std::optional<double> last;
    while (!program.hasEnded()) {
        if (isCancelled())
            throw Cancelled();
        if (stopwatch.seconds() > timeout)
            return {.error = fmt::format("It took more than {} s.", timeout)};
        if (const auto number = lastNumberIn(program.readLine(0.05).value_or("")))
            last = number;
    }
    if (!program.hasSucceeded())
        return {.error = "It " + program.ending()};
    if (!last)
        return {.error = "It printed no number."};
    if (!std::isfinite(*last))
        return {.error = "Its result is not finite, or has a comma that may be decimal."};
    return {*last};
}

}
