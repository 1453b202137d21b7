#include "gpu/core/parameters.h"

#include "gpu/core/errors.h"
#include "gpu/core/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace evoscope {
namespace {

std::optional<std::string> spelling(const Parameter& parameter, std::string_view text)
{
    const std::string word = lowercase(text);
    const auto inRange = [&](auto number) { return number && *number >= parameter.low && *number <= parameter.high; };
    switch (parameter.type) {
    case Parameter::Type::Flag:
        if (word == "true" || word == "on" || word == "yes" || word == "1")
            return "true";
        if (word == "false" || word == "off" || word == "no" || word == "0")
            return "false";
        break;
    case Parameter::Type::Integer:
        if (const auto number = parseInteger(text); number && inRange(number))
            return std::to_string(*number);
        break;
    case Parameter::Type::Real:
        if (const auto number = parseReal(text); number && inRange(number))
            return toText(*number);
        break;
    case Parameter::Type::Choice:
        if (std::ranges::count(parameter.choices, text) > 0) // A model's names may differ only in their case.
            return std::string(text);
        for (const std::string& choice : parameter.choices) {
            if (lowercase(choice) == word)
                return choice;
        }
        break;
    case Parameter::Type::Text:
        return std::string(text);
    }
    return std::nullopt;
}

}

std::string Parameter::accepted() const
{
    switch (type) {
    case Type::Flag:
        return "true or false";
    case Type::Integer:
        return fmt::format("a whole number from {:.0f} to {:.0f}", low, high);
    case Type::Real:
        return fmt::format("a number from {} to {}", low, high);
    case Type::Choice:
        return "one of " + joined(choices);
    case Type::Text:
        break;
    }
    return "text";
}

std::string Parameter::canonical(const std::string& text) const
{
    if (const auto value = spelling(*this, trimmed(text)))
        return *value;
    throw SettingError(key, fmt::format("{} must be {}, not {}.", key, accepted(), inQuotes(text)));
}

const Parameter& findParameter(const Parameters& parameters, const std::string& key)
{
    std::vector<std::string> keys;
    for (const Parameter& parameter : parameters) {
        if (parameter.key == key)
            return parameter;
        keys.push_back(parameter.key);
    }
    const std::string hint = suggestion(key, keys);
    throw SettingError(key, "There is no setting " + inQuotes(key) + "." +
                                (hint.empty() ? " The settings are " + joined(keys) + "." : hint));
}

Settings resolve(const Parameters& parameters, const Settings& given)
{
    Settings settings;
    for (const auto& [key, text] : given)
        settings[key] = findParameter(parameters, key).canonical(text);
    for (const Parameter& parameter : parameters)
        settings.emplace(parameter.key, parameter.initial);
    return settings;
}

void Declarations::group(const std::string& name, Change change)
{
    m_group = name;
    m_change = change;
}

void Declarations::flag(const std::string& key, bool& value, const std::string& help)
{
    value = add({.key = key, .help = help, .type = Parameter::Type::Flag, .initial = fmt::to_string(value)}) == "true";
}

void Declarations::integer(const std::string& key, int& value, int low, int high, const std::string& help)
{
    i64 wide = value;
    integer(key, wide, low, high, help);
    value = int(wide);
}

void Declarations::integer(const std::string& key, i64& value, i64 low, i64 high, const std::string& help)
{
    const std::string text =
        add({key, {}, help, Parameter::Type::Integer, std::to_string(value), double(low), double(high)});
    value = parseInteger(text).value_or(value);
}

void Declarations::real(const std::string& key, float& value, double low, double high, const std::string& help)
{
    const std::string text = add({key, {}, help, Parameter::Type::Real, fmt::to_string(value), low, high});
    value = float(parseReal(text).value_or(value));
}

void Declarations::text(const std::string& key, std::string& value, const std::string& help)
{
    value = add({.key = key, .help = help, .initial = value});
}

void Declarations::suggest(const std::string& key, std::vector<std::string> values)
{
    std::ranges::find(m_parameters, key, &Parameter::key)->choices = std::move(values);
}

void Declarations::noteDetected(const std::string& key, const std::string& value)
{
    std::ranges::find(m_parameters, key, &Parameter::key)->detected = value;
}

int Declarations::choose(const std::string& key, int value, const std::vector<std::string>& names,
                         const std::string& help)
{
    const std::string name =
        add({.key = key, .help = help, .type = Parameter::Type::Choice, .initial = names.at(value), .choices = names});
    return int(std::ranges::find(names, name) - names.begin());
}

std::string Declarations::add(Parameter parameter)
{
    parameter.group = m_group;
    parameter.live = m_change == Change::Live;
    const Parameter& added = m_parameters.emplace_back(std::move(parameter));
    const auto given = m_settings.find(added.key);
    return given == m_settings.end() ? added.initial : added.canonical(given->second);
}

}
