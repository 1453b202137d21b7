#include "gpu/tables/dataset.h"

#include "gpu/core/backends.h"
#include "gpu/core/errors.h"
#include "gpu/networks/host_policy.h"
#include "gpu/tasks/task.h"

#include <algorithm>
#include <fmt/format.h>
#include <numeric>

namespace evoscope {
namespace {

void learnInputScaling(const Dataset& data, Coding& coding)
{
    struct Moments {
        double count = 0, mean = 0, squares = 0;
    };
    std::vector<Moments> columns(data.inputs);
    for (i64 cell = 0; cell < i64(data.trainingRows) * data.inputs;) {
        for (auto& [count, mean, squares] : columns) {
            if (const double value = data.values[cell++]; !std::isnan(value)) {
                const double before = value - mean;
                mean += before / ++count;
                squares += before * (value - mean);
            }
        }
    }
    for (const Feature& feature : data.features) {
        for (std::size_t part = 0; part < std::max<std::size_t>(feature.categories.size(), 1); ++part) {
            const auto& [count, mean, squares] = columns[coding.means.size()];
            // A rare category has a tiny spread, and would be magnified far beyond the other inputs.
            const double spread = feature.categories.empty() ? std::sqrt(squares / count) : 0.5;
            coding.means.push_back(float(mean));
            coding.scales.push_back(spread > 1e-30 ? float(1 / spread) : 0);
        }
    }
}

/// An output of one half is the mean, and the outputs' range reaches well beyond every training value.
void learnOutputScaling(const Dataset& data, Coding& coding)
{
    const auto end = data.labels.begin() + data.trainingRows;
    const double mean = std::accumulate(data.labels.begin(), end, 0.0) / data.trainingRows;
    const auto [low, high] = std::minmax_element(data.labels.begin(), end);
    const double reach = *high > *low ? 1.5 * std::max(*high - mean, mean - *low) : 1;
    coding.offset = float(mean - reach);
    coding.gain = float(2 * reach);
}

/// Steps shrink as the inputs that add up in a neuron grow in number, and values need finer ones than classes. Decay
/// grows with the inputs for each row. A few inputs need depth to bend a boundary; many are learnt sooner without it.
std::map<std::string, Settings> defaultsForTable(const Dataset& data)
{
    const auto text = [](double value) { return fmt::format("{:.2g}", value); };
    const double fineness = data.hasClasses() ? 1 : 0.5;
    const Settings dense{{"normalise", "false"}, {"restart_after", "0"}, {"patience", "150"}};
    const std::string nudge = text(0.3 * fineness / std::sqrt(data.inputs));
    return {{"es", overridden(dense, {{"hidden", data.inputs <= 8 ? "32,32" : "32"},
                                      {"sigma", text(0.2 * fineness / std::sqrt(data.inputs))},
                                      {"learning_rate", text(0.09 * fineness / std::cbrt(data.inputs * data.inputs))},
                                      {"weight_decay", text(std::min(0.15, 2.0 * data.inputs / data.trainingRows))}})},
            {"cmaes", overridden(dense, {{"sigma", "0.2"}, {"population", "64"}, {"episodes", "256"}})},
            {"nsga2", {{"patience", "150"}}},
            {"neat",
             {{"population", "300"},
              {"patience", "150"},
              {"weight_spread", nudge},
              {"weight_power", nudge},
              {"weight_rate", "0.2"},
              {"weight_replace_rate", "0.002"},
              {"bias_spread", "0.1"},
              {"bias_power", "0.05"},
              {"bias_replace_rate", "0.002"}}}};
}

}

EVO_ON_EACH_BACKEND(std::unique_ptr<Evaluator> makeTableEvaluator(const Task& task, Stream& stream))

Task taskOf(const std::string& name, std::shared_ptr<const Dataset> data)
{
    Task task{.name = name,
              .summary = "Predict " + data->label.name,
              .outputs = data->hasClasses() ? data->label.categories : std::vector{data->label.name},
              .episodes = 128,
              .testEpisodes = TestRows(*data).count(),
              .algorithm = "es"};
    for (const Feature& feature : data->features) {
        if (feature.categories.empty())
            task.inputs.push_back(feature.name);
        for (const std::string& category : feature.categories)
            task.inputs.push_back(feature.name + "=" + category);
    }
    Coding coding{.classes = data->label.categories};
    learnInputScaling(*data, coding);
    if (!data->hasClasses())
        learnOutputScaling(*data, coding);
    task.coding = std::move(coding);
    task.data = std::move(data);

    task.defaults = defaultsForTable(*task.data);
    task.makeEvaluator = [task](Stream& stream) {
        return EVO_FOR_DEVICE(stream.device(), makeTableEvaluator)(task, stream);
    };
    return task;
}

std::vector<float> predict(const Task& task, const Network& network, Span<const float> values)
{
    const i64 rows = values.size / task.inputCount();
    std::vector<float> predictions(rows * task.outputCount());
    std::vector<float> inputs(task.inputCount());
    HostPolicy policy(network, task.inputCount(), task.outputCount());
    for (i64 row = 0; row < rows; ++row) {
        for (int input = 0; input < task.inputCount(); ++input)
            inputs[input] = task.coding->encode(input, values[row * task.inputCount() + input]);
        policy.reset();
        policy(inputs.data(), &predictions[row * task.outputCount()]);
        task.coding->decode(&predictions[row * task.outputCount()]);
    }
    return predictions;
}

double qualityOf(const Task& task, const std::vector<float>& predictions, Span<const double> labels)
{
    const double mean = std::accumulate(labels.begin(), labels.end(), 0.0) / double(labels.size);
    double loss = 0;
    double baseline = 0;
    for (i64 row = 0; row < labels.size; ++row) {
        const float* predicted = &predictions[row * task.outputCount()];
        const bool hasClasses = task.data->hasClasses();
        loss += hasClasses ? largestOf(predicted, task.outputCount()) != labels[row]
                           : std::pow(*predicted - labels[row], 2);
        baseline += hasClasses ? 1 : std::pow(mean - labels[row], 2);
    }
    return 1 - loss / baseline;
}

}
