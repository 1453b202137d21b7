#include "ui/bodies/body_ui.h"
#include "ui/bodies/solids.h"
#include "ui/member_colours.h"
#include "ui/numbers.h"

namespace evoscope {
namespace {

const QString raceEarlier = "Race earlier generations";

/// Its own type keeps it apart from the population's crowd, among the answers.
struct Race : Crowd {};

/// Up to five snapshots, from the first to the one that plays. Progress slows, so most are early ones.
std::vector<const Snapshot*> rivalsOf(const Scene& scene)
{
    std::vector<const Snapshot*> rivals;
    const i64 last = scene.episodeSnapshot()->generation;
    for (const double share : {0.5, 0.25, 0.1, 0.03, 0.0}) {
        const auto found = scene.run->snapshots.lower_bound(std::max<i64>(i64(share * double(last)), 1));
        if (found != scene.run->snapshots.end() && found->first < (rivals.empty() ? last : rivals.back()->generation))
            rivals.push_back(found->second.get());
    }
    return rivals;
}

class BodyPainter {
public:
    BodyPainter(Canvas& canvas, const Replay& lead)
        : m_canvas(canvas), m_scene(canvas.scene), m_body(*bodyOf(*m_scene.run)), m_model(m_body.model), m_lead(lead),
          m_start(placementsOf(m_model, std::span(m_body.constants).first(m_body.rules.layout.positions)))
    {
        canvas.isOn(raceEarlier) ? findRace() : findCrowd();
        m_steps = std::max(int(lead.frames.size()), m_crowd ? m_crowd->longestEpisode() : 0);
        m_step = bodyStep(m_scene, lead, m_steps);

        const QVector3D torso = torsoOf(m_start);
        for (const Solid& solid : solidsOf(m_start, true)) {
            m_reach = std::max(m_reach, (solid.centre - torso).length() + solid.reach());
            m_width =
                std::max(m_width, std::abs(QVector3D::dotProduct(solid.centre - torso, sideways())) + solid.radius);
        }
        if (const bodies::Geom* plane = m_model.ground()) {
            const auto& [centre, axes] = m_start.geoms[plane - m_model.geoms.data()];
            m_ground = {vectorOf(centre), {vectorOf(axes[0]), vectorOf(axes[1]), vectorOf(axes[2])}};
        } else {
            m_ground.origin.setZ(torso.z() - m_reach);
        }
    }

    void paint()
    {
        const QVector3D target = followed();
        const Camera camera(m_canvas, m_canvas.area.adjusted(0, 0, 0, -30), target,
                            (m_crowd ? 1.75f : 1.5f) * framedReach(), heading());
        m_canvas.painter.save();
        m_canvas.painter.setClipRect(m_canvas.area.adjusted(1, 0, -1, -34), Qt::IntersectClip);
        drawGround(m_canvas, camera, m_ground, target, m_reach + m_width);
        drawSolids(m_canvas, camera, solidsOf(m_start, false), false);
        drawOthers(camera);
        if (const auto placed = placedAt(m_step)) {
            const std::vector<Solid> solids = solidsOf(*placed, true);
            drawShadows(m_canvas, camera, m_ground, solids, 0.24);
            drawSolids(m_canvas, camera, solids, false);
        }
        for (const auto& [place, words] : m_labels)
            m_canvas.text(place, Qt::AlignHCenter | Qt::AlignBottom, words, m_canvas.theme.text);
        m_canvas.painter.restore();
        drawCaption();
        if (m_hovered && m_members) {
            m_canvas.focusAtPointer = Focus::onMember(*m_members, *m_hovered);
            m_canvas.tooltip(memberDescription(m_scene, *m_members, *m_hovered));
        }
    }

private:
    void findCrowd()
    {
        if (m_canvas.isOn(showCrowd))
            std::tie(m_crowd, m_members) = knownCrowdOf(m_scene);
    }

    void findRace()
    {
        m_rivals = rivalsOf(m_scene);
        if (m_rivals.empty())
            return;
        const auto reply = m_scene.run->answers->get<Race>(
            raceQuestion(m_rivals), [](const Archive& answer) { return Race{crowdFrom(answer)}; }, 1);
        if (reply.isCurrent && reply.content && reply.content->figures.size() == m_rivals.size())
            m_crowd = reply.content;
    }

    float heading() const { return std::atan2(m_body.rules.forwardY, m_body.rules.forwardX); }
    QVector3D sideways() const { return {-std::sin(heading()), std::cos(heading()), 0}; }
    QVector3D torsoOf(const bodies::Placements& placed) const
    {
        return vectorOf(placed.links[m_body.measuring.torso].centre);
    }

    /// Empty for a body that has blown up.
    std::optional<bodies::Placements> placed(const std::vector<float>& positions) const
    {
        if (positions.size() != m_model.defaultPositions.size() ||
            !std::ranges::all_of(positions, [](float value) { return std::abs(value) < 1e6f; }))
            return std::nullopt;
        bodies::Placements all = placementsOf(m_model, positions);
        const auto isFinite = [](const bodies::Placement& one) { return std::isfinite(one.axes[0][0]); };
        return std::ranges::all_of(all.links, isFinite) ? std::optional(std::move(all)) : std::nullopt;
    }

    std::optional<bodies::Placements> placedAt(double step) const
    {
        const auto last = double(m_lead.frames.size() - 1);
        step = std::clamp(step, 0.0, last);
        std::vector<float> positions = m_lead.frames[std::size_t(step)].positions;
        const std::vector<float>& next = m_lead.frames[std::size_t(std::min(step + 1, last))].positions;
        for (std::size_t index = 0; index < std::min(positions.size(), next.size()); ++index)
            positions[index] = std::lerp(positions[index], next[index], float(step - std::floor(step)));
        return placed(positions);
    }

    /// Of the body, from where the camera aims.
    float framedReach() const
    {
        const QVector3D torso = torsoOf(m_start);
        const QVector3D aim = torso - m_ground.axes[2] * (0.25f * std::min(m_ground.heightOf(torso), m_reach));
        float reach = 0.5f * m_reach;
        for (const Solid& solid : solidsOf(m_start, true))
            reach = std::max(reach, (solid.centre - aim).length() + solid.reach());
        return reach;
    }

    /// Averaged over half a second, and at a steady height, so that the camera does not shake with each stride.
    QVector3D followed() const
    {
        const double now = std::min(m_step, double(m_lead.frames.size() - 1));
        const double span = std::min({0.25 * m_lead.stepsPerSecond, now, double(m_lead.frames.size() - 1) - now});
        QVector3D mean;
        for (int sample = -4; sample <= 4; ++sample)
            mean += torsoOf(placedAt(now + span * sample / 4).value_or(m_start)) / 9;
        const float usual = std::min(0.75f * m_ground.heightOf(torsoOf(m_start)), m_reach);
        const float height = m_ground.heightOf(mean);
        return mean + m_ground.axes[2] * (std::max(usual, height - 1.5f * m_reach) - height) +
               sideways() * (m_crowd ? 0.5f * m_reach : 0);
    }

    /// The body's own, or else the scenery.
    std::vector<Solid> solidsOf(const bodies::Placements& placed, bool isMoving, QVector3D shift = {}) const
    {
        std::vector<Solid> solids;
        for (std::size_t index = 0; const bodies::Geom& geom : m_model.geoms) {
            if (geom.shape != bodies::Geom::Shape::Plane && geom.colour[3] > 0 &&
                (m_model.links[geom.link].lastDof >= 0) == isMoving)
                solids.emplace_back(geom, placed.geoms[index], shift);
            ++index;
        }
        return solids;
    }

    /// Each has a lane beside the champion's, unless there is scenery that it would then seem to miss.
    void drawOthers(const Camera& camera)
    {
        constexpr std::size_t lanes = 8;
        const float laneWidth = solidsOf(m_start, false).empty() ? 2 * m_width + 0.25f * m_reach : 0;
        std::multimap<float, std::vector<Solid>, std::greater<>> farthestFirst;
        for (std::size_t index = 0; m_crowd && index < m_crowd->figures.size(); ++index) {
            const CrowdFigure& figure = m_crowd->figures[index];
            const auto pose = placed(m_crowd->positionsAt(figure, m_step));
            const QVector3D shift = sideways() * laneWidth * float(1 + index % lanes);
            const QVector3D torso = torsoOf(pose.value_or(m_start)) + shift;
            if (!pose || !camera.isAhead(torso, m_reach))
                continue;
            const QPointF place = camera.project(torso);
            const double reach = m_reach * camera.scaleAt(torso);
            if (!m_canvas.area.adjusted(-reach, -reach, reach, reach).contains(place))
                continue;
            if (m_canvas.area.contains(place))
                m_canvas.targets << place;
            if (!m_hovered && m_canvas.isNearPointer(place, std::max(0.3 * reach, 6.0)))
                m_hovered = figure.member;
            if (const QPointF above = place - QPointF(0, 0.6 * reach);
                !m_members && m_canvas.area.adjusted(45, 14, -45, -34).contains(above))
                m_labels.emplace_back(above, "Generation " + formatNumber(double(m_rivals[index]->generation)));

            std::vector<Solid> solids = solidsOf(*pose, true, shift);
            for (Solid& solid : solids)
                solid.colour = colourOf(figure, index);
            farthestFirst.emplace(camera.depthOf(torso), std::move(solids));
        }
        for (const auto& [depth, solids] : farthestFirst)
            drawShadows(m_canvas, camera, m_ground, solids, m_members ? 0.07 : 0.16);
        for (const auto& [depth, solids] : farthestFirst)
            drawSolids(m_canvas, camera, solids, m_members != nullptr);
    }

    QColor colourOf(const CrowdFigure& figure, std::size_t index) const
    {
        const Theme& theme = m_canvas.theme;
        if (!m_members)
            return theme.sequential(1 - double(index + 1) / double(m_rivals.size()));
        const bool isOver = m_step > figure.steps - 1 && figure.steps < m_steps;
        return mixed(theme.card, memberColour(m_scene, *m_members, figure.member, m_canvas.isOn(colourByScore)),
                     figure.member == m_hovered ? 1
                     : isOver                   ? 0.25
                                                : 0.55);
    }

    void drawCaption()
    {
        const Frame& frame = m_lead.frames[std::min(std::size_t(m_step), m_lead.frames.size() - 1)];
        const auto seconds = [&](double steps) { return QLocale().toString(steps / m_lead.stepsPerSecond, 'f', 1); };
        QStringList parts{"Generation " + formatNumber(double(m_scene.episodeSnapshot()->generation)),
                          seconds(m_step + 1) + " of " + seconds(m_steps) + " s",
                          std::isfinite(frame.total) ? "return " + formatNumber(std::round(frame.total))
                                                     : "it has blown up"};
        if (!m_canvas.isExport)
            parts << "drag to turn";
        drawReplayFooter(m_canvas, (m_step + 1) / m_steps, parts, m_members);
    }

    Canvas& m_canvas;
    const Scene& m_scene;
    const Body& m_body;
    const bodies::Model& m_model;
    const Replay& m_lead;
    bodies::Placements m_start;
    Ground m_ground;
    float m_reach = 1e-3f; ///< Of the body, from its torso.
    float m_width = 0;     ///< The same, to one side.

    std::shared_ptr<const Crowd> m_crowd;
    const Snapshot* m_members = nullptr; ///< Null in a race.
    std::vector<const Snapshot*> m_rivals;
    std::vector<std::pair<QPointF, QString>> m_labels;
    int m_steps = 0;
    double m_step = 0;
    std::optional<int> m_hovered;
};

}

ViewKind bodyReplayView()
{
    return {.name = "replay",
            .title = "Replay",
            .paint =
                [](Canvas& canvas) {
                    if (const auto replay = replayOrMessage(canvas))
                        BodyPainter(canvas, *replay).paint();
                },
            .suits = [](const RunData& run) { return bodyOf(run) != nullptr; },
            .options = {{showCrowd, always}, {raceEarlier}, {colourByScore}},
            .movesWithReplay = true,
            .isEpisode = true};
}

}
