#include "ui/compare/compare_workspace.h"

#include "ui/compare/comparison_plot.h"
#include "ui/numbers.h"
#include "ui/panels/menus.h"
#include "ui/panels/widgets.h"

#include <QEvent>
#include <QPushButton>
#include <QTableWidget>

namespace evoscope {
namespace {

QString evaluationsText(const RunGroup& group)
{
    const auto text = [](double count) { return std::isinf(count) ? "∞" : formatNumber(std::round(count)); };
    if (std::isinf(group.evaluations))
        return "half or more missed";
    return text(group.evaluations) +
           (std::isnan(group.fewest) ? "" : "  (" + text(group.fewest) + " to " + text(group.most) + ")");
}

QString chanceText(double p)
{
    return p < 0.001 ? "< " + QLocale().toString(0.001) : std::isnan(p) ? "" : QLocale().toString(p, 'f', 3);
}

}

CompareWorkspace::CompareWorkspace(const Scene& scene, const Actions& actions)
    : Workspace(scene, "Sweep",
                "One run proves little. Run the one that you are watching with many seeds, and compare settings.",
                Qt::Vertical),
      m_against(new QComboBox)
{
    m_against->addItems({"By generation", "By evaluations", "By seconds"});
    m_against->setCurrentIndex(int(Against::Evaluations));
    m_against->setAccessibleName("Horizontal axis");
    addControl(m_against);
    connect(m_against, &QComboBox::currentIndexChanged, &picture(), &ZoomableWidget::fit);
    mirrorInMenu(m_against, actions.comparisonAxes);
    auto* baseline = new QPushButton("Use as Baseline");
    baseline->setToolTip("Test the other rows against the selected one");
    baseline->setEnabled(false);
    addControl(baseline);
    connect(&table(), &QTableWidget::currentCellChanged, baseline,
            [baseline](int row) { baseline->setEnabled(row >= 0); });
    connect(baseline, &QPushButton::clicked, actions.useAsBaseline, &QAction::trigger);
    connect(actions.useAsBaseline, &QAction::triggered, this, [this] { Q_EMIT baselineChosen(rowToWatch()); });
}

void CompareWorkspace::present(Comparison comparison)
{
    m_comparison = std::move(comparison);
    showTable();
}

void CompareWorkspace::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        showTable(); // Its swatches are the theme's.
}

void CompareWorkspace::showTable()
{
    QStringList headings;
    for (const std::string& key : m_comparison.keys)
        headings << QString::fromStdString(key);
    const QString tested = m_comparison.testsEvaluations ? "evaluations to the target" : "best scores";
    const std::vector<std::pair<QString, QString>> columns{
        {"Runs", "Double-click a row to watch its first run."},
        {"Reached the target", "The runs that stopped at the target."},
        {"Median best", "The median of the runs' final scores."},
        {"Evaluations to it (95% interval)",
         "The median. A run that missed the target counts as infinite. The interval needs six runs."},
        {"Beats the baseline",
         "The chance that one of these runs beats one of the baseline's, in " + tested + ". 50% is no difference."},
        {"p", "Of a two-sided Mann–Whitney test against the baseline, on " + tested + "."},
        {"p, corrected", "By Holm's method, for testing several rows at once."}};
    for (const auto& column : columns)
        headings << column.first;

    std::vector<QStringList> rows;
    for (const RunGroup& group : m_comparison.groups) {
        const bool isBaseline = int(rows.size()) == m_comparison.baseline;
        QStringList& row = rows.emplace_back();
        for (const std::string& value : group.values)
            row << QString::fromStdString(value).left(60);
        const auto runs = double(group.runs.size());
        row << formatNumber(runs) << formatNumber(std::round(100 * group.successes / runs)) + "%"
            << formatNumber(group.best) << (m_comparison.testsEvaluations ? evaluationsText(group) : "–")
            << (isBaseline                 ? "is the baseline"
                : std::isnan(group.effect) ? "another problem"
                                           : formatNumber(std::round(100 * group.effect)) + "%")
            << chanceText(group.p) << chanceText(group.correctedP);
    }
    fillTable(headings, rows);
    for (std::size_t column = 0; column < columns.size(); ++column)
        table()
            .horizontalHeaderItem(int(m_comparison.keys.size() + column))
            ->setToolTip(plainTip(columns[column].second));
    for (int row = 0; row < int(rows.size()); ++row)
        table().item(row, 0)->setData(Qt::DecorationRole, scene().theme->seriesColour(row));
    table().resizeColumnToContents(0);
}

int CompareWorkspace::rowToWatch() const
{
    return m_comparison.groups.empty() ? -1 : std::max(table().currentRow(), 0);
}

void CompareWorkspace::paint(Canvas& canvas) const
{
    paintComparison(canvas, m_comparison, Against(m_against->currentIndex()));
}

}
