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

QString costText(const CostToTarget& cost)
{
    const auto text = [](double count) { return std::isinf(count) ? "∞" : formatNumber(std::round(count)); };
    if (std::isinf(cost.median))
        return "half or more missed";
    return text(cost.median) + (std::isnan(cost.low) ? "" : "  (" + text(cost.low) + " to " + text(cost.high) + ")");
}

/// Empty if the groups are of several, since the table then names them.
std::string problemOf(const Comparison& comparison)
{
    if (comparison.groups.empty() || std::ranges::count(comparison.keys, "problem") > 0)
        return {};
    return comparison.groups.front().runs.front()->settings.at("problem");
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
    for (const ProgressMeasure& measure : progressMeasures)
        m_against->addItem("By " + QString(measure.title).toLower());
    m_against->setCurrentIndex(int(Against::Evaluations));
    m_against->setAccessibleName("Horizontal axis");
    addControl(m_against);
    connect(m_against, &QComboBox::currentIndexChanged, &plots(), &ZoomableWidget::fit);
    connect(m_against, &QComboBox::activated, this, [this] { m_isAxisChosen = true; });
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
    if (!m_isAxisChosen)
        m_against->setCurrentIndex(int(m_comparison.cost));
    describe(problemOf(m_comparison), m_comparison.warning);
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
    const bool isOfVariety = !m_comparison.indicator.empty();
    const QString tested = m_comparison.testsCost ? m_comparison.tested() + QString(" to the target")
                           : isOfVariety          ? m_comparison.tested()
                                                  : "best scores";
    const QString median = "The median to the target. A run that missed it counts as infinite. ";
    const bool hasSuccesses = std::ranges::any_of(m_comparison.groups, &RunGroup::successes);
    const bool showsEpisodes = hasSuccesses && m_comparison.counts(Against::Episodes);
    std::vector<std::pair<QString, QString>> columns{
        {"Runs", "Double-click a row to watch its first run."},
        {"Reached the target", "The runs that stopped at the target."},
        {isOfVariety ? "Median " + QString::fromStdString(m_comparison.indicator) : "Median best",
         "The median of the runs' final scores."},
        {measureOf(m_comparison.cost).title + QString(" to it (95% interval)"),
         median + "The interval needs six runs."},
        {"Beats the baseline",
         "The chance that one of these runs beats one of the baseline's, in " + tested + ". 50% is no difference."},
        {"p", "Of a two-sided Mann–Whitney test against the baseline, on " + tested + "."},
        {"p, corrected", "By Holm's method, for testing several rows at once."}};
    const bool costsEpisodes = m_comparison.cost == Against::Episodes;
    if (showsEpisodes)
        columns.insert(columns.end(), {{costsEpisodes ? "Evaluations" : "Episodes", median}, {"Steps", median}});
    for (const auto& column : columns)
        headings << column.first;

    std::vector<QStringList> rows;
    for (const RunGroup& group : m_comparison.groups) {
        const bool isBaseline = int(rows.size()) == m_comparison.baseline;
        QStringList& row = rows.emplace_back();
        for (const std::string& value : group.values)
            row << QString::fromStdString(value);
        const auto runs = double(group.runs.size());
        row << formatNumber(runs) << formatNumber(std::round(100 * group.successes / runs)) + "%"
            << formatNumber(group.indicator.value_or(group.best))
            << (hasSuccesses ? costText(costsEpisodes ? group.episodes : group.evaluations) : "–")
            << (isBaseline                 ? "is the baseline"
                : std::isnan(group.effect) ? "another problem"
                                           : formatNumber(std::round(100 * group.effect)) + "%")
            << chanceText(group.p) << chanceText(group.correctedP);
        if (showsEpisodes)
            row << formatNumber(std::round((costsEpisodes ? group.evaluations : group.episodes).median))
                << formatNumber(std::round(group.steps.median));
    }
    fillTable(headings, rows);
    for (std::size_t column = 0; column < columns.size(); ++column)
        table()
            .horizontalHeaderItem(int(m_comparison.keys.size() + column))
            ->setToolTip(plainTip(columns[column].second));
    for (int row = 0; row < int(rows.size()); ++row)
        table().item(row, 0)->setData(Qt::DecorationRole, scene().theme->seriesColour(row));
}

int CompareWorkspace::rowToWatch() const
{
    return m_comparison.groups.empty() ? -1 : std::max(table().currentRow(), 0);
}

void CompareWorkspace::paint(Canvas& canvas) const
{
    paintComparison(canvas, m_comparison, against());
}

Against CompareWorkspace::against() const
{
    return Against(m_against->currentIndex());
}

}
