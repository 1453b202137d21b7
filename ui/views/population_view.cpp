#include "ui/member_colours.h"
#include "ui/numbers.h"
#include "ui/views/view.h"

namespace evoscope {
namespace {

/// Of the last few snapshots together, so that the scale follows the population slowly.
QRectF extentOfMap(const Scene& scene)
{
    constexpr int remembered = 12;
    const Snapshots& all = scene.run->snapshots;
    QSizeF reach(0, 0);
    auto entry = std::make_reverse_iterator(all.upper_bound(scene.snapshot()->generation));
    for (int age = 0; age < remembered && entry != all.rend(); ++age, ++entry) {
        const double weight = 1 - 0.5 * age / remembered;
        for (const Member& member : entry->second->members) {
            if (std::isfinite(member.x + member.y))
                reach = reach.expandedTo(QSizeF(std::abs(member.x), std::abs(member.y)) * weight);
        }
    }
    return {QPointF(-reach.width(), -reach.height()), 2 * reach};
}

void paintPopulationMap(Canvas& canvas)
{
    const Scene& scene = canvas.scene;
    const Snapshot* snapshot = scene.snapshot();
    if (!snapshot || snapshot->members.empty()) {
        canvas.message(withoutMembers(snapshot));
        return;
    }
    const QRectF room = canvas.area.adjusted(20, 12, -20, -34);
    canvas.mapEvenly(room, extentOfMap(scene));
    const Mapping mapping = canvas.mapping.value_or(Mapping());
    const int count = int(snapshot->members.size());
    const double radius = clip(std::sqrt(room.width() * room.height() / count) / 9, 2.2, 7.0);
    const auto placeOf = [&](int member) {
        return mapping.toPixels(snapshot->members[member].x, snapshot->members[member].y);
    };
    const auto isInView = [&](int member) {
        return std::isfinite(placeOf(member).manhattanLength()) &&
               room.adjusted(-8, -4, 8, 4).contains(placeOf(member));
    };

    std::optional<int> hovered;
    for (int member = count - 1; member >= 0; member -= count / mostDots + 1) {
        if (!isInView(member))
            continue;
        const bool isDimmed = scene.focus.group && scene.focus.group != snapshot->members[member].group;
        canvas.dot(
            placeOf(member), radius,
            withAlpha(memberColour(scene, *snapshot, member, canvas.isOn(colourByScore)), isDimmed ? 0.15 : 0.8));
        canvas.targets.prepend(placeOf(member));
        const double nearest =
            hovered ? QLineF(placeOf(*hovered), canvas.state.pointer.value_or(QPointF())).length() : radius + 5;
        if (canvas.isNearPointer(placeOf(member), nearest))
            hovered = member;
    }
    if (isInView(0))
        canvas.dot(placeOf(0), radius / 2.5, canvas.theme.card);
    for (const std::optional<int> marked : {scene.member(), hovered}) {
        if (marked && isInView(*marked))
            canvas.ring(placeOf(*marked), radius + 3);
    }
    const double key =
        drawMemberKey(canvas, canvas.area.bottomRight() - QPointF(12, 12), *snapshot, canvas.isOn(colourByScore));
    canvas.caption({counted(count, "member"), "similar ones lie together", "the best has a hole"}, key + 12);
    if (hovered) {
        canvas.focusAtPointer = Focus::onMember(*snapshot, *hovered);
        canvas.tooltip(memberDescription(scene, *snapshot, *hovered));
    }
}

}

ViewKind populationView()
{
    return {.name = "population", .title = "Population map", .paint = paintPopulationMap, .options = {{colourByScore}}};
}

}
