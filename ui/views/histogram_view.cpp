#include "ui/member_colours.h"
#include "ui/plots/plot.h"
#include "ui/views/view.h"

namespace evoscope {
namespace {

void paintHistogram(Canvas& canvas)
{
    const Snapshot* snapshot = canvas.scene.snapshot();
    if (!snapshot || snapshot->histogram.counts.empty() ||
        !std::isfinite(snapshot->histogram.range[1] - snapshot->histogram.range[0])) {
        canvas.message("There are no scores yet.");
        return;
    }
    const std::vector<int>& counts = snapshot->histogram.counts;
    const double best = snapshot->histogram.range[0];
    double width = (snapshot->histogram.range[1] - best) / double(counts.size());
    Range scores;
    scores.include(best);
    scores.include(snapshot->histogram.range[1]);
    if (width == 0) {
        width = std::max(std::abs(best), 1.0) / 1000;
        scores = {best - 16 * width, best + 16 * width};
    }

    const RunData& run = *canvas.scene.run;
    const Plot plot(canvas, {run.scoreName(), scores}, {"Members", {0, double(std::ranges::max(counts))}, false, true});
    for (std::size_t bin = 0; bin < counts.size(); ++bin) {
        const double from = best + width * double(bin);
        const QRectF bar = QRectF(plot.clampedAt(from, 0), plot.clampedAt(from + width, counts[bin])).normalized();
        if (counts[bin] > 0 && bar.width() > 1)
            canvas.painter.fillRect(bar.adjusted(0.5, bar.height() < 1 ? -1 : 0, -0.5, 0),
                                    canvas.theme.seriesColour(run.colour));
    }
    if (const auto member = canvas.scene.member()) {
        if (const QPointF foot = plot.at(snapshot->members[*member].score, 0);
            plot.frame().adjusted(-1, -1, 1, 1).contains(foot) && std::isfinite(foot.x()))
            canvas.ring(foot, 4);
    }
    if (const auto score = plot.pointerX(); score && !snapshot->members.empty()) {
        const auto nearest = std::ranges::min_element(snapshot->members, {}, [&](const Member& member) {
            return std::fmin(std::abs(member.score - *score), INFINITY);
        });
        const int member = int(nearest - snapshot->members.begin());
        canvas.focusAtPointer = Focus::onMember(*snapshot, member);
        canvas.tooltip(memberDescription(canvas.scene, *snapshot, member));
    }
}

}

ViewKind histogramView()
{
    return {"histogram", "Scores", paintHistogram};
}

}
