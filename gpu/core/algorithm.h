#pragma once

#include "gpu/core/evolution.h"
#include "gpu/core/problem.h"

#include <algorithm>

namespace evoscope {

/// What follows a count of changes, such as "link added" and "links added".
struct ChangeName {
    const char* one;
    const char* many;
};

/// What a run's result is: one answer, the best of each cell of a grid, or those that no other dominates.
enum class Keeps { Champion, Elites, Front };

/// The names of extentColumn and indicatorColumn, after a family's `others`.
inline std::vector<NamedColumn> columnsOf(Keeps keeps, std::vector<NamedColumn> others)
{
    others.push_back({keeps == Keeps::Elites ? "coverage" : "front_size", extentColumn});
    others.push_back({keeps == Keeps::Elites ? "qd_score" : "hypervolume", indicatorColumn});
    return others;
}

struct Algorithm {
    std::string name;
    std::string summary;
    std::string diversityName;        ///< What its Statistics::diversity measures.
    std::vector<NamedColumn> columns; ///< Its own columns of the history.
    Keeps keeps = Keeps::Champion;
    int populationStep = 1; ///< Its population is a multiple of this.

    std::vector<ChangeName> changes; ///< The kinds that its ancestry counts. Empty if its members have no parents.

    /// The version since which a seed has given the same run. An earlier one's generations cannot be computed again.
    const char* unchangedSince = "0.1.0";

    /// Fills in the settings that were left to the device. Null if there are no such settings.
    Settings (*fitToDevice)(const Problem&, Settings, const DeviceInfo&) = nullptr;

    Parameters (*parameters)(const Problem&) = nullptr;

    /// Throws an InputError for settings that do not go together.
    double (*bytesNeeded)(const Problem&, const Settings&) = nullptr;
    double (*checkpointBytes)(const Problem&, const Settings&) = nullptr;
    std::unique_ptr<Evolution> (*create)(const Problem&, const Settings&, std::unique_ptr<Stream>) = nullptr;

    Settings settingsOn(const DeviceInfo& device, const Problem& problem, const Settings& settings) const
    {
        return fitToDevice ? fitToDevice(problem, settings, device) : settings;
    }

    bool suits(const Problem& problem) const
    {
        return keeps == Keeps::Champion ||
               !(keeps == Keeps::Elites ? problem.criteria.descriptors.empty() : problem.criteria.objectives.empty());
    }

    bool records(Column column) const
    {
        return std::any_of(columns.begin(), columns.end(),
                           [&](const NamedColumn& own) { return own.member == column; });
    }
};

/// Completes `algorithm` for an Evolution that has a constructor (problem, options, stream) and a static
/// bytesNeeded(problem, options). If its checkpoints are large, it has a static checkpointBytes() like that. Its
/// options are made from the family's `Data`.
template <class Kind, class Options, class Data>
Algorithm algorithmOf(Algorithm algorithm)
{
    struct Parts {
        static Options optionsOf(const Problem& problem, const Settings& settings)
        {
            return optionsFrom(settings, Options(problem.as<Data>()));
        }

        static Parameters parameters(const Problem& problem) { return parametersOf(Options(problem.as<Data>())); }

        static double bytesNeeded(const Problem& problem, const Settings& settings)
        {
            return Kind::bytesNeeded(problem, optionsOf(problem, settings));
        }

        static double checkpointBytes(const Problem& problem, const Settings& settings)
        {
            if constexpr (requires { &Kind::checkpointBytes; })
                return Kind::checkpointBytes(problem, optionsOf(problem, settings));
            else
                return 0;
        }

        static std::unique_ptr<Evolution> create(const Problem& problem, const Settings& settings,
                                                 std::unique_ptr<Stream> stream)
        {
            return std::make_unique<Kind>(problem, optionsOf(problem, settings), std::move(stream));
        }
    };
    algorithm.parameters = Parts::parameters;
    algorithm.bytesNeeded = Parts::bytesNeeded;
    algorithm.checkpointBytes = Parts::checkpointBytes;
    algorithm.create = Parts::create;
    return algorithm;
}

}
