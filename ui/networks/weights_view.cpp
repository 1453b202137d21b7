#include "gpu/networks/grids.h"
#include "ui/networks/network_layout.h"
#include "ui/networks/network_ui.h"
#include "ui/numbers.h"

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

std::string nameOfWeight(const Task& task, const Network& network, int layer, int from, int to)
{
    if (network.isDense()) {
        const auto [source, target] = denseEndNames(task, network.dense().shape, layer, from, to);
        return source + " → " + target;
    }
    const Genome genome = network.genome();
    return (from == genome.neurons.size ? "bias" : neuronName(task, genome, from)) + " → " +
           neuronName(task, genome, task.inputCount() + to);
}

/// Transposed, so that the signal runs left to right: sources across, targets down.
void drawMatrix(Canvas& canvas, const WeightMatrix& matrix, QRectF box, double largest)
{
    QImage shades(matrix.rows, matrix.columns, QImage::Format_RGB32);
    for (int cell = 0; cell < int(matrix.cells.size()); ++cell)
        shades.setPixelColor(cell / matrix.columns, cell % matrix.columns,
                             canvas.theme.diverging(matrix.cells[cell] / largest));
    canvas.cells(box, shades, false);
    canvas.painter.setPen(canvas.theme.grid);
    canvas.painter.setBrush(Qt::NoBrush);
    canvas.painter.drawRect(box);
    canvas.text({box.center().x(), box.top() - 6}, Qt::AlignHCenter | Qt::AlignBottom, matrix.title,
                canvas.theme.muted);
}

}

void paintWeights(Canvas& canvas)
{
    const Network network = networkOf(canvas.scene);
    if (network.isEmpty() || network.neurons.size() > 2'000) {
        canvas.message(network.isEmpty() ? beforeFirstGeneration : "This network is too large for a heat map.");
        return;
    }
    const std::vector<WeightMatrix> matrices = matricesOf(network, canvas.scene.run->problem.as<Task>().inputCount());
    Range sizes{0, 1e-9};
    double across = 0;
    double down = 0;
    for (const WeightMatrix& matrix : matrices) {
        for (const float weight : matrix.cells)
            sizes.include(std::abs(weight));
        across += matrix.rows;
        down = std::max<double>(down, matrix.columns);
    }

    constexpr double gap = 36;
    const QRectF room = canvas.area.adjusted(24, 24, -24, -32);
    const double gaps = gap * double(matrices.size() - 1);
    const double side = std::clamp(std::min((room.width() - gaps) / across, room.height() / down), 0.01, 28.0);
    double left = room.center().x() - (side * across + gaps) / 2;
    QStringList description;
    for (const WeightMatrix& matrix : matrices) {
        const QRectF box(left, room.center().y() - side * matrix.columns / 2, side * matrix.rows,
                         side * matrix.columns);
        drawMatrix(canvas, matrix, box, sizes.high);
        left += box.width() + gap;
        if (const auto& pointer = canvas.state.pointer; pointer && box.contains(*pointer)) {
            const int source = std::min(int((pointer->x() - box.left()) / side), matrix.rows - 1);
            const int target = std::min(int((pointer->y() - box.top()) / side), matrix.columns - 1);
            description = {QString::fromStdString(nameOfWeight(canvas.scene.run->problem.as<Task>(), network,
                                                               int(&matrix - matrices.data()), source, target)),
                           formatNumber(matrix.cells[source * matrix.columns + target], 3)};
        }
    }

    const QPointF corner = canvas.area.bottomRight() + QPointF(-12, -12);
    const QString limit = formatNumber(sizes.high, 2);
    const QRectF scale(corner.x() - Canvas::widthOf(limit) - 70, corner.y() - 4, 64, 8);
    QImage ramp(16, 1, QImage::Format_RGB32);
    for (int step = 0; step < ramp.width(); ++step)
        ramp.setPixelColor(step, 0, canvas.theme.diverging(step / 7.5 - 1));
    canvas.cells(scale, ramp, false);
    canvas.text(corner, Qt::AlignRight | Qt::AlignVCenter, limit, canvas.theme.muted);
    canvas.text({scale.left() - 6, corner.y()}, Qt::AlignRight | Qt::AlignVCenter, "−" + limit, canvas.theme.muted);
    canvas.text({canvas.area.left() + 12, corner.y()}, Qt::AlignLeft | Qt::AlignVCenter,
                Canvas::elided("Sources across, biases last; targets down", scale.left() - 64), canvas.theme.muted);
    if (!description.isEmpty())
        canvas.tooltip(description);
}

ViewKind weightsView()
{
    return {"weights", "Weights", paintWeights};
}

}
