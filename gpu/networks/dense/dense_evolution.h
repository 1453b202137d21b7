#pragma once

#include "gpu/core/evolution.h"
#include "gpu/networks/evaluation.h"
#include "gpu/search/matrix_adaptation.h"

namespace evoscope {

struct DenseOptions {
    EvaluationOptions evaluation;
    std::string hidden;
    bool isRecurrent = false;
    bool normalises = true;
    float initialSpread = 0.5f;
    DenseShape shape; ///< Follows from the rest.

    DenseOptions(const Task& task, int population, std::string hidden);

    void declare(Declarations& declare);
};

/// Weights, and the scaling of the inputs that goes with them.
template <class Memory>
struct ScaledWeights {
    Array<Memory, float> weights;
    Array<Memory, float> inputMeans;
    Array<Memory, float> inputScales;

    static void fields(auto visit, auto&... self)
    {
        visit("weights", self.weights...);
        visit("input_means", self.inputMeans...);
        visit("input_scales", self.inputScales...);
    }
};

template <class Memory>
struct DenseState {
    ScaledWeights<Memory> centre; ///< Of the search.
    ScaledWeights<Memory> champion;
    Array<Memory, double> observed; ///< Over the run: the steps, then each input's sum and sum of squares.

    static void fields(auto visit, auto&... self)
    {
        visit("centre", self.centre...);
        visit("champion", self.champion...);
        visit("observed", self.observed...);
    }
};

/// The last finished generation, as it was played. Its scaling has moved on since, and its settings may have.
template <class Memory>
struct PlayedNetworks {
    ScaledWeights<Memory> networks; ///< The centre, or a row for each.
    Array<Memory, float> sigma;
    Array<Memory, u64> noiseKey;

    static void fields(auto visit, auto&... self)
    {
        visit("networks", self.networks...);
        visit("sigma", self.sigma...);
        visit("noise_key", self.noiseKey...);
    }
};

inline namespace EVO_BACKEND {

/// What the strategies for dense networks share: evaluation, the scaling of inputs, the champion and checkpoints.
class DenseEvolution : public Evolution {
public:
    static double bytesNeeded(const DenseOptions& options);

    double shareDone() override { return m_evaluation.shareDone(attempt()); }

protected:
    /// `rows` of weights make up a generation: one for mirrored samples, and none if a snapshot does not show them.
    DenseEvolution(const Task& task, const DenseOptions& options, int rows, std::unique_ptr<Stream> stream);

    /// Those of the generation before stay whole while this one is played.
    Scores<View> scores(i64 generation) const { return m_evaluation.scores(generation); }
    Span<float> centre(i64 generation) const { return view(generation % 2 ? m_oddCentre : m_state.centre.weights); }

    int weightCount() const { return m_options.shape.weightCount(); }

    /// A new population's centre: the warm start in the first generation, if there is one, and otherwise random.
    void initialiseCentre(i64 generation);

    /// Rows of weights or, with a `sigma`, mirrored pairs around them.
    DenseNetworks networksOf(Span<float> weights, float sigma = 0, u64 noiseKey = 0) const;

    /// Trains them, and tests the fittest or, every other generation, the centre. For a body it is always the centre:
    /// its fittest is merely lucky, and its tests take as long as its training unless they are played beside it.
    /// An archive has no centre, and its elites need the scaling to stay as the first generation leaves it.
    void play(DenseNetworks networks, const GenerationContext& context);

    /// Ends the generation. Networks in rows come with their `stepSize`, on the device.
    void conclude(const DenseNetworks& networks, const GenerationContext& context, RestartOptions restarts,
                  const StepSize* stepSize = nullptr);

    Evaluation& evaluation() { return m_evaluation; }

    /// With the champion, and the scaling that the next generation will have.
    NetworkSnapshot championDetails();

    void fillSnapshot(Snapshot& snapshot, int mostMembers) override;
    void save(Archive& archive) override;
    void load(const Archive& archive) override;

private:
    /// Where that generation's episodes leave the sums of their inputs; empty if the scaling is to stay.
    Span<float> observedIn(i64 generation) const
    {
        return generation > 1 && m_options.evaluation.keeps == Keeps::Elites ? Span<float>() : view(m_observed);
    }

    DenseOptions m_options;
    bool m_isBody;
    Network m_warmStart;
    Evaluation m_evaluation;
    DenseState<Device> m_state;
    DeviceArray<float> m_oddCentre; ///< The state has the centre's weights in even generations.
    DeviceArray<float> m_contender;
    DeviceArray<float> m_observed;
    PlayedNetworks<Device> m_played;
    i64 m_unrecorded = 0; ///< The generation of a checkpoint that lacked them.
};

}
}
