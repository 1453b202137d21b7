#include "gpu/networks/grids.h"
#include "ui/networks/network_layout.h"
#include "ui/networks/network_ui.h"
#include "ui/numbers.h"

#include <QPainterPath>

namespace evoscope {
namespace {

const QString showDisabled = "Disabled connections";

/// Each neuron's value in the replay, as a share of the largest that it has there; empty while that stands still.
std::vector<double> activationsOf(const Scene& scene)
{
    const bool isPlaying = scene.replaySeconds && askForReplay(scene).isCurrent &&
                           replayQuestion(playingNetwork(scene)) == replayQuestion(networkOf(scene));
    const auto replay = isPlaying ? replayOf(scene) : nullptr;
    std::vector<double> glows;
    for (std::size_t neuron = 0; replay && neuron < replay->frames.front().neurons.size(); ++neuron) {
        float largest = 1e-6f;
        for (const Frame& frame : replay->frames)
            largest = std::max(largest, std::abs(frame.neurons[neuron]));
        glows.push_back(replay->frames[replayStep(scene, *replay)].neurons[neuron] / largest);
    }
    return glows;
}

enum class Detail { Full, Thumbnail };

class NetworkPainter {
public:
    NetworkPainter(Canvas& canvas, const Task& task, const Genome& genome, bool isLayered, Detail detail)
        : m_isFull(detail == Detail::Full), m_canvas(canvas), m_theme(canvas.theme), m_task(task), m_genome(genome),
          m_places(layOut(genome, isLayered))
    {
        const auto marginFor = [&](const std::vector<std::string>& names) {
            double width = 0;
            for (const std::string& name : names)
                width = std::max(width, Canvas::widthOf(QString::fromStdString(name), 12));
            return std::min(width, canvas.area.width() / 4) + 36;
        };
        m_mapping = {m_isFull ? canvas.area.adjusted(marginFor(task.inputs), 6, -marginFor(task.outputs), -26)
                              : canvas.area.adjusted(10, 4, -10, -4),
                     canvas.zoom.value_or(QRectF(0, 0, 1, 1))};
        canvas.mapping = m_mapping;
        const double height = m_mapping.pixels.height() / m_mapping.window.height();
        m_rowHeight = height / std::max(task.inputCount(), task.outputCount());
        m_radius = std::clamp(nearestNeighbours() / 3, 0.8, m_isFull ? 9.0 : 4.5);
        if (m_isFull)
            m_activations = activationsOf(canvas.scene);
    }

    void paint()
    {
        for (const Connection& connection : m_genome.connections) {
            if (connection.enabled || m_canvas.isOn(showDisabled))
                drawConnection(connection);
        }
        for (int slot = 0; slot < m_genome.neurons.size; ++slot)
            drawNeuron(slot);
        if (m_isFull)
            drawCaption();
        m_canvas.targets << m_links;
        if (!m_description.isEmpty())
            m_canvas.tooltip(m_description);
    }

private:
    QPointF at(int slot) const { return m_mapping.toPixels(m_places[slot].place.x(), m_places[slot].place.y()); }

    /// In pixels. Of a very large network, it looks at the first few.
    double nearestNeighbours() const
    {
        double nearest = INFINITY;
        for (int slot = 1; slot < std::min<i64>(m_genome.neurons.size, 400); ++slot) {
            for (int other = 0; other < slot; ++other)
                nearest = std::min(nearest, QPointF::dotProduct(at(slot) - at(other), at(slot) - at(other)));
        }
        return std::sqrt(nearest);
    }

    QString nameOf(int slot) const { return QString::fromStdString(neuronName(m_task, m_genome, slot)); }

    QPolygonF curveOf(const Connection& connection, QPointF from, QPointF to) const
    {
        QPainterPath path(from);
        if (connection.from == connection.to) {
            path.cubicTo(from + QPointF(4, -5) * m_radius, from + QPointF(-4, -5) * m_radius, to);
        } else if (connection.isRecurrent()) {
            const QPointF bow(12 * (from.y() - to.y()) / (QLineF(from, to).length() + 1),
                              -16 - std::abs(to.x() - from.x()) / 5);
            path.cubicTo(from + bow, to + bow, to);
        } else {
            const QPointF pull((to.x() - from.x()) * 0.45, 0);
            path.cubicTo(from + pull, to - pull, to);
        }
        const auto polygons = path.toSubpathPolygons();
        return polygons.isEmpty() ? QPolygonF() : polygons.front();
    }

    void drawConnection(const Connection& connection)
    {
        const int from = placeOf(m_genome.neurons, connection.from);
        const int to = placeOf(m_genome.neurons, connection.to);
        const QPolygonF curve = curveOf(connection, at(from), at(to));
        QList<QLineF> lines;
        for (qsizetype i = 1; i < curve.size(); ++i)
            lines.append({curve[i - 1], curve[i]});

        const auto isUnderPointer = [&](const QLineF& line) { return distanceTo(line, *m_canvas.state.pointer) < 4; };
        if (m_canvas.state.pointer && std::ranges::any_of(lines, isUnderPointer)) {
            m_canvas.focusAtPointer = m_canvas.scene.focus.onPart({}, connection.innovation());
            m_description = {nameOf(from) + " → " + nameOf(to), "Weight " + formatNumber(connection.weight, 3)};
        }

        const double strength = std::isfinite(connection.weight) ? std::tanh(std::abs(connection.weight) / 3) : 0;
        const double width = connection.enabled ? 0.8 + strength * std::min(m_radius / 2.5, 3.2) : 1;
        if (m_isFull && !lines.empty())
            m_links << lines[lines.size() / 2].center();
        if (m_isFull && m_canvas.scene.focus.edge == connection.innovation())
            m_canvas.lines(lines, m_canvas.area, m_theme.text, width + 3);
        const QColor colour = connection.enabled ? m_theme.series[connection.weight < 0] : m_theme.muted;
        const double presence = connection.enabled && m_places[to].matters ? 0.55 + 0.4 * strength : 0.3;
        m_canvas.lines(lines, m_canvas.area, mixed(m_theme.card, colour, presence), width,
                       connection.enabled ? Qt::SolidLine : Qt::DashLine);
    }

    void drawNeuron(int slot)
    {
        const Neuron& neuron = m_genome.neurons[slot];
        const QPointF centre = at(slot);
        if (!m_canvas.area.contains(centre))
            return;
        const QColor ink = m_places[slot].matters ? m_theme.text : mixed(m_theme.card, m_theme.muted, 0.5);
        m_canvas.painter.setPen(QPen(ink, m_isFull && m_canvas.scene.focus.node == neuron.id ? 3
                                          : m_radius > 4                                     ? 1.5
                                                                                             : 1));
        m_canvas.painter.setBrush(std::ssize(m_activations) != m_genome.neurons.size || !m_places[slot].matters
                                      ? m_theme.card
                                      : m_theme.diverging(m_activations[slot]));
        m_canvas.painter.drawEllipse(centre, m_radius, m_radius);

        m_canvas.targets << centre;
        if (m_isFull && (neuron.isInput() || neuron.isOutput()) && m_rowHeight >= 12) {
            const double side = neuron.isInput() ? -1 : 1;
            m_canvas.text(centre + QPointF(side * (m_radius + 7), 0),
                          Qt::AlignVCenter | (side < 0 ? Qt::AlignRight : Qt::AlignLeft),
                          Canvas::elided(nameOf(slot), m_canvas.area.width() / 4 + 1, 12),
                          m_places[slot].matters ? m_theme.text : m_theme.muted, 12);
        }
        if (m_canvas.state.pointer && QLineF(centre, *m_canvas.state.pointer).length() < m_radius + 4) {
            m_canvas.focusAtPointer = m_canvas.scene.focus.onPart(neuron.id);
            m_description = {nameOf(slot)};
            if (!neuron.isInput())
                m_description << QString::fromStdString(activationNames()[u32(neuron.activation)]) + ", bias " +
                                     formatNumber(neuron.bias, 3);
        }
    }

    void drawCaption()
    {
        const Snapshot& snapshot = *m_canvas.scene.snapshot();
        const auto species = std::ranges::find(snapshot.as<NetworkSnapshot>().species,
                                               m_canvas.scene.focus.group.value_or(-1), &SpeciesSummary::id);
        const std::optional<int> member = m_canvas.scene.member();
        QStringList parts{
            member ? QString("Member %1").arg(*member + 1)
            : species == snapshot.as<NetworkSnapshot>().species.end()
                ? "Champion"
                : QString("Champion of species %1").arg(species->id + 1),
            QString("%1 hidden").arg(m_genome.neurons.size - m_task.inputCount() - m_task.outputCount()),
            counted(double(std::ranges::count_if(m_genome.connections, &Connection::enabled)), "connection")};
        if (m_canvas.isOn(showDisabled) && !std::ranges::all_of(m_genome.connections, &Connection::enabled))
            parts << "dashed ones are off";
        if (snapshot.as<NetworkSnapshot>().atSizeLimit)
            parts << "some genomes have reached their largest size";

        const QPointF corner = m_canvas.area.bottomRight() + QPointF(-12, -12);
        m_canvas.caption(parts, 76);
        for (const int sign : {0, 1}) {
            const QPointF end = corner - QPointF(sign ? 0 : 34, 0);
            m_canvas.lines({{end - QPointF(24, 0), end - QPointF(12, 0)}}, m_canvas.area, m_theme.series[sign], 2.5);
            m_canvas.text(end, Qt::AlignRight | Qt::AlignVCenter, sign ? "−" : "+", m_theme.muted);
        }
    }

    bool m_isFull;
    Canvas& m_canvas;
    const Theme& m_theme;
    const Task& m_task;
    Genome m_genome;
    std::vector<NeuronPlace> m_places;
    Mapping m_mapping;
    double m_rowHeight = 0;
    double m_radius = 0;
    QStringList m_description;
    std::vector<double> m_activations;
    QList<QPointF> m_links;
};

void paintNetwork(Canvas& canvas)
{
    const Network shown = networkOf(canvas.scene);
    const Network network = asGraph(shown);
    if (network.isEmpty())
        canvas.message(beforeFirstGeneration);
    else if (network.isDense())
        paintWeights(canvas);
    else
        NetworkPainter(canvas, canvas.scene.run->problem.as<Task>(), network.genome(), shown.isDense(), Detail::Full)
            .paint();
}

}

void paintNetworkThumbnail(Canvas& canvas, int member)
{
    const Network shown = canvas.scene.snapshot()->as<NetworkSnapshot>().member(member);
    if (const Network graph = asGraph(shown); graph.isDense())
        paintFirstLayer(canvas, shown);
    else
        NetworkPainter(canvas, canvas.scene.run->problem.as<Task>(), graph.genome(), shown.isDense(), Detail::Thumbnail)
            .paint();
}

ViewKind networkView()
{
    return {.name = "network",
            .title = "Network",
            .paint = paintNetwork,
            .options = {{showDisabled, always}},
            .movesWithReplay = true};
}

}
