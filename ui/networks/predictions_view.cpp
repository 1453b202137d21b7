#include "gpu/tasks/task.h"
#include "ui/networks/network_ui.h"
#include "ui/numbers.h"
#include "ui/plots/cell_grid.h"
#include "ui/plots/plot.h"

namespace evoscope {
namespace {

constexpr const char* trainingOption = "Training rows";

struct Sample {
    Span<const double> labels;
    std::vector<float> predictions;
    QString caption;
};

void paintConfusion(Canvas& canvas, const Sample& sample)
{
    const std::vector<std::string>& classes = datasetOf(*canvas.scene.run)->label.categories;
    const int size = int(classes.size());
    std::vector<int> counts(size * size);
    std::vector<int> totals(size);
    for (i64 row = 0; row < sample.labels.size; ++row) {
        ++counts[int(sample.labels[row]) * size + largestOf(&sample.predictions[row * size], size)];
        ++totals[int(sample.labels[row])];
    }

    const Theme& theme = canvas.theme;
    const auto nameOf = [&](int index) { return QString::fromStdString(classes[index]); };
    const CellGrid grid(canvas, canvas.area.adjusted(12, 22, -12, -18), size, nameOf, size, nameOf);
    canvas.text(canvas.area.topLeft() + QPointF(12, 10), Qt::AlignLeft | Qt::AlignVCenter,
                Canvas::elided("Actual class, on " + sample.caption, canvas.area.width() - 24), theme.muted);
    canvas.text({grid.frame().center().x(), grid.frame().bottom() + 28}, Qt::AlignCenter, "Predicted class",
                theme.muted);

    QStringList tip;
    for (int index = 0; index < size * size; ++index) {
        const int actual = index / size;
        const int predicted = index % size;
        const double shade = std::sqrt(double(counts[index]) / std::max(totals[actual], 1));
        const QRectF box = grid.box(actual, predicted) & grid.frame();
        if (box.isEmpty())
            continue;
        const double gap = size > 30 ? 0 : 0.5;
        canvas.painter.fillRect(box.adjusted(gap, gap, -gap, -gap),
                                mixed(theme.window, theme.series[actual == predicted ? 0 : 1], shade));
        if (counts[index] > 0 && box.height() >= 12 && box.width() > Canvas::widthOf(formatNumber(counts[index])))
            canvas.text(box.center(), Qt::AlignCenter, formatNumber(counts[index]),
                        shade > 0.7 ? theme.card : theme.text);
        if (canvas.state.pointer && box.contains(*canvas.state.pointer))
            tip = {"Actual: " + QString::fromStdString(classes[actual]),
                   "Predicted: " + QString::fromStdString(classes[predicted]),
                   formatNumber(counts[index]) + " of " + formatNumber(totals[actual]) + " rows"};
    }
    if (!tip.empty())
        canvas.tooltip(tip);
}

void paintScatter(Canvas& canvas, const Sample& sample)
{
    Range range;
    for (const double label : sample.labels)
        range.include(label);
    range = {range.low - range.width() / 20, range.high + range.width() / 20};
    const QString name = QString::fromStdString(datasetOf(*canvas.scene.run)->label.name);
    const Plot plot(canvas, {"Actual " + name + ", on " + sample.caption, range}, {"Predicted", range});
    canvas.lines({{plot.at(range.low, range.low), plot.at(range.high, range.high)}}, plot.frame(), canvas.theme.muted,
                 1, Qt::DashLine);
    for (i64 row = 0; row < sample.labels.size; ++row) {
        if (const QPointF point = plot.at(sample.labels[row], sample.predictions[row]); plot.frame().contains(point))
            canvas.dot(point, sample.labels.size > 300 ? 1.8 : 2.6, withAlpha(canvas.theme.accent(), 0.6));
    }
}

void paintPredictions(Canvas& canvas)
{
    const Network network = networkOf(canvas.scene);
    if (network.isEmpty()) {
        canvas.message(beforeFirstGeneration);
        return;
    }
    const Task& task = canvas.scene.run->problem.as<Task>();
    const Dataset& data = *task.data;
    const bool isTraining = canvas.isOn(trainingOption) || data.validationRows() == 0;
    const int first = isTraining ? 0 : data.trainingRows;
    const int count = isTraining ? TestRows(data).training : TestRows(data).validation;
    const Sample sample{{data.labels.data() + first, count},
                        predict(task, network, data.valuesOf(first, count)),
                        formatNumber(count) + (isTraining ? " training rows" : " validation rows")};
    data.hasClasses() ? paintConfusion(canvas, sample) : paintScatter(canvas, sample);
}

}

ViewKind predictionsView()
{
    return {"predictions",
            "Predictions",
            paintPredictions,
            [](const RunData& run) { return datasetOf(run) != nullptr; },
            {{trainingOption}}};
}

}
