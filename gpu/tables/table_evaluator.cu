// A row of a table is an episode. Its return is 1 minus its loss over the mean loss of a constant guess, so a fitness
// is R² for values, and McFadden's pseudo-R² for classes.

#include "gpu/core/launch.h"
#include "gpu/networks/dense/dense_policy.h"
#include "gpu/networks/graph_policy.h"
#include "gpu/tables/dataset.h"
#include "gpu/tasks/task.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

template <class Memory>
struct Examples {
    int inputs;
    Array<Memory, float> values;  ///< Scaled.
    Array<Memory, float> targets; ///< The class's number, or the output that would be right.

    static void fields(auto visit, auto&... self)
    {
        visit("inputs", self.inputs...);
        visit("values", self.values...);
        visit("targets", self.targets...);
    }
};

/// How rows are picked and marked.
struct Marking {
    TestRows test;
    int trainingRows;
    int outputs;
    bool hasClasses;
    float noise;
    float baselines[3]; ///< The loss of a constant guess, for each part of a test.

    /// 0 for a row that is scored; 1 and 2 for the training and validation rows that are only measured.
    EVO_DEVICE int partOf(const Episodes& episodes, int episode) const
    {
        return episodes.isTest ? (episode >= test.scored) + (episode >= test.scored + test.training) : 0;
    }

    EVO_DEVICE float returnOf(float* predicted, float target, int part) const
    {
        if (!hasClasses)
            return 1 - (predicted[0] - target) * (predicted[0] - target) / baselines[part];
        if (part > 0)
            return float(largestOf(predicted, outputs) == int(target));
        turnIntoProbabilities(predicted, outputs);
        const float probability = predicted[int(target)];
        return 1 + logf(probability < 1e-30f ? 1e-30f : probability) / baselines[0];
    }
};

/// A mini-batch is a stretch of the shuffled training rows, from a random place.
EVO_DEVICE void gatherBatch(i64 cell, const Examples<View>& all, const Examples<View>& batch, const Marking& marking,
                            const Episodes& episodes)
{
    const int episode = int(cell / all.inputs);
    const int input = int(cell % all.inputs);
    const int part = marking.partOf(episodes, episode);
    const int measured = episode - marking.test.scored;
    const i64 row = part == 0   ? i64((episodes.key % marking.trainingRows + episode) % marking.trainingRows)
                    : part == 1 ? measured
                                : marking.trainingRows + measured - marking.test.training;
    const float noise = part == 0 ? marking.noise * noiseAt(episodes.key, episode, input) : 0;
    batch.values[cell] = all.values[row * all.inputs + input] + noise;
    if (input == 0)
        batch.targets[episode] = all.targets[row];
}

/// The rows that one lane or warp takes of one network.
struct RowStretch {
    int network, first, end;
    i64 mark; ///< The index of its first return.

    EVO_SHARED static int countFor(const Episodes& episodes, int length) { return (episodes.count - 1) / length + 1; }

    EVO_DEVICE RowStretch(i64 index, const Episodes& episodes, int length)
        : network(int(index / countFor(episodes, length))), first(int(index % countFor(episodes, length)) * length),
          end(lesser(first + length, episodes.count)), mark(i64(network) * episodes.count + first)
    {
    }
};

EVO_DEVICE void markGraph(Strided scratch, i64 index, const Genomes<View>& genomes, const Examples<View>& batch,
                          const Marking& marking, const Episodes& episodes, int length)
{
    const RowStretch rows(index, episodes, length);
    if (!episodes.admits(rows.mark))
        return;
    const GraphPolicy policy(genomes[episodes.only ? *episodes.only : rows.network], batch.inputs, marking.outputs,
                             scratch);
    float predicted[Dataset::mostClasses];
    for (int row = rows.first; row < rows.end; ++row) {
        policy.reset();
        policy(&batch.values[i64(row) * batch.inputs], predicted);
        episodes.returns[i64(rows.network) * episodes.count + row] =
            marking.returnOf(predicted, batch.targets[row], marking.partOf(episodes, row));
    }
    episodes.mark(rows.mark, 1, true);
}

EVO_DEVICE void markDense(const Warp& team, i64 index, const DenseNetworks& networks, const Examples<View>& batch,
                          const Marking& marking, const Episodes& episodes, int length)
{
    const RowStretch rows(index, episodes, length);
    if (!team.broadcast(int(team.leads() && episodes.admits(rows.mark))))
        return;
    const DensePolicy policy(team, networks, rows.network);
    float predicted[Dataset::mostClasses];
    for (int row = rows.first; row < rows.end; ++row) {
        policy.reset();
        policy(&batch.values[i64(row) * batch.inputs], batch.inputs, predicted, marking.outputs);
        if (team.leads())
            episodes.returns[i64(rows.network) * episodes.count + row] =
                marking.returnOf(predicted, batch.targets[row], marking.partOf(episodes, row));
    }
    if (team.leads())
        episodes.mark(rows.mark, 1, true);
}

EVO_DEVICE void averageInto(const Warp& team, int, Span<float> returns, float* mean)
{
    double sum = 0;
    for (const int row : team.share(int(returns.size)))
        sum += returns[row];
    sum = team.sum(sum);
    if (team.leads())
        *mean = returns.size > 0 ? float(sum / double(returns.size)) : NAN;
}

Examples<Host> scaledExamples(const Dataset& data, const Coding& coding)
{
    Examples<Host> examples{data.inputs, data.values};
    for (auto value = examples.values.begin(); value != examples.values.end();) {
        for (int input = 0; input < data.inputs; ++input, ++value)
            *value = coding.encode(input, *value);
    }
    for (const double label : data.labels)
        examples.targets.push_back(float((label - coding.offset) / coding.gain));
    return examples;
}

/// The entropy of classes, or the variance of values.
float baselineOf(Span<float> targets, int classes)
{
    const auto count = double(targets.size);
    std::vector<double> shares(classes);
    double mean = 0;
    double loss = 0;
    for (const float target : targets)
        classes > 0 ? shares[int(target)] += 1 / count : mean += target / count;
    for (const float target : targets)
        loss += (classes > 0 ? -std::log(shares[int(target)]) : (target - mean) * (target - mean)) / count;
    return float(greater(loss, 1e-12));
}

class TableEvaluator final : public Evaluator {
public:
    TableEvaluator(const Task& task, Stream& stream)
        : m_stream(stream), m_marking{TestRows(*task.data), task.data->trainingRows, task.outputCount(),
                                      task.data->hasClasses(), task.data->noise}
    {
        const Examples<Host> examples = scaledExamples(*task.data, *task.coding);
        const Span<float> targets = view(examples.targets);
        const int classes = int(task.coding->classes.size());
        m_marking.baselines[0] = baselineOf(targets.slice(0, m_marking.trainingRows), classes);
        m_marking.baselines[1] = baselineOf(targets.slice(0, m_marking.test.training), classes);
        m_marking.baselines[2] = baselineOf(targets.slice(m_marking.trainingRows, m_marking.test.validation), classes);
        m_examples = upload(examples, stream);
    }

    void play(const Genomes<View>& genomes, const Episodes& episodes) override
    {
        const int length = stretchFor(episodes, 8);
        const Examples<View> batch = gather(episodes);
        forEachLane<markGraph>(m_stream, {itemsOf(episodes, length), GraphPolicy::bytesFor(genomes.room)}, genomes,
                               batch, m_marking, episodes, length);
    }

    void play(const DenseNetworks& networks, const Episodes& episodes) override
    {
        const int length = stretchFor(episodes, 16);
        const Examples<View> batch = gather(episodes);
        forEachWarp<markDense>(m_stream, {itemsOf(episodes, length), DensePolicy::bytesFor(networks.shape)}, networks,
                               batch, m_marking, episodes, length);
    }

    /// The champion is chosen on training rows alone, and a table is never solved.
    void judge(Span<float> testReturns, Verdict* verdict) override
    {
        forEachWarp<averageInto>(m_stream, {}, testReturns.slice(0, m_marking.test.scored), &verdict->score);
    }

    void measure(Span<float> testReturns, Quality* quality) override
    {
        const TestRows& rows = m_marking.test;
        forEachWarp<averageInto>(m_stream, {}, testReturns.slice(rows.scored, rows.training), &quality->training);
        forEachWarp<averageInto>(m_stream, {}, testReturns.slice(rows.scored + rows.training, rows.validation),
                                 &quality->validation);
    }

private:
    /// A GPU wants many items. The CPU wants few, because each lays its network out again.
    int stretchFor(const Episodes& episodes, int onGpu) const
    {
        return m_stream.device().isGpu() ? onGpu : episodes.isTest ? 128 : lesser(episodes.count, 256);
    }

    static i64 itemsOf(const Episodes& episodes, int length)
    {
        return episodes.returns.size / episodes.count * RowStretch::countFor(episodes, length);
    }

    Examples<View> gather(const Episodes& episodes)
    {
        const i64 cells = i64(episodes.count) * m_examples.inputs;
        if (m_batch.targets.size() < episodes.count)
            m_batch = {m_examples.inputs, {m_stream, cells}, {m_stream, episodes.count}};
        forEach<gatherBatch>(m_stream, cells, view(m_examples), view(m_batch), m_marking, episodes);
        return view(m_batch);
    }

    Stream& m_stream;
    Marking m_marking;
    Examples<Device> m_examples{};
    Examples<Device> m_batch{};
};

}

std::unique_ptr<Evaluator> makeTableEvaluator(const Task& task, Stream& stream)
{
    return std::make_unique<TableEvaluator>(task, stream);
}

}
