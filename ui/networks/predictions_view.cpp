#include "gpu/tasks/task.h"
#include "ui/networks/network_ui.h"
#include "ui/numbers.h"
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

    double nameWidth = 0;
    for (const std::string& name : classes)
        nameWidth = std::clamp(Canvas::widthOf(QString::fromStdString(name)), nameWidth, canvas.area.width() / 4);
    const Theme& theme = canvas.theme;
    const QRectF grid = canvas.area.adjusted(nameWidth + 20, 22, -12, -38);
    const QSizeF cell = grid.size() / size;
    canvas.text(canvas.area.topLeft() + QPointF(12, 10), Qt::AlignLeft | Qt::AlignVCenter,
                Canvas::elided("Actual class, on " + sample.caption, canvas.area.width() - 24), theme.muted);
    canvas.text({grid.center().x(), grid.bottom() + 28}, Qt::AlignCenter, "Predicted class", theme.muted);
    for (int actual = 0; actual < size; ++actual) {
        const QString name = QString::fromStdString(classes[actual]);
        if (cell.height() >= 10)
            canvas.text({grid.left() - 8, grid.top() + (actual + 0.5) * cell.height()},
                        Qt::AlignRight | Qt::AlignVCenter, Canvas::elided(name, nameWidth + 1), theme.text);
        canvas.text({grid.left() + (actual + 0.5) * cell.width(), grid.bottom() + 11}, Qt::AlignCenter,
                    Canvas::elided(name, cell.width() - 2), theme.text);
    }
    QStringList tip;
    for (int index = 0; index < size * size; ++index) {
        const int actual = index / size;
        const int predicted = index % size;
        const double shade = std::sqrt(double(counts[index]) / std::max(totals[actual], 1));
        const QRectF box(grid.topLeft() + QPointF(predicted * cell.width(), actual * cell.height()), cell);
        const double gap = size > 30 ? 0 : 0.5;
        canvas.painter.fillRect(box.adjusted(gap, gap, -gap, -gap),
                                mixed(theme.window, theme.series[actual == predicted ? 0 : 1], shade));
        if (counts[index] > 0 && cell.height() >= 11 && cell.width() > Canvas::widthOf(formatNumber(counts[index])))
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
