#include "gpu/networks/grids.h"

#include "gpu/bodies/body_replay.h"
#include "gpu/networks/family.h"
#include "gpu/tables/dataset.h"
#include "gpu/tasks/replay.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

DataGrid denseWeightGrid(const Network& network, const std::shared_ptr<const Task>& task)
{
    const DenseShape shape = network.dense().shape;
    return {{"Layer", "From", "To", "Weight"}, i64(network.weights.size()), [=](i64 index) {
                const int layer =
                    firstWhere(shape.layers, [&](int each) { return shape.firstWeight(each + 1) > index; });
                const int from = int(index - shape.firstWeight(layer)) / shape.widths[layer + 1];
                const int to = int(index - shape.firstWeight(layer)) % shape.widths[layer + 1];
                const auto [source, target] = denseEndNames(*task, shape, layer, from, to);
                return DataGrid::Row{layer + 1.0, source, target, network.weights[index]};
            }};
}

DataGrid weightGrid(const GridSource& source)
{
    const Network& network = source.snapshot.as<NetworkSnapshot>().network;
    if (network.isDense())
        return denseWeightGrid(network, source.problem.share<Task>());
    const Genome genome = network.genome();
    const auto nameOf = [&](u32 id) {
        return neuronName(source.problem.as<Task>(), genome, placeOf(genome.neurons, id));
    };
    std::vector<DataGrid::Row> rows;
    rows.reserve(network.connections.size() + network.neurons.size());
    for (const Connection& connection : network.connections)
        rows.push_back({nameOf(connection.from), nameOf(connection.to), connection.weight,
                        !connection.enabled        ? "disabled"
                        : connection.isRecurrent() ? "recurrent"
                                                   : ""});
    for (const Neuron& neuron : network.neurons) {
        if (!neuron.isInput())
            rows.push_back({"bias", nameOf(neuron.id), neuron.bias, activationNames()[int(neuron.activation)]});
    }
    return gridOfRows({"From", "To", "Weight", "Kind"}, rows);
}

Replay replayIn(const GridSource& source)
{
    const Network& network = source.snapshot.as<NetworkSnapshot>().network;
    return replayFrom(source.ask && !network.isEmpty() ? source.ask(replayQuestion(network)) : Archive());
}

/// A column for each link that touches the ground, which is 1 while it does.
DataGrid gaitGrid(const GridSource& source)
{
    const Body* body = source.problem.as<Task>().body.get();
    const Replay replay = body ? replayIn(source) : Replay();
    const std::vector<int> feet = body ? feetOf(body->model, replay) : std::vector<int>();
    std::vector<std::string> headings{"Step"};
    for (const int link : feet)
        headings.push_back(body->model.links[link].name);
    return {headings, std::ssize(replay.frames), [replay, feet](i64 index) {
                DataGrid::Row cells{double(index + 1)};
                for (const int link : feet)
                    cells.emplace_back(double(touchesGround(replay.frames[index], link)));
                return cells;
            }};
}

DataGrid replayGrid(const GridSource& source)
{
    const Task& task = source.problem.as<Task>();
    std::vector<std::string> headings{"Step"};
    for (const auto& names : {task.inputs, task.outputs, {"Return"}})
        headings.insert(headings.end(), names.begin(), names.end());

    const Replay replay = replayIn(source);
    return {headings, replay.fits(task.inputCount(), task.outputCount()) ? std::ssize(replay.frames) : 0,
            [replay](i64 index) {
                const Frame& frame = replay.frames[index];
                DataGrid::Row cells{double(index + 1)};
                for (const auto& values : {frame.inputs, frame.outputs, {frame.total}})
                    cells.insert(cells.end(), values.begin(), values.end());
                return cells;
            }};
}

DataGrid speciesGrid(const GridSource& source)
{
    const auto& details = source.snapshot.as<NetworkSnapshot>();
    const auto known = [](i64 number) { return number > 0 ? double(number) : NAN; };
    std::vector<DataGrid::Row> rows;
    for (const SpeciesSummary& species : details.species) {
        const SpeciesLife life = details.speciesLives.empty() ? SpeciesLife() : details.speciesLives[rows.size()];
        rows.push_back({species.id + 1.0, double(species.size), species.top, species.mean, known(life.bornAt),
                        known(life.improvedAt), life.parent < 0 ? NAN : double(life.parent) + 1});
    }
    return gridOfRows({"Species", "Members", "Best", "Mean", "Born", "Last improved", "Parent"}, rows);
}

DataGrid predictionGrid(const GridSource& source)
{
    const Network& network = source.snapshot.as<NetworkSnapshot>().network;
    const auto task = source.problem.share<Task>();
    return {
        {"Line", "Used for", "Actual", "Predicted"},
        network.isEmpty() || !task->data ? 0 : task->data->rows(),
        [network, task](i64 index) {
            const Dataset& data = *task->data;
            const i64 row = (index + data.trainingRows) % data.rows(); // The validation rows come first.
            const std::vector<float> outputs = predict(*task, network, data.valuesOf(row, 1));
            const auto cell = [&](double label) {
                return data.hasClasses() ? DataGrid::Cell(data.label.categories[int(label)]) : DataGrid::Cell(label);
            };
            return DataGrid::Row{
                double(data.lines[row]), row < data.trainingRows ? "training" : "validation", cell(data.labels[row]),
                cell(data.hasClasses() ? float(largestOf(outputs.data(), int(outputs.size()))) : outputs[0])};
        }};
}

DataGrid planeGrid(const GridSource& source)
{
    return source.problem.as<Task>().data ? predictionGrid(source) : replayGrid(source);
}

}

std::vector<ViewGrid> networkGrids()
{
    return {{.view = "network", .make = weightGrid, .isChampion = true},
            {.view = "weights", .make = weightGrid, .isChampion = true},
            {.view = "replay", .make = replayGrid, .runsCode = true},
            {.view = "gait", .make = gaitGrid, .runsCode = true},
            {.view = "plane", .make = planeGrid, .runsCode = true},
            {.view = "predictions", .make = predictionGrid, .followsSelection = true},
            {"species", speciesGrid},
            {"learning"},
            {"complexity"}};
}

std::string neuronName(const Task& task, const Genome& genome, int slot)
{
    const int firstOutput = int(genome.neurons.size) - task.outputCount();
    if (slot >= task.inputCount() && slot < firstOutput)
        return fmt::format("hidden {}", slot - task.inputCount() + 1);
    return slot < firstOutput ? task.inputs[slot] : task.outputs[slot - firstOutput];
}

std::pair<std::string, std::string> denseEndNames(const Task& task, const DenseShape& shape, int layer, int from,
                                                  int to)
{
    const auto nameOf = [&](int depth, int neuron) {
        return depth == 0              ? task.inputs[neuron]
               : depth == shape.layers ? task.outputs[neuron]
                                       : fmt::format("hidden {}.{}", depth, neuron + 1);
    };
    const std::string source = from == shape.fanIn(layer)   ? "bias"
                               : from < shape.widths[layer] ? nameOf(layer, from)
                                                            : nameOf(1, from - shape.widths[0]) + ", a step earlier";
    return {source, nameOf(layer + 1, to)};
}

}
