#pragma once

#include "gpu/core/portable.h"

#include <map>
#include <string>
#include <vector>

namespace evoscope {

/// Values by key, as text. After resolve() every value is valid and has one spelling.
using Settings = std::map<std::string, std::string>;

/// New values, by the last generation that ran without them.
using SettingChanges = std::map<i64, Settings>;

inline Settings overridden(Settings settings, Settings overrides)
{
    overrides.merge(settings);
    return overrides;
}

struct Parameter {
    enum class Type { Flag, Integer, Real, Choice, Text };

    std::string key;
    std::string group;
    std::string help;
    Type type = Type::Text;
    std::string initial;
    double low = 0;
    double high = 0;
    std::vector<std::string> choices; ///< For a text, they are only suggestions.
    bool live = false;                ///< Whether it may change during a run.
    std::string detected;             ///< What a reader has found for a setting that was left to it.

    /// For example "a whole number from 2 to 100".
    std::string accepted() const;

    /// The one spelling of `text`. Throws an InputError if it is not accepted.
    std::string canonical(const std::string& text) const;
};

using Parameters = std::vector<Parameter>;

/// Throws an InputError that suggests the nearest key.
const Parameter& findParameter(const Parameters& parameters, const std::string& key);

/// Every parameter's value: the one given, checked, or else its default.
Settings resolve(const Parameters& parameters, const Settings& given);

enum class Change : bool { NeedsRestart, Live };

/// An options struct declares each of its members here, once, in a function `declare(Declarations&)`. The member's
/// value is the default. The same call describes the parameter and reads it from the settings.
class Declarations {
public:
    explicit Declarations(Settings settings = {}) : m_settings(std::move(settings)) {}

    /// Applies to the declarations that follow.
    void group(const std::string& name, Change change);

    void flag(const std::string& key, bool& value, const std::string& help);
    void integer(const std::string& key, int& value, int low, int high, const std::string& help);
    void integer(const std::string& key, i64& value, i64 low, i64 high, const std::string& help);
    void real(const std::string& key, float& value, double low, double high, const std::string& help);
    void text(const std::string& key, std::string& value, const std::string& help);

    /// `names` are in the order of the enumerators.
    template <class Enum>
    void choice(const std::string& key, Enum& value, const std::vector<std::string>& names, const std::string& help)
    {
        value = Enum(choose(key, int(value), names, help));
    }

    /// For a parameter that has been declared.
    void noteDetected(const std::string& key, const std::string& value);

    void suggest(const std::string& key, std::vector<std::string> values);

    const Parameters& parameters() const { return m_parameters; }

private:
    int choose(const std::string& key, int value, const std::vector<std::string>& names, const std::string& help);
    std::string add(Parameter parameter);

    Settings m_settings;
    Parameters m_parameters;
    std::string m_group;
    Change m_change = Change::NeedsRestart;
};

template <class Options>
Parameters parametersOf(Options defaults)
{
    Declarations declarations;
    defaults.declare(declarations);
    return declarations.parameters();
}

template <class Options>
Options optionsFrom(const Settings& settings, Options options = {})
{
    Declarations declarations(settings);
    options.declare(declarations);
    return options;
}

/// `options`, with only those of `settings` that may change during a run.
template <class Options>
Options withLiveSettings(const Options& options, Settings settings)
{
    for (const Parameter& parameter : parametersOf(options)) {
        if (!parameter.live)
            settings.erase(parameter.key);
    }
    return optionsFrom(settings, options);
}

}
