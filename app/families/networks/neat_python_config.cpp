#include "app/families/networks/neat_python_config.h"

#include "gpu/core/text.h"
#include "gpu/networks/evaluator.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

/// Keys whose values mean the same here.
const std::map<std::string, std::string> sameMeaning{{"pop_size", "population"},
                                                     {"num_hidden", "initial_hidden"},
                                                     {"conn_add_prob", "add_connection_rate"},
                                                     {"conn_delete_prob", "delete_connection_rate"},
                                                     {"node_add_prob", "add_neuron_rate"},
                                                     {"node_delete_prob", "delete_neuron_rate"},
                                                     {"activation_mutate_rate", "activation_rate"},
                                                     {"compatibility_threshold", "threshold"},
                                                     {"compatibility_disjoint_coefficient", "disjoint_coefficient"},
                                                     {"compatibility_weight_coefficient", "weight_coefficient"},
                                                     {"max_stagnation", "stagnation"},
                                                     {"species_elitism", "protected_species"},
                                                     {"elitism", "elitism"},
                                                     {"survival_threshold", "survival"},
                                                     {"min_species_size", "min_species_size"}};

/// Keys that we honour only with these values.
const std::map<std::string, std::vector<std::string>> onlyValues{
    {"fitness_criterion", {"max"}},
    {"aggregation_default", {"sum"}},
    {"aggregation_options", {"sum"}},
    {"enabled_default", {"true", "1", "yes", "on"}},
    {"enabled_rate_to_true_add", {"0", "0.0"}},
    {"enabled_rate_to_false_add", {"0", "0.0"}},
    {"single_structural_mutation", {"false", "0", "no", "off"}},
    {"structural_mutation_surer", {"default", "false", "0", "no", "off"}}};

/// A file says which problem it is for, by its inputs and outputs.
std::vector<std::string> warnOfOtherShape(double inputs, double outputs, const Problem& problem)
{
    std::vector<std::string> warnings;
    const auto compare = [&](const char* key, double given, int own) {
        if (!std::isnan(given) && given != own)
            warnings.push_back(fmt::format("{} = {} is not honoured; {} has {}.", key, given, problem.name, own));
    };
    if (problem.is<Task>()) {
        compare("num_inputs", inputs, problem.as<Task>().inputCount());
        compare("num_outputs", outputs, problem.as<Task>().outputCount());
    }
    return warnings;
}

class NeatPythonReader {
public:
    NeatPythonReader(std::string name, std::string_view text) : m_name(std::move(name))
    {
        long number = 0;
        for (const std::string& whole : split(text, '\n')) {
            ++number;
            const std::string_view line = trimmed(std::string_view(whole).substr(0, whole.find_first_of("#;")));
            const std::size_t equals = line.find_first_of("=:");
            if (line.empty() || line.starts_with('['))
                continue;
            if (equals == std::string_view::npos)
                throw InputError(m_name, number, "expected key = value.");
            const std::string key = lowercase(trimmed(line.substr(0, equals)));
            if (!m_left.emplace(key, Line{lowercase(trimmed(line.substr(equals + 1))), number}).second)
                throw InputError(m_name, number, inQuotes(key) + " is set twice.");
        }
    }

    SettingsFile read()
    {
        m_file.algorithm = "neat";
        m_file.settings = {{"species", "0"},
                           {"normalise_distance", "true"},
                           {"joining", "nearest"},
                           {"crossover_rate", "1"},
                           {"protected_species", "0"},
                           {"elitism", "0"},
                           {"min_species_size", "1"},
                           {"stagnation", "15"},
                           {"survival", "0.2"},
                           {"species_fitness", "mean"},
                           {"patience", "1000000000"},
                           {"restart_after", "0"},
                           {"keep_disabled_rate", "0.75"}};
        for (const auto& [theirs, ours] : sameMeaning)
            copy(theirs, ours);
        copyUnlessNone("seed", "seed");
        if (!copyUnlessNone("target_num_species", "species")) {
            for (const char* key : {"threshold_adjust_rate", "threshold_min", "threshold_max"})
                take(key); // They steer the threshold, which is fixed.
        }
        for (const char* gene : {"weight", "bias", "response"})
            readNumber(gene);
        readStructure();
        readActivations();
        readStop();
        // neat-python saves these into every file, and only its continuous-time networks use them.
        std::erase_if(m_left, [](const auto& entry) { return entry.first.starts_with("time_constant_"); });
        for (const auto& [key, line] : m_left) {
            if (!onlyValues.contains(key) || std::ranges::count(onlyValues.at(key), line.value) == 0)
                warn(key, line,
                     onlyValues.contains(key) ? "Evoscope uses " + onlyValues.at(key).front()
                                              : "Evoscope has nothing like it");
        }
        return m_file;
    }

private:
    struct Line {
        std::string value;
        long number;
    };

    std::optional<Line> take(const std::string& key)
    {
        auto entry = m_left.extract(key);
        return entry ? std::optional(entry.mapped()) : std::nullopt;
    }

    double real(const std::string& key, const Line& line) const
    {
        const auto number = parseReal(line.value);
        if (!number)
            throw InputError(m_name, line.number, key + " must be a number, not " + inQuotes(line.value) + ".");
        return *number;
    }

    bool isTrue(const std::string& key, const Line& line) const
    {
        try {
            return Parameter{.key = key, .type = Parameter::Type::Flag}.canonical(line.value) == "true";
        } catch (const InputError& error) {
            throw InputError(m_name, line.number, error.what());
        }
    }

    void set(const std::string& key, const std::string& value, const Line& line)
    {
        m_file.settings[key] = value;
        m_file.places[key] = fmt::format("{}:{}", m_name, line.number);
    }

    void copy(const std::string& theirs, const std::string& ours)
    {
        if (const auto line = take(theirs))
            set(ours, line->value, *line);
    }

    /// Returns whether there was a value. neat-python writes None for one that is not set.
    bool copyUnlessNone(const std::string& theirs, const std::string& ours)
    {
        const auto line = take(theirs);
        if (!line || line->value == "none")
            return false;
        set(ours, line->value, *line);
        return true;
    }

    void warn(const std::string& key, const Line& line, const std::string& instead)
    {
        m_file.warnings.push_back(fmt::format("{}:{}: {} = {} is not honoured; {}.", m_name, line.number, key,
                                              inQuotes(line.value), instead));
    }

    void readNumber(const std::string& gene)
    {
        copy(gene + "_init_mean", gene + "_mean");
        copy(gene + "_mutate_rate", gene + "_rate");
        copy(gene + "_mutate_power", gene + "_power");
        copy(gene + "_replace_rate", gene + "_replace_rate");
        const Line type = take(gene + "_init_type").value_or(Line{"gaussian", 0});
        set(gene + "_start", type.value == "gaussian" ? "normal" : type.value, type);
        if (const auto line = take(gene + "_init_stdev")) // Their uniform reaches two deviations to each side.
            set(gene + "_spread", toText(real(gene + "_init_stdev", *line) * (type.value == "uniform" ? 2 : 1)), *line);
        const auto high = take(gene + "_max_value");
        const auto low = take(gene + "_min_value");
        if (high)
            set(gene + "_limit", high->value, *high);
        if (low && (!high || real(gene + "_min_value", *low) != -real(gene + "_max_value", *high)))
            warn(gene + "_min_value", *low, "Evoscope uses minus the maximum");
    }

    void readStructure()
    {
        if (const auto line = take("enabled_mutate_rate")) // Their mutation draws anew, so half of them change nothing.
            set("toggle_rate", toText(real("enabled_mutate_rate", *line) / 2), *line);
        if (const auto line = take("feed_forward"); line && !isTrue("feed_forward", *line)) {
            set("recurrent", "true", *line);
            warn("feed_forward", *line,
                 "networks are recurrent, but only backward connections are delayed by a step, not all");
        } else {
            m_file.settings["recurrent"] = "false";
        }
        if (const auto line = take("species_fitness_func"); line && (line->value == "max" || line->value == "mean"))
            set("species_fitness", line->value, *line);
        else if (line)
            warn("species_fitness_func", *line, "Evoscope uses mean");
        const auto count = [&](const char* key) {
            const auto line = take(key);
            return line ? real(key, *line) : NAN;
        };
        m_file.review = std::bind_front(warnOfOtherShape, count("num_inputs"), count("num_outputs"));
        take("aggregation_mutate_rate"); // With only one function to draw, and
        take("reset_on_extinction");     // a best species that never dies, these two have nothing to do.

        const Line line = take("initial_connection").value_or(Line{"unconnected", 0});
        const std::string kind = line.value.substr(0, line.value.find_first_of(" \t"));
        const std::string share = kind == "unconnected"         ? "0"
                                  : kind.starts_with("partial") ? line.value.substr(kind.size())
                                                                : "1";
        if (kind != "unconnected" && !kind.starts_with("full") && !kind.starts_with("partial"))
            warn("initial_connection", line, "Evoscope uses full_nodirect");
        set("initial_connections", share, line);
        set("initial_direct", kind.ends_with("_direct") ? "true" : "false", line);
    }

    void readActivations()
    {
        const auto ours = [](const std::string& name) {
            return name == "gauss" ? "gaussian" : name == "sin" ? "sine" : name;
        };
        const auto isKnown = [&](const std::string& name) {
            return std::ranges::count(activationNames(), ours(name)) > 0;
        };
        std::vector<std::string> known;
        if (auto line = take("activation_options")) {
            std::ranges::replace(line->value, '\t', ' ');
            for (const std::string& name : split(line->value, ' ')) {
                if (isKnown(name))
                    known.push_back(ours(name));
                else if (!name.empty())
                    warn("activation_options", {name, line->number},
                         "Evoscope does not know this function, and leaves it out");
            }
        }
        const Line first = take("activation_default").value_or(Line{"sigmoid", 0});
        const std::string function = isKnown(first.value) ? ours(first.value)
                                     : known.empty()      ? "sigmoid"
                                                          : known.front();
        if (!isKnown(first.value))
            warn("activation_default", first, "Evoscope uses " + function);
        set("activation", function, first);
        set("activations", known.empty() ? function : joined(known, ","), first);
    }

    void readStop()
    {
        const auto endless = take("no_fitness_termination");
        const auto threshold = take("fitness_threshold");
        if (endless && isTrue("no_fitness_termination", *endless))
            m_file.stop["target"] = "none";
        else if (threshold)
            m_file.stop["target"] = toText(real("fitness_threshold", *threshold));
    }

    std::string m_name;
    std::map<std::string, Line> m_left; ///< Not yet translated.
    SettingsFile m_file;
};

}

bool isNeatPythonConfig(std::string_view text)
{
    return text.find("[NEAT]") != std::string_view::npos || text.find("[DefaultGenome]") != std::string_view::npos;
}

SettingsFile readNeatPythonConfig(const std::string& name, std::string_view text)
{
    requireSize(name, "neat-python's settings", text.size(), 1 << 20);
    return NeatPythonReader(name, text).read();
}

}
