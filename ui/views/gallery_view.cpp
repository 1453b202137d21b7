#include "ui/family_ui.h"
#include "ui/member_colours.h"
#include "ui/numbers.h"

namespace evoscope {
namespace {

constexpr QSizeF smallestTile(96, 104);
constexpr int mostTiles = 24;

/// The number of columns that gives the largest tiles.
int columnsForTiles(int count, QSizeF room)
{
    const auto side = [&](int columns) {
        return std::min(room.width() / columns / 1.25, room.height() / std::ceil(double(count) / columns));
    };
    int best = 1;
    for (int columns = 2; columns <= count; ++columns)
        best = side(columns) > side(best) ? columns : best;
    return best;
}

void drawTile(Canvas& canvas, QRectF tile, const Snapshot& snapshot, int place)
{
    const Theme& theme = canvas.theme;
    const Member& member = snapshot.members[place];
    const bool isHovered = canvas.state.pointer && tile.contains(*canvas.state.pointer);
    const bool isSelected =
        canvas.scene.member() == place || (member.group >= 0 && canvas.scene.focus.group == member.group);
    canvas.painter.setPen(QPen(isSelected ? theme.text : isHovered ? theme.muted : theme.grid, isSelected ? 2 : 1));
    canvas.painter.setBrush(Qt::NoBrush);
    canvas.painter.drawRoundedRect(tile, 6, 6);
    Canvas picture = canvas.part(tile.adjusted(4, 4, -4, -20));
    uiOf(*canvas.scene.run).thumbnail(picture, place);

    QRectF line(tile.left() + 8, tile.bottom() - 20, tile.width() - 16, 18);
    if (member.group >= 0) {
        canvas.dot({line.left() + 4, line.center().y()}, 4, groupColour(canvas.scene, member.group));
        line.setLeft(line.left() + 12);
    }
    const QString score = Canvas::elided(formatNumber(member.score), line.width());
    const QString name =
        member.group >= 0 ? QString("Species %1").arg(member.group + 1) : QString("Member %1").arg(place + 1);
    canvas.text({line.right(), line.center().y()}, Qt::AlignRight | Qt::AlignVCenter, score, theme.text);
    if (Canvas::widthOf(name + score) + 8 < line.width())
        canvas.text({line.left(), line.center().y()}, Qt::AlignLeft | Qt::AlignVCenter, name, theme.muted);
    canvas.targets << tile.center();
    if (isHovered)
        canvas.focusAtPointer = Focus::onMember(snapshot, place);
}

void paintGallery(Canvas& canvas)
{
    const Snapshot* snapshot = canvas.scene.snapshot();
    if (!snapshot || snapshot->members.empty()) {
        canvas.message(withoutMembers(snapshot));
        return;
    }
    const QRectF room = canvas.area.adjusted(8, 2, -8, -22);
    const int fitting =
        std::max(1, int(room.width() / smallestTile.width())) * std::max(1, int(room.height() / smallestTile.height()));
    const bool hasSpecies = snapshot->members.front().group >= 0;
    const std::vector<int> places =
        representatives(*snapshot, std::min(fitting, hasSpecies ? mostTiles : mostTiles / 2));
    const int count = int(places.size());
    const int columns = columnsForTiles(count, room.size());
    const QSizeF pitch(room.width() / columns, room.height() / std::ceil(double(count) / columns));
    for (int tile = 0; tile < count; ++tile) {
        const int row = tile / columns;
        const QPointF corner = room.topLeft() + QPointF(tile % columns * pitch.width(), row * pitch.height());
        drawTile(canvas, QRectF(corner, pitch).adjusted(3, 3, -3, -3), *snapshot, places[tile]);
    }
    const int species = int(representatives(*snapshot, 10'000).size());
    QStringList caption{!hasSpecies        ? "From the best to the worst"
                        : count == species ? "The best of each species"
                                           : QString("The best of %1 of %2 species").arg(count).arg(species)};
    if (const char* note = uiOf(*canvas.scene.run).thumbnailNote)
        caption << note;
    canvas.caption(caption);
}

}

ViewKind galleryView()
{
    return {"gallery", "Gallery", paintGallery};
}

}
