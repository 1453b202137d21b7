#pragma once

#include "gpu/core/criteria.h"
#include "gpu/core/parameters.h"
#include "gpu/networks/coding.h"
#include "gpu/networks/episodes.h"
#include "gpu/networks/network.h"

#include <functional>
#include <memory>
#include <optional>

namespace evoscope {

struct Body;
struct Crowd;
struct Dataset;
struct Replay;
struct TaskModule;

/// A network's accuracy, or its R², on a table's two kinds of rows.
struct Quality {
    static constexpr const char* layout = "f4,f4";

    float training;
    float validation;
};

/// Where network algorithms get their fitness. Calls queue work on the evaluator's stream, and all memory is its.
/// play() skips the episodes that are marked as finished, and may close the gate before it has finished the others.
class Evaluator {
public:
    virtual ~Evaluator() = default;

    /// Does now what the first play() of such networks would have to. Graphs have no layers.
    virtual void prepare(const DenseShape& /*shape*/) {}

    virtual void play(const Genomes<View>& genomes, const Episodes& episodes) = 0;
    virtual void play(const DenseNetworks& networks, const Episodes& episodes) = 0;
    virtual void judge(Span<float> testReturns, Verdict* verdict) = 0;

    /// Called only for a table.
    virtual void measure(Span<float> /*testReturns*/, Quality* /*quality*/) {}
};

/// A problem for networks. Higher scores are better.
struct Task {
    std::string name;
    std::string summary;
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    int episodes = 1; ///< For training, by default.
    bool hasFixedEpisodes = false;
    int testEpisodes = 1;
    int steps = 1;                            ///< Of the longest episode.
    std::optional<double> mark;               ///< The score that counts as solved.
    bool isSolvable = false;                  ///< By that mark, or by a judge of its own.
    std::string algorithm;                    ///< Its default, if not the usual one.
    std::map<std::string, Settings> defaults; ///< By algorithm, where they differ from its own.
    Criteria criteria;
    std::function<std::unique_ptr<Evaluator>(Stream&)> makeEvaluator;

    /// For a task whose descriptors cost time, and so are left out by makeEvaluator.
    std::function<std::unique_ptr<Evaluator>(Stream&)> makeDescribingEvaluator;
    std::function<Replay(const Network&, u64 key)> replay;

    /// Lends the task's code to `work`, and turns its crash into a TaskFailure. Empty for a simulator.
    std::function<void(const std::function<void(const TaskModule&)>& work)> withModule;
    double picturesPerSecond = 0; ///< Not 0 for a simulator that draws its own pictures.
    std::optional<Coding> coding; ///< These two are for a table.
    std::shared_ptr<const Dataset> data;
    /// These are for a body. Its action is low + range * output, and its code plays a crowd's networks together.
    std::shared_ptr<const Body> body;
    std::vector<float> actionLows, actionRanges;
    std::function<Crowd(const std::vector<Network>&)> playCrowd;
    int largestCrowd = 10'000;
    int lanesOfBody = 1; ///< The threads of a GPU that step it together.

    Network warmStart; ///< What the first population descends from, if anything.

    int inputCount() const { return int(inputs.size()); }
    int outputCount() const { return int(outputs.size()); }

    Settings defaultsFor(const std::string& algorithm) const
    {
        return defaults.contains(algorithm) ? defaults.at(algorithm) : Settings();
    }
};

}
