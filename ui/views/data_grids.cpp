#include "ui/views/data_grids.h"

#include "gpu/tables/dataset.h"
#include "gpu/tasks/replay.h"
#include "ui/views/network_layout.h"

namespace evoscope {
namespace {

DataGrid gridOfRows(QStringList headings, const std::vector<DataGrid::Row>& rows)
{
    return {std::move(headings), i64(rows.size()), [rows](i64 index) { return rows[index]; }};
}

DataGrid denseWeightGrid(const Network& network, const Task& task)
{
    const DenseShape shape = network.dense().shape;
    return {{"Layer", "From", "To", "Weight"}, i64(network.weights.size()), [=](i64 index) {
                const int layer =
                    firstWhere(shape.layers, [&](int each) { return shape.firstWeight(each + 1) > index; });
                const int from = int(index - shape.firstWeight(layer)) / shape.widths[layer + 1];
                const int to = int(index - shape.firstWeight(layer)) % shape.widths[layer + 1];
                const auto [source, target] = denseEndNames(task, shape, layer, from, to);
                return DataGrid::Row{layer + 1.0, source, target, network.weights[index]};
            }};
}

}

DataGrid historyGrid(const Scene& scene)
{
    QStringList headings;
    std::vector<Column> columns;
    for (const NamedColumn& column : statisticsColumns) {
        if (!scene.run->history.extremes(column.member).isEmpty()) {
            headings << column.name;
            columns.push_back(column.member);
        }
    }
    return {headings, scene.run->history.rowCount(), [rows = scene.run->history.rows(), columns](i64 index) {
                DataGrid::Row cells;
                for (const Column column : columns)
                    cells.emplace_back(rows[index].*column);
                return cells;
            }};
}

DataGrid routeGrid(const Scene& scene)
{
    const std::vector<int> route = scene.snapshot() ? scene.snapshot()->route : std::vector<int>();
    return {{"Order", "Stop", "To the next"}, i64(route.size()), [route, tour = scene.run->problem.tour](i64 index) {
                const double leg =
                    index < tour->legCount() ? tour->legLength(route[index], route[(index + 1) % route.size()]) : NAN;
                return DataGrid::Row{double(index + 1), QString::fromStdString(tour->nameOf(route[index])), leg};
            }};
}

DataGrid weightGrid(const Scene& scene)
{
    const Network network = scene.network();
    const Task& task = *scene.run->problem.task;
    if (network.isDense())
        return denseWeightGrid(network, task);
    const Genome genome = network.genome();
    const auto nameOf = [&](u32 id) { return neuronName(task, genome, placeOf(genome.neurons, id)); };
    std::vector<DataGrid::Row> rows;
    rows.reserve(network.connections.size() + network.neurons.size());
    for (const Connection& connection : network.connections)
        rows.push_back({nameOf(connection.from), nameOf(connection.to), connection.weight,
                        !connection.enabled        ? "disabled"
                        : connection.isRecurrent() ? "recurrent"
                                                   : ""});
    for (const Neuron& neuron : network.neurons) {
        if (!neuron.isInput())
            rows.push_back({"bias", nameOf(neuron.id), neuron.bias, activationNames()[int(neuron.activation)].c_str()});
    }
    return gridOfRows({"From", "To", "Weight", "Kind"}, rows);
}

DataGrid replayGrid(const Scene& scene)
{
    const Task& task = *scene.run->problem.task;
    QStringList headings{"Step"};
    for (const auto& names : {task.inputs, task.outputs}) {
        for (const std::string& name : names)
            headings << QString::fromStdString(name);
    }
    const auto replay = scene.replay();
    return {headings << "Return", replay ? i64(replay->frames.size()) : 0, [replay](i64 index) {
                const Frame& frame = replay->frames[index];
                DataGrid::Row cells{double(index + 1)};
                for (const auto& values : {frame.inputs, frame.outputs, {frame.total}})
                    cells.insert(cells.end(), values.begin(), values.end());
                return cells;
            }};
}

DataGrid speciesGrid(const Scene& scene)
{
    std::vector<DataGrid::Row> rows;
    for (const SpeciesSummary& species : scene.snapshot() ? scene.snapshot()->species : std::vector<SpeciesSummary>())
        rows.push_back({species.id + 1.0, double(species.size), species.top, species.mean});
    return gridOfRows({"Species", "Members", "Best", "Mean"}, rows);
}

DataGrid histogramGrid(const Scene& scene)
{
    const Histogram histogram = scene.snapshot() ? scene.snapshot()->histogram : Histogram();
    return {{"From", "To", "Members"}, i64(histogram.counts.size()), [histogram](i64 bin) {
                const auto edge = [&](i64 index) {
                    return std::lerp(histogram.range[0], histogram.range[1],
                                     double(index) / double(histogram.counts.size()));
                };
                return DataGrid::Row{edge(bin), edge(bin + 1), double(histogram.counts[bin])};
            }};
}

DataGrid predictionGrid(const Scene& scene)
{
    const Network network = scene.network();
    return {{"Line", "Used for", "Actual", "Predicted"},
            network.isEmpty() ? 0 : scene.run->dataset()->rows(),
            [network, task = scene.run->problem.task](i64 index) {
                const Dataset& data = *task->data;
                const i64 row = (index + data.trainingRows) % data.rows(); // The validation rows come first.
                const std::vector<float> outputs = predict(*task, network, data.valuesOf(row, 1));
                const auto cell = [&](double label) {
                    return data.hasClasses() ? DataGrid::Cell(QString::fromStdString(data.label.categories[int(label)]))
                                             : DataGrid::Cell(label);
                };
                return DataGrid::Row{
                    double(data.lines[row]), row < data.trainingRows ? "training" : "validation",
                    cell(data.labels[row]),
                    cell(data.hasClasses() ? float(largestOf(outputs.data(), int(outputs.size()))) : outputs[0])};
            }};
}

}
