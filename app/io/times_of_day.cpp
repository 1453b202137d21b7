#include "app/io/times_of_day.h"

#include "app/io/pattern.h"
#include "gpu/core/text.h"

#include <map>

namespace evoscope {
namespace {

struct ClockTime {
    double minutes = 0;
    bool saysHalfOfDay = false;
    bool mayMeanAfternoon = false;
};

double digitsOf(std::string_view digits)
{
    return parseReal(replaced(std::string(digits), ",", ".")).value_or(0);
}

std::optional<ClockTime> parseClockTime(std::string_view text)
{
    // 0.25 is how a spreadsheet shows six o'clock once it has lost its format, and 540 may count minutes.
    static const Pattern clock(
        R"(^(?!0[.,])(?|(\d\d?)(?:(?:[:.,]| ?h ?)([0-5]\d)(?::([0-5]\d)(?:\.0+)?)?)?|([012]\d)([0-5]\d)|(\d)([0-5]\d)(?= ?[ap])))"
        R"( ?(?:([ap])(?:\.? ?m\.?)?|h|hrs|uhr|o'clock)?$)");
    if (text == "noon" || text == "midday" || text == "midnight")
        return ClockTime{text == "midnight" ? 24 * 60.0 : 12 * 60.0, true};
    const auto match = clock.find(text);
    if (!match)
        return std::nullopt;
    double hours = digitsOf((*match)[1]);
    const std::string_view half = (*match)[4];
    if (hours > (half.empty() ? 47 : 12))
        return std::nullopt;
    if (!half.empty())
        hours = (hours == 12 ? 0 : hours) + (half == "p" ? 12 : 0);
    return ClockTime{60 * hours + digitsOf((*match)[2]) + digitsOf((*match)[3]) / 60, !half.empty(),
                     half.empty() && (*match)[1].size() == 1 && hours >= 1 && hours <= 6};
}

std::string plainWords(std::string_view text)
{
    static const Pattern spaces(R"((?:\s|\xc2\xa0|\xe2\x80\xaf)+)");
    static const Pattern dashes(R"(\xe2\x80[\x90-\x95]|\xe2\x88\x92| (?:to|till|until|bis|and) )");
    return std::string(trimmed(dashes.replace(spaces.replace(lowercase(text.substr(0, 200)), " "), "-")));
}

}

std::optional<TypedTimes> parseTimes(std::string_view text)
{
    static const Pattern dated(R"(^(\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d\d(?:\d\d)?)(?:[ t]|, |$))");
    static const Pattern worded(R"(^(?:(after|from|ab|between)|(before|by|until|till|bis)) )");
    const std::string words = plainWords(text);
    std::string_view rest = words;
    TypedTimes times;
    if (const auto date = dated.find(rest)) {
        times.date = (*date)[1];
        rest.remove_prefix((*date)[0].size());
    }
    const auto word = worded.find(rest);
    rest.remove_prefix(word ? (*word)[0].size() : 0);

    const std::size_t dash = rest.find('-');
    const auto first = parseClockTime(trimmed(rest.substr(0, dash)));
    const auto second = dash == std::string_view::npos ? first : parseClockTime(trimmed(rest.substr(dash + 1)));
    if (!first || !second)
        return std::nullopt;
    times.from = first->minutes;
    times.to = second->minutes;
    if (!first->saysHalfOfDay && second->saysHalfOfDay && first->minutes + 12 * 60 < second->minutes)
        times.from = first->minutes + 12 * 60; // As in 2-4 pm.
    if (dash == std::string_view::npos && word)
        ((*word)[1].empty() ? times.from : times.to).reset();
    times.mayMeanAfternoon = second->mayMeanAfternoon;
    times.isSingle = dash == std::string_view::npos && !word;
    return times;
}

std::optional<double> minutesIn(std::string_view unit)
{
    static const std::map<std::string, double> units = [] {
        std::map<std::string, double> all;
        for (const auto& [minutes, words] : {std::pair(1 / 60.0, "s sec secs second seconds sek sekunden"),
                                             {1.0, "m min mins minute minutes minuten"},
                                             {60.0, "h hr hrs hour hours std stunden"}}) {
            for (const std::string& word : split(words, ' '))
                all[word] = minutes;
        }
        return all;
    }();
    const auto found = units.find(lowercase(unit));
    return found == units.end() ? std::nullopt : std::optional(found->second);
}

std::optional<double> parseDuration(std::string_view text)
{
    static const Pattern clock(R"(^(\d{1,3})(?::| ?h ?)([0-5]\d)(?::([0-5]\d)| ?m(?:in)?)?$)");
    static const Pattern amount(R"(^(\d{1,6}(?:[.,]\d\d?)?) ?([a-z]+)\.?$)");
    const std::string words = plainWords(text);
    if (const auto match = clock.find(words))
        return 60 * digitsOf((*match)[1]) + digitsOf((*match)[2]) + digitsOf((*match)[3]) / 60;
    const auto match = amount.find(words);
    const auto unit = match ? minutesIn((*match)[2]) : std::nullopt;
    return match && unit ? std::optional(digitsOf((*match)[1]) * *unit) : std::nullopt;
}

}
