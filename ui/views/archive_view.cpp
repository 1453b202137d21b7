#include "ui/member_colours.h"
#include "ui/plots/plot.h"
#include "ui/variety.h"

#include <numeric>

namespace evoscope {
namespace {

const QString acrossArchive = "Across";
const QString upArchive = "Up";
const QString byFreshScores = "Colour by fresh episodes";
const QString dividesCells = "Divide cells by the other descriptors";

/// One side of the heat map. Its cells follow one descriptor, and each may be divided by another.
struct ArchiveSide {
    const Variety& variety;
    const std::vector<Descriptor>& descriptors;
    int axis;
    int inner = -1;

    int groupsOf(int which) const { return which < 0 ? 1 : (variety.cells[which] - 1) / variety.stride + 1; }
    int size() const { return groupsOf(axis) * groupsOf(inner); }

    int placeOf(int member) const
    {
        const auto groupOf = [&](int which) {
            return descriptors[which].range.cellOf(variety.measure(member, which), variety.cells[which]) /
                   variety.stride;
        };
        return groupOf(axis) * groupsOf(inner) + (inner < 0 ? 0 : groupOf(inner));
    }

    /// The descriptor's value where that place begins. The last group of cells may reach beyond the range.
    double edge(int place) const
    {
        const DescriptorRange& range = descriptors[axis].range;
        return std::lerp(range.low, range.high, double(place) / groupsOf(inner) * variety.stride / variety.cells[axis]);
    }

    Axis plotAxis() const
    {
        const std::string within = inner < 0 ? "" : ", and within each cell " + descriptors[inner].name;
        return {QString::fromStdString(descriptors[axis].name + within), {edge(0), edge(size())}};
    }
};

class ArchivePainter {
public:
    ArchivePainter(Canvas& canvas, const Snapshot& snapshot)
        : m_canvas(canvas), m_snapshot(snapshot), m_variety(snapshot.variety),
          m_across{m_variety, canvas.scene.run->problem.criteria.descriptors, canvas.state.choices.at(acrossArchive)},
          m_up{m_variety, m_across.descriptors, canvas.state.choices.at(upArchive)},
          m_isFresh(canvas.isOn(byFreshScores) && !m_variety.freshScores.empty())
    {
        for (int axis = 0; axis < m_variety.axes() && canvas.isOn(dividesCells); ++axis) {
            if (axis != m_across.axis && axis != m_up.axis && m_across.axis != m_up.axis)
                (m_across.inner < 0 ? m_across : m_up).inner = axis;
        }
    }

    void paint() { m_across.axis == m_up.axis ? paintProfile() : paintHeatMap(); }

private:
    double scoreOf(int member) const
    {
        return m_isFresh ? m_variety.freshScores[member] : m_snapshot.members[member].score;
    }

    QString scoreName() const { return m_isFresh ? "On fresh episodes" : m_canvas.scene.run->scoreName(); }

    /// The best member at each place, row by row from the bottom; negative where there is none.
    std::vector<int> bestAtEachPlace(int rows) const
    {
        std::vector<int> best(std::size_t(m_across.size()) * rows, -1);
        for (auto member = int(m_snapshot.members.size()); member-- > 0;)
            best[(rows > 1 ? m_up.placeOf(member) : 0) * m_across.size() + m_across.placeOf(member)] = member;
        return best;
    }

    /// From the worst to the best. A few very poor elites would otherwise take most of the colours.
    std::pair<double, double> colourRange(const std::vector<int>& shown) const
    {
        const double sign = m_canvas.scene.run->problem.objective.maximizes ? 1 : -1;
        std::vector<double> merits;
        for (const int member : shown) {
            if (member >= 0 && std::isfinite(scoreOf(member)))
                merits.push_back(sign * scoreOf(member));
        }
        if (merits.empty())
            return {NAN, NAN};
        const auto worst = merits.begin() + std::ssize(merits) / 50;
        std::ranges::nth_element(merits, worst);
        return {sign * *worst, sign * std::ranges::max(merits)};
    }

    void paintHeatMap()
    {
        const int columns = m_across.size();
        const int rows = m_up.size();
        const std::vector<int> shown = bestAtEachPlace(rows);
        const auto [worst, best] = colourRange(shown);
        const QImage ramp = sequentialRamp(m_canvas.theme, 256);
        QImage image(columns, rows, QImage::Format_RGB32);
        const QRgb vacant = mixed(m_canvas.theme.card, m_canvas.theme.grid, 0.35).rgb();
        for (int place = 0; const int member : shown) {
            const double share = member < 0 ? 0 : best == worst ? 1 : (scoreOf(member) - worst) / (best - worst);
            image.setPixel(place % columns, rows - 1 - place / columns,
                           member < 0 ? vacant : ramp.pixel(int(255 * std::fmin(std::fmax(share, 0), 1)), 0));
            ++place;
        }

        Axis y = m_up.plotAxis();
        y.title = Canvas::elided(y.title, m_canvas.area.width() / 2.2);
        y.isPadded = false;
        Axis x = m_across.plotAxis();
        x.isSquare = x.range.width() == y.range.width();
        const Plot plot(m_canvas, x, y);
        const auto corner = [&](int column, int row) { return plot.at(m_across.edge(column), m_up.edge(row)); };
        m_canvas.cells({corner(0, rows), corner(columns, 0)}, image, false, plot.frame());
        QList<QLineF> borders;
        for (int column = 0; column < columns && m_across.inner >= 0; column += m_across.groupsOf(m_across.inner))
            borders.append({corner(column, 0), corner(column, rows)});
        for (int row = 0; row < rows && m_across.inner >= 0; row += m_up.groupsOf(m_up.inner))
            borders.append({corner(0, row), corner(columns, row)});
        m_canvas.lines(borders, plot.frame(), m_canvas.theme.card, 2);
        drawColourScale(m_canvas, scoreName(), worst, best);

        const auto boxOf = [&](int member) {
            const QPoint place(m_across.placeOf(member), m_up.placeOf(member));
            return QRectF(corner(place.x(), place.y() + 1), corner(place.x() + 1, place.y()));
        };
        std::optional<int> hovered;
        if (plot.pointerX()) {
            const QPointF within = *m_canvas.state.pointer - corner(0, 0);
            const QPointF whole = corner(columns, rows) - corner(0, 0);
            const double column = within.x() / whole.x() * columns;
            const double row = within.y() / whole.y() * rows;
            if (column >= 0 && column < columns && row >= 0 && row < rows &&
                shown[int(row) * columns + int(column)] >= 0)
                hovered = shown[int(row) * columns + int(column)];
        }
        finish(
            plot, hovered, [&](int member) { return boxOf(member).center(); },
            clip(std::min(boxOf(0).width(), boxOf(0).height()) / 2, 5.0, 14.0));
    }

    /// Along one descriptor, the score is the height.
    void paintProfile()
    {
        const std::vector<int> shown = bestAtEachPlace(1);
        Axis y{scoreName()};
        for (const int member : shown)
            y.range.include(member < 0 ? NAN : scoreOf(member));
        const Plot plot(m_canvas, m_across.plotAxis(), y);
        const auto placeOf = [&](int member) {
            const int place = m_across.placeOf(member);
            return plot.at(std::midpoint(m_across.edge(place), m_across.edge(place + 1)), scoreOf(member));
        };
        std::optional<int> hovered;
        for (std::size_t place = 0; place < shown.size(); place += shown.size() / 5000 + 1) {
            if (shown[place] < 0 || !plot.frame().contains(placeOf(shown[place])))
                continue;
            m_canvas.dot(placeOf(shown[place]), 3, m_canvas.theme.seriesColour(m_canvas.scene.run->colour));
            hovered = m_canvas.isNearerToPointer(placeOf(shown[place]),
                                                 hovered ? std::optional(placeOf(*hovered)) : std::nullopt)
                          ? shown[place]
                          : hovered;
        }
        finish(plot, hovered, placeOf, 6);
    }

    void finish(const Plot& plot, std::optional<int> hovered, const std::function<QPointF(int)>& placeOf, double radius)
    {
        for (const int member : representatives(m_snapshot, 100))
            m_canvas.targets.append(placeOf(member));
        for (const std::optional<int> marked : {m_canvas.scene.member(), hovered}) {
            if (marked && plot.frame().contains(placeOf(*marked)))
                m_canvas.ring(placeOf(*marked), radius);
        }
        if (m_variety.stride > 1 && m_canvas.area.width() > 500)
            m_canvas.text(m_canvas.area.bottomRight() - QPointF(20, 14), Qt::AlignRight | Qt::AlignTop,
                          "Cells are joined until the run rests", m_canvas.theme.muted);
        if (hovered)
            pointAtMember(m_canvas, m_snapshot, *hovered);
    }

    Canvas& m_canvas;
    const Snapshot& m_snapshot;
    const Variety& m_variety;
    ArchiveSide m_across;
    ArchiveSide m_up;
    bool m_isFresh;
};

void paintArchive(Canvas& canvas)
{
    const Snapshot* snapshot = canvas.scene.snapshot();
    if (!snapshot || snapshot->variety.cells.empty())
        canvas.message(beforeFirstGeneration);
    else if (snapshot->members.empty())
        canvas.message("The archive is still empty.");
    else
        ArchivePainter(canvas, *snapshot).paint();
}

}

ViewKind archiveView()
{
    return {.name = "archive",
            .title = "Archive",
            .paint = paintArchive,
            .suits = keeps<Keeps::Elites>,
            .options = {{byFreshScores}, {dividesCells, always}},
            .choices = {{acrossArchive, measureNames}, {upArchive, measureNames, 1}}};
}

}
