#include "ui/panels/headline.h"

#include "ui/family_ui.h"
#include "ui/numbers.h"
#include "ui/plots/canvas.h"
#include "ui/variety.h"

#include <QRegularExpression>

namespace evoscope {
namespace {

QString stateText(const Scene& scene)
{
    const RunData& run = *scene.run;
    if (scene.isReviewing)
        return run.outcome + ", playing back";
    constexpr std::array names{
        "Loading", "Running", "Paused", "Finished", "Following another program", "Stopped by an error"};
    if (run.isPausing)
        return "Pausing";
    if (!run.activity.isEmpty())
        return run.activity;
    return run.state == RunState::Finished ? run.outcome : names[int(run.state)];
}

/// Rounded up, so that it stays true.
QString gapText(double gap)
{
    const int decimals = gap < 0.001 ? 2 : gap < 0.1 ? 1 : 0;
    const double steps = std::pow(10, decimals);
    return QLocale().toString(std::ceil(100 * gap * steps) / steps, 'f', decimals) + "%";
}

Facts figuresOf(const Scene& scene)
{
    const RunData& run = *scene.run;
    const i64 generation =
        scene.isReviewing ? run.history.generations() : std::min(scene.generation(), run.history.generations());
    const Statistics row = generation > 0 ? run.history.at(generation)
                                          : Statistics{.best = scene.snapshot() ? scene.snapshot()->best : NAN};

    Facts figures{{"Best", formatWithUnit(row.best, run.problem.objective.unit)}};
    if (const auto gap = gapAtMost(row.best, run.lowerBound))
        figures.emplace_back("Proven", *gap > 0 ? "at most " + gapText(*gap) + " above optimal" : "optimal");
    for (const auto own = uiOf(run).headline; const auto& figure : own ? own(run, row) : Facts())
        (figure.first == figures.front().first ? figures.front() : figures.emplace_back()) = figure;
    std::ranges::move(varietyHeadline(run, row), std::back_inserter(figures));
    figures.emplace_back("Generation", formatNumber(row.generation));
    if (!run.diversityName().isEmpty())
        figures.emplace_back(run.diversityName(), formatNumber(row.diversity, 3));
    figures.emplace_back("Evaluations", formatNumber(row.evaluations));
    figures.emplace_back("Computing time", formatDuration(row.seconds));
    return figures;
}

}

Headline::Headline(const Scene& scene) : m_scene(scene)
{
    setFixedHeight(42);
}

void Headline::paintEvent(QPaintEvent*)
{
    if (!m_scene.run)
        return;
    QPainter painter(this);
    const ViewState state;
    Canvas canvas(painter, rect(), m_scene, state, false);
    const RunData& run = *m_scene.run;

    const QString status = Canvas::elided(stateText(m_scene), width() / 3.0, 13);
    const double statusLeft = width() - Canvas::widthOf(status, 13) - 24;
    const QColor light = run.state == RunState::Failed     ? canvas.theme.error
                         : run.state == RunState::Running  ? canvas.theme.text
                         : run.state == RunState::Finished ? canvas.theme.accent()
                                                           : canvas.theme.muted;
    canvas.dot({statusLeft + 6, 21}, 4, light);
    canvas.text({statusLeft + 16, 21}, Qt::AlignLeft | Qt::AlignVCenter, status, canvas.theme.text, 13);
    if (!run.isLoaded())
        return;

    double left = 12;
    for (const auto& [name, value] : figuresOf(m_scene)) {
        // By the number of digits, not their shapes, so that nothing jitters.
        static const QRegularExpression digit(R"(\d)");
        const QString even = QString(value).replace(digit, "4");
        const QFontMetricsF metrics(interfaceFont(18, QFont::DemiBold));
        const double cell =
            std::max({Canvas::widthOf(name), metrics.horizontalAdvance(even), metrics.horizontalAdvance(value) - 12}) +
            28;
        if (left + cell - 12 > statusLeft)
            break;
        canvas.text({left, 4}, Qt::AlignLeft | Qt::AlignTop, name, canvas.theme.muted);
        painter.setFont(interfaceFont(18, QFont::DemiBold));
        painter.setPen(canvas.theme.text);
        painter.drawText(QPointF(left, 35), value);
        left += cell;
    }
}

}
