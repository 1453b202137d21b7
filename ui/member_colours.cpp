#include "ui/member_colours.h"

#include "ui/numbers.h"
#include "ui/variety.h"

#include <set>

namespace evoscope {
namespace {

constexpr int shadeCount = 16;

void giveOutShades(const RunData& run)
{
    for (const auto& [generation, snapshot] : run.snapshots) {
        std::set<int> living;
        for (const Member& member : snapshot->members)
            living.insert(member.group);
        std::vector<int> elders;
        for (const int group : living) {
            const auto near = std::span(elders).last(std::min<std::size_t>(elders.size(), shadeCount - 1));
            constexpr int farStep = 7; // Nearly opposite on the wheel, and it reaches every shade.
            int shade = elders.empty() ? 0 : (elders.back() + farStep) % shadeCount;
            while (std::ranges::count(near, shade) > 0)
                shade = (shade + farStep) % shadeCount;
            elders.push_back(run.groupShades.try_emplace(group, shade).first->second);
        }
    }
}

bool hasGroups(const Snapshot& snapshot)
{
    return !snapshot.members.empty() && snapshot.members.front().group >= 0;
}

}

QColor groupColour(const Scene& scene, int group)
{
    std::map<int, int>& shades = scene.run->groupShades;
    if (!shades.contains(group))
        giveOutShades(*scene.run);
    const int shade = shades.try_emplace(group, group % shadeCount).first->second;
    const bool isDark = scene.theme == &Theme::dark();
    const int hue = (205 + shade * 360 / shadeCount) % 360;
    const int dimming = hue > 45 && hue < 190 ? 22 : 0; // Yellows and greens look lighter.
    return QColor::fromHsl(hue, 165, (isDark ? 170 : 122) - shade % 2 * 24 - dimming);
}

QColor memberColour(const Scene& scene, const Snapshot& snapshot, int member, bool byScore)
{
    if (!byScore && hasGroups(snapshot))
        return groupColour(scene, snapshot.members[member].group);
    return scene.theme->sequential(1 - member / std::max(1.0, double(snapshot.members.size()) - 1));
}

QStringList memberDescription(const Scene& scene, const Snapshot& snapshot, int member)
{
    const Member& described = snapshot.members[member];
    QStringList rows{QString("Member %1").arg(member + 1),
                     scene.run->scoreName() + " " + formatNumber(described.score)};
    if (described.group >= 0)
        rows << QString("Species %1").arg(described.group + 1);
    for (const auto& [name, value] : varietyFacts(*scene.run, snapshot.variety, member))
        rows << name + " " + value;
    return rows;
}

QImage sequentialRamp(const Theme& theme, int steps)
{
    QImage ramp(steps, 1, QImage::Format_RGB32);
    for (int step = 0; step < steps; ++step)
        ramp.setPixelColor(step, 0, theme.sequential(step / (steps - 1.0)));
    return ramp;
}

double drawMemberKey(Canvas& canvas, QPointF corner, const Snapshot& snapshot, bool byScore)
{
    const Qt::Alignment toTheLeft = Qt::AlignRight | Qt::AlignVCenter;
    if (!byScore && hasGroups(snapshot)) {
        canvas.text(corner, toTheLeft, "coloured by species", canvas.theme.muted);
        return Canvas::widthOf("coloured by species");
    }
    const QRectF scale(corner.x() - Canvas::widthOf("better") - 54, corner.y() - 3, 48, 6);
    canvas.cells(scale, sequentialRamp(canvas.theme, 12), false);
    canvas.text(corner, toTheLeft, "better", canvas.theme.muted);
    canvas.text({scale.left() - 6, corner.y()}, toTheLeft, "worse", canvas.theme.muted);
    return corner.x() - scale.left() + 6 + Canvas::widthOf("worse");
}

}
