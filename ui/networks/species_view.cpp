#include "ui/member_colours.h"
#include "ui/networks/network_ui.h"
#include "ui/numbers.h"
#include "ui/plots/plot.h"

namespace evoscope {
namespace {

/// One species' band, left to right.
struct Ribbon {
    QPolygonF lower;
    QPolygonF upper;

    QPolygonF outline() const
    {
        QPolygonF back = lower;
        std::ranges::reverse(back);
        return upper + back;
    }
};

/// Snapshots with species, about three pixels apart.
std::vector<const Snapshot*> samples(const Snapshots& snapshots, const Plot& plot)
{
    std::vector<const Snapshot*> chosen;
    for (const auto& [generation, snapshot] : snapshots) {
        const auto x = [&](const Snapshot* shown) { return plot.at(double(shown->generation), 0).x(); };
        const bool isLast = generation == snapshots.rbegin()->first;
        if (!snapshot->as<NetworkSnapshot>().species.empty() &&
            (chosen.empty() || isLast || x(snapshot.get()) - x(chosen.back()) >= 3))
            chosen.push_back(snapshot.get());
    }
    return chosen;
}

/// Stacks in birth order. A species has no height in the snapshots just before and after its life.
std::map<int, Ribbon> ribbonsOf(const std::vector<const Snapshot*>& snapshots, const Plot& plot)
{
    std::map<int, Ribbon> ribbons;
    for (std::size_t index = 0; index < snapshots.size(); ++index) {
        std::map<int, double> sizes;
        for (std::size_t near = index > 0 ? index - 1 : 0; near <= std::min(index + 1, snapshots.size() - 1); ++near) {
            for (const SpeciesSummary& species : snapshots[near]->as<NetworkSnapshot>().species)
                sizes[species.id] += near == index ? species.size : 0;
        }
        const auto generation = double(snapshots[index]->generation);
        double below = 0;
        for (const auto& [id, size] : sizes) {
            for (int side = 0; side < (snapshots.size() == 1 ? 2 : 1); ++side) {
                ribbons[id].lower.append(plot.clampedAt(generation + side, below));
                ribbons[id].upper.append(plot.clampedAt(generation + side, below + size));
            }
            below += size;
        }
    }
    return ribbons;
}

void label(Canvas& canvas, const Plot& plot, int id, const Ribbon& ribbon, QList<QPointF>& taken)
{
    const auto thickness = [&](qsizetype i) { return ribbon.lower[i].y() - ribbon.upper[i].y(); };
    const auto place = [&](qsizetype i) { return (ribbon.lower[i] + ribbon.upper[i]) / 2; };
    std::optional<qsizetype> widest;
    for (qsizetype i = 0; i < ribbon.lower.size(); ++i) {
        const double margin = std::min(place(i).x() - place(0).x(), ribbon.lower.back().x() - place(i).x());
        if (margin > 14 && plot.frame().adjusted(12, 0, -12, 0).contains(place(i)) &&
            thickness(i) > (widest ? thickness(*widest) : 13))
            widest = i;
    }
    const auto isInTheWay = [&](QPointF other) { return QRectF(-18, -11, 36, 22).contains(other - place(*widest)); };
    if (widest && std::ranges::none_of(taken, isInTheWay))
        canvas.text(taken.emplace_back(place(*widest)), Qt::AlignCenter, QString::number(id + 1), canvas.theme.text,
                    10);
}

/// The generation in which it had the most members.
i64 peakGenerationOf(int id, const Snapshots& snapshots)
{
    std::pair<int, i64> largest;
    for (const auto& [generation, snapshot] : snapshots) {
        for (const SpeciesSummary& species : snapshot->as<NetworkSnapshot>().species)
            largest = std::max(largest, {species.id == id ? species.size : 0, generation});
    }
    return largest.second;
}

void paintSpecies(Canvas& canvas)
{
    const Snapshot* shown = canvas.scene.snapshot();
    if (!shown || shown->as<NetworkSnapshot>().species.empty()) {
        canvas.message("There are no species yet.");
        return;
    }
    double population = 0;
    for (const SpeciesSummary& species : shown->as<NetworkSnapshot>().species)
        population += species.size;
    const Snapshots& snapshots = canvas.scene.run->snapshots;
    Plot plot(canvas, {"Generation", {1, std::max(2.0, double(snapshots.rbegin()->first))}, false, true},
              {"Members", {0, population}, false, true});

    const Theme& theme = canvas.theme;
    const std::map<int, Ribbon> ribbons = ribbonsOf(samples(snapshots, plot), plot);
    for (const auto& [id, ribbon] : ribbons) {
        const QPolygonF outline = ribbon.outline();
        if (canvas.state.pointer && outline.containsPoint(*canvas.state.pointer, Qt::OddEvenFill))
            canvas.focusAtPointer = Focus{.group = id};
        const auto member = canvas.scene.member();
        const bool isLit = canvas.scene.focus.group == id || canvas.focusAtPointer == Focus{.group = id} ||
                           (member && shown->members[*member].group == id);
        canvas.painter.setPen(Qt::NoPen);
        canvas.painter.setBrush(mixed(theme.card, groupColour(canvas.scene, id), isLit ? 0.95 : 0.58));
        canvas.painter.drawPolygon(outline);
    }
    QList<QPointF> labelled;
    for (const auto& [id, ribbon] : ribbons)
        label(canvas, plot, id, ribbon, labelled);
    canvas.targets = labelled;
    if (canvas.scene.cursor)
        plot.marker(double(shown->generation), theme.text);

    if (canvas.focusAtPointer) {
        const int id = canvas.focusAtPointer->group.value_or(0);
        const auto alive = std::ranges::find(shown->as<NetworkSnapshot>().species, id, &SpeciesSummary::id);
        if (alive == shown->as<NetworkSnapshot>().species.end()) {
            canvas.focusAtPointer = Focus{.group = id, .generation = peakGenerationOf(id, snapshots)};
            canvas.tooltip({QString("Species %1").arg(id + 1),
                            "Not alive in generation " + formatNumber(double(shown->generation)),
                            "Click to go to when it lived"});
        } else {
            canvas.tooltip({QString("Species %1").arg(id + 1), counted(alive->size, "member"),
                            "Best " + formatNumber(alive->top), "Click to see its champion"});
        }
    }
}

}

ViewKind speciesView()
{
    return {"species", "Species", paintSpecies, evolvesGraphs};
}

}
