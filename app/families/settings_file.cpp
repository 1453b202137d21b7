#include "app/families/settings_file.h"

#include "app/families/inputs.h"
#include "app/runs/stop.h"
#include "gpu/core/text.h"

#include <fmt/format.h>
#include <sstream>
#include <toml++/toml.h>

namespace evoscope {
namespace {

class TomlReader {
public:
    explicit TomlReader(std::string name) : m_name(std::move(name)) {}

    SettingsFile read(const toml::table& root)
    {
        for (const auto& [key, node] : root) {
            if (key == "input")
                m_file.input = textOf(node);
            else if (key == "algorithm")
                m_file.algorithm = textOf(node);
            else if (isStopKey(key.str()))
                add(m_file.stop, key, node);
            else if (key == "settings" && node.is_table())
                addAll(m_file.settings, *node.as_table());
            else if (key == "changes" && node.is_array_of_tables())
                addChanges(*node.as_array());
            else
                add(m_file.settings, key, node);
        }
        return m_file;
    }

private:
    [[noreturn]] void fail(const toml::node& node, const std::string& cause) const
    {
        throw InputError(m_name, node.source().begin.line, cause);
    }

    std::string textOf(const toml::node& node) const
    {
        if (const auto* list = node.as_array()) {
            std::vector<std::string> parts;
            for (const toml::node& element : *list)
                parts.push_back(textOf(element));
            return joined(parts, ",");
        }
        if (node.is_string())
            return node.as_string()->get();
        if (node.is_boolean())
            return fmt::to_string(node.as_boolean()->get());
        if (node.is_integer())
            return fmt::to_string(node.as_integer()->get());
        if (!node.is_floating_point())
            fail(node, "expected key = value; the only tables are [settings] and [[changes]].");
        return toText(node.as_floating_point()->get());
    }

    void add(Settings& settings, const toml::key& key, const toml::node& node)
    {
        if (!settings.emplace(key.str(), textOf(node)).second)
            fail(node, inQuotes(key.str()) + " is set twice.");
        m_file.places.emplace(key.str(), fmt::format("{}:{}", m_name, node.source().begin.line));
    }

    void addAll(Settings& settings, const toml::table& table)
    {
        for (const auto& [key, node] : table)
            add(settings, key, node);
    }

    void addChanges(const toml::array& changes)
    {
        for (const toml::node& node : changes) {
            Settings change;
            addAll(change, *node.as_table());
            const i64 generation = parseInteger(change["after_generation"]).value_or(-1);
            if (generation < 0)
                fail(node, "each change needs an after_generation of 0 or more.");
            change.erase("after_generation");
            m_file.changes[generation] = overridden(m_file.changes[generation], change);
        }
    }

    std::string m_name;
    SettingsFile m_file;
};

/// toml++ recurses once for each part of a dotted key, without a limit. A number holds one dot, so that one is free.
void requireFewDots(const std::string& name, std::string_view text)
{
    constexpr int mostDots = 5000;
    int dots = 0;
    bool isFirstOfLine = true;
    for (const char letter : text) {
        isFirstOfLine |= letter == '\n';
        dots += letter == '.' && !std::exchange(isFirstOfLine, false);
    }
    if (dots > mostDots)
        throw InputError(name, 0, "this holds far too many dots to be a settings file.");
}

std::string tomlString(const std::string& text)
{
    std::ostringstream stream;
    stream << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
    return stream.str();
}

std::string lineOf(const Parameter& parameter, const std::string& value)
{
    const bool isText = parameter.type == Parameter::Type::Text || parameter.type == Parameter::Type::Choice;
    return parameter.key + " = " + (isText ? tomlString(value) : value) + "\n";
}

}

SettingsFile readToml(const std::string& name, std::string_view text)
try {
    requireSize(name, "a settings file", text.size(), 32 << 20); // warm_start may hold a whole network.
    requireFewDots(name, text);
    return TomlReader(name).read(toml::parse(text));
} catch (const toml::parse_error& error) {
    throw InputError(name, error.source().begin.line, std::string(error.description()) + ".");
}

std::string tomlKey(const std::string& name)
{
    const auto isBare = [](char letter) { return std::isalnum(u8(letter)) != 0 || letter == '_' || letter == '-'; };
    return std::ranges::all_of(name, isBare) ? name : tomlString(name);
}

std::string nameToFind(const Input& input, const Path& copy)
{
    try {
        // A program would start in another folder, and a pipe would be waited for.
        std::error_code ignored;
        if (!input.isProgram() && !is_other(Path(input.name), ignored) && readInput(input.name) == input)
            return input.name;
    } catch (const InputError&) { // NOLINT(bugprone-empty-catch): it is gone.
    }
    return copy.empty() ? input.name : absolute(copy).string();
}

std::string writeToml(const Setup& setup, const std::string& input, const Settings& stop)
{
    std::string text = fmt::format("input = {}\nalgorithm = {}\n", tomlString(input), tomlString(setup.spec.algorithm));
    for (const auto& [key, value] : stop)
        text += key + " = " + (parseReal(value) ? toText(*parseReal(value)) : tomlString(value)) + "\n";
    std::string group;
    for (const Parameter& parameter : setup.parameters) {
        if (std::exchange(group, parameter.group) != parameter.group)
            text += "\n# " + group + "\n";
        text += lineOf(parameter, setup.spec.settings.at(parameter.key));
    }
    for (const auto& [generation, change] : setup.spec.changes) {
        text += fmt::format("\n[[changes]]\nafter_generation = {}\n", generation);
        for (const auto& [key, value] : change)
            text += lineOf(findParameter(setup.parameters, key), value);
    }
    return text;
}

}
