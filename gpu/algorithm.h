#pragma once

#include "gpu/core/evolution.h"
#include "gpu/problem.h"

namespace evoscope {

struct Algorithm {
    std::string name;
    std::string summary;
    std::string diversityName; ///< What its Statistics::diversity measures.
    bool (*suits)(const Problem&);
    Parameters (*parameters)(const Problem&);
    /// Throws an InputError for settings that do not go together.
    double (*bytesNeeded)(const Problem&, const Settings&);
    double (*checkpointBytes)(const Problem&, const Settings&);
    std::unique_ptr<Evolution> (*create)(const Problem&, const Settings&, std::unique_ptr<Stream>);
};

/// Describes an Evolution that has a constructor (problem, options, stream) and a static bytesNeeded(problem, options).
/// If its checkpoints are large, it has a static checkpointBytes() like that.
/// Its options are made from a TourProblem or from a Task, which says what it suits.
template <class Kind, class Options>
Algorithm algorithmOf(std::string name, std::string summary, std::string diversityName = {})
{
    static constexpr bool isForTasks = std::is_constructible_v<Options, const Task&>;
    struct Parts {
        static bool suits(const Problem& problem) { return isForTasks ? bool(problem.task) : bool(problem.tour); }

        static Options defaults(const Problem& problem)
        {
            if constexpr (isForTasks)
                return Options(*problem.task);
            else
                return Options(*problem.tour);
        }

        static Parameters parameters(const Problem& problem) { return parametersOf(defaults(problem)); }

        static double bytesNeeded(const Problem& problem, const Settings& settings)
        {
            return Kind::bytesNeeded(problem, optionsFrom(settings, defaults(problem)));
        }

        static double checkpointBytes(const Problem& problem, const Settings& settings)
        {
            if constexpr (requires { &Kind::checkpointBytes; })
                return Kind::checkpointBytes(problem, optionsFrom(settings, defaults(problem)));
            else
                return 0;
        }

        static std::unique_ptr<Evolution> create(const Problem& problem, const Settings& settings,
                                                 std::unique_ptr<Stream> stream)
        {
            return std::make_unique<Kind>(problem, optionsFrom(settings, defaults(problem)), std::move(stream));
        }
    };
    return {std::move(name),    std::move(summary), std::move(diversityName), Parts::suits, Parts::parameters,
            Parts::bytesNeeded, Parts::checkpointBytes, Parts::create};
}

}
