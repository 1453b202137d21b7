#include "gpu/networks/grids.h"
#include "ui/networks/network_layout.h"
#include "ui/networks/network_ui.h"
#include "ui/numbers.h"
#include "ui/plots/cell_grid.h"

namespace evoscope {
namespace {

/// A row for each source and one for the biases; a column for each target.
struct WeightMatrix {
    QString title;
    int rows;
    int columns;
    std::vector<float> cells;
};

std::vector<WeightMatrix> matricesOf(const Network& network, int inputs)
{
    if (!network.isDense()) {
        const Genome genome = network.genome();
        const int neurons = int(genome.neurons.size);
        WeightMatrix matrix{"From each neuron to each", neurons + 1, neurons - inputs,
                            std::vector<float>(std::size_t(neurons + 1) * (neurons - inputs))};
        for (const Connection& link : genome.connections)
            matrix.cells[placeOf(genome.neurons, link.from) * matrix.columns + placeOf(genome.neurons, link.to) -
                         inputs] = link.enabled ? link.weight : 0;
        for (int column = 0; column < matrix.columns; ++column)
            matrix.cells[neurons * matrix.columns + column] = genome.neurons[inputs + column].bias;
        return {matrix};
    }
    const DenseShape shape = network.dense().shape;
    std::vector<WeightMatrix> matrices;
    matrices.reserve(shape.layers);
    for (int layer = 0; layer < shape.layers; ++layer)
        matrices.push_back({QString("%1 → %2").arg(shape.fanIn(layer)).arg(shape.widths[layer + 1]),
                            shape.fanIn(layer) + 1,
                            shape.widths[layer + 1],
                            {network.weights.begin() + shape.firstWeight(layer),
                             network.weights.begin() + shape.firstWeight(layer + 1)}});
    return matrices;
}

std::pair<std::string, std::string> endsOfWeight(const Task& task, const Network& network, int layer, int from, int to)
{
    if (network.isDense())
        return denseEndNames(task, network.dense().shape, layer, from, to);
    const Genome genome = network.genome();
    return {from == genome.neurons.size ? "bias" : neuronName(task, genome, from),
            neuronName(task, genome, task.inputCount() + to)};
}

double largestWeight(const std::vector<WeightMatrix>& matrices)
{
    Range sizes{0, 1e-9};
    for (const WeightMatrix& matrix : matrices) {
        for (const float weight : matrix.cells)
            sizes.include(std::abs(weight));
    }
    return sizes.high;
}

QImage shadesOf(const WeightMatrix& matrix, double largest, const Theme& theme)
{
    QImage shades(matrix.columns, matrix.rows, QImage::Format_RGB32);
    for (int cell = 0; cell < int(matrix.cells.size()); ++cell)
        shades.setPixelColor(cell % matrix.columns, cell / matrix.columns,
                             theme.diverging(matrix.cells[cell] / largest));
    return shades;
}

/// Returns the description of the weight under the pointer, if there is one.
QStringList drawMatrix(Canvas& canvas, const Network& network, const WeightMatrix& matrix, int layer, double largest)
{
    const auto ends = [&](int from, int to) {
        return endsOfWeight(canvas.scene.run->problem.as<Task>(), network, layer, from, to);
    };
    const auto brief = [](const std::string& name) {
        return QString::fromStdString(name.starts_with("hidden ") ? name.substr(7) : name);
    };
    const CellGrid grid(
        canvas, canvas.area.adjusted(0, 20, 0, 0), matrix.rows, [&](int row) { return brief(ends(row, 0).first); },
        matrix.columns, [&](int column) { return brief(ends(0, column).second); });
    canvas.cells(grid.box(0, 0, matrix.rows, matrix.columns), shadesOf(matrix, largest, canvas.theme), false,
                 grid.frame());
    canvas.painter.setPen(canvas.theme.grid);
    canvas.painter.setBrush(Qt::NoBrush);
    canvas.painter.drawRect(grid.frame());
    canvas.text({grid.frame().center().x(), canvas.area.top() + 9}, Qt::AlignCenter,
                Canvas::elided(matrix.title, grid.frame().width() + 12), canvas.theme.muted);
    const auto cell = grid.cellAtPointer();
    if (!cell)
        return {};
    const auto [source, target] = ends(cell->y(), cell->x());
    return {QString::fromStdString(source + " → " + target),
            formatNumber(matrix.cells[cell->y() * matrix.columns + cell->x()], 3)};
}

}

void paintFirstLayer(Canvas& canvas, const Network& network)
{
    const std::vector<WeightMatrix> matrices = matricesOf(network, 0);
    canvas.cells(canvas.area.adjusted(4, 4, -4, -4), shadesOf(matrices.front(), largestWeight(matrices), canvas.theme),
                 false);
}

void paintWeights(Canvas& canvas)
{
    const Network network = networkOf(canvas.scene);
    if (network.isEmpty() || network.neurons.size() > 2'000) {
        canvas.message(network.isEmpty() ? beforeFirstGeneration : "This network is too large for a heat map.");
        return;
    }
    const std::vector<WeightMatrix> matrices = matricesOf(network, canvas.scene.run->problem.as<Task>().inputCount());
    const double largest = largestWeight(matrices);
    const auto shareOf = [](const WeightMatrix& matrix) { return 2 + std::sqrt(matrix.columns); };
    double shares = 0;
    for (const WeightMatrix& matrix : matrices)
        shares += shareOf(matrix);

    QRectF room = canvas.area.adjusted(12, 0, 0, -24);
    const double unit = room.width() / shares;
    QStringList description;
    for (int layer = 0; const WeightMatrix& matrix : matrices) {
        room.setWidth(unit * shareOf(matrix) - 12);
        canvas.paintPart(layer, room,
                         [&](Canvas& part) { description += drawMatrix(part, network, matrix, layer, largest); });
        room.moveLeft(room.right() + 12);
        ++layer;
    }

    const QPointF corner = canvas.area.bottomRight() + QPointF(-12, -12);
    const QString limit = formatNumber(largest, 2);
    const QRectF scale(corner.x() - Canvas::widthOf(limit) - 70, corner.y() - 4, 64, 8);
    QImage ramp(16, 1, QImage::Format_RGB32);
    for (int step = 0; step < ramp.width(); ++step)
        ramp.setPixelColor(step, 0, canvas.theme.diverging(step / 7.5 - 1));
    canvas.cells(scale, ramp, false);
    canvas.text(corner, Qt::AlignRight | Qt::AlignVCenter, limit, canvas.theme.muted);
    canvas.text({scale.left() - 6, corner.y()}, Qt::AlignRight | Qt::AlignVCenter, "−" + limit, canvas.theme.muted);
    canvas.caption({"From each row to each column"}, corner.x() - scale.left() + Canvas::widthOf(limit) + 24);
    if (!description.isEmpty())
        canvas.tooltip(description);
}

ViewKind weightsView()
{
    return {"weights", "Weights", paintWeights};
}

}
