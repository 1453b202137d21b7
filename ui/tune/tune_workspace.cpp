#include "ui/tune/tune_workspace.h"

#include "ui/numbers.h"
#include "ui/panels/widgets.h"

#include <QTableWidget>

namespace evoscope {

TuneWorkspace::TuneWorkspace(const Scene& scene)
    : Workspace(scene, "Study", "Let Evoscope search for the best settings of the run that you are watching.",
                Qt::Vertical)
{
    connect(&table(), &QTableWidget::currentCellChanged, &plots(), qOverload<>(&QWidget::update));
    present(nullptr);
}

void TuneWorkspace::present(std::shared_ptr<const StudyPlots> plots, const std::string& warning)
{
    m_plots = std::move(plots);
    const StudyData study = m_plots ? m_plots->study() : StudyData();
    describe(study.name, warning);
    QStringList headings{"Trial", "Score"};
    for (const Dimension& range : study.space)
        headings << QString::fromStdString(range.name);
    std::vector<QStringList> rows;
    for (const Trial& trial : study.trials) {
        const int number = int(rows.size());
        rows.push_back({formatNumber(number + 1) + (number == study.winner && !study.isWinnerRefuted() ? " ★" : ""),
                        trial.isRunning()     ? "…"
                        : trial.error.empty() ? formatNumber(trial.score, 4)
                                              : "failed"});
        for (const double value : trial.values)
            rows.back() << formatNumber(value, 3);
    }
    fillTable(headings, rows);
    for (int row = 0; row < int(rows.size()); ++row) {
        if (const std::string& error = study.trials[row].error; !error.empty())
            table().item(row, 1)->setToolTip(plainTip(QString::fromStdString(error)));
    }
}

int TuneWorkspace::rowToWatch() const
{
    if (!m_plots || m_plots->study().objective == StudyData::Objective::Printed)
        return -1;
    return table().currentRow() >= 0 ? table().currentRow() : m_plots->study().favourite();
}

void TuneWorkspace::paint(Canvas& canvas) const
{
    if (m_plots)
        m_plots->paint(canvas, canvas.isExport ? -1 : table().currentRow());
    else
        canvas.message("The first trials are on their way.");
}

QString statusOf(const StudyData& study)
{
    if (study.winner < 0)
        return QString("%1 of %2 trials").arg(study.ended()).arg(study.wanted);
    if (study.isWinnerRefuted())
        return QString("On fresh seeds, trial %1 did no better than the defaults: %2 against %3")
            .arg(QString::number(study.winner + 1), formatNumber(study.confirmed, 4), formatNumber(study.defaults, 4));
    if (std::isnan(study.confirmed))
        return QString("Trial %1 wins, with %2")
            .arg(study.winner + 1)
            .arg(formatNumber(study.trials[study.winner].score));
    return QString("On fresh seeds: %1 for trial %2, and %3 for the defaults")
        .arg(formatNumber(study.confirmed, 4), QString::number(study.winner + 1), formatNumber(study.defaults, 4));
}

}
