#include "app/desktop/picture_files.h"

#include "app/desktop/gif_writer.h"
#include "ui/family_ui.h"

#include <QBuffer>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace evoscope {
namespace {

constexpr int dotsPerInch = 96;

void writeSvg(QIODevice& device, const Scene& scene, const Figure& figure)
{
    QSvgGenerator svg;
    svg.setOutputDevice(&device);
    svg.setResolution(dotsPerInch);
    svg.setSize(figure.size * figure.scale);
    svg.setViewBox(QRect({}, figure.size));
    svg.setTitle("Evoscope"); // Qt does not escape these two, so they hold no text of the user's.
    svg.setDescription(figure.view);
    QPainter painter(&svg);
    paintFigure(painter, scene, figure);
}

/// XML has no way to write most control characters, and Qt passes on those in the user's names.
std::string validXml(QByteArray bytes)
{
    bytes.removeIf([](char byte) { return u8(byte) < ' ' && byte != '\t' && byte != '\n'; });
    return bytes.replace("\xef\xbf\xbe", "").replace("\xef\xbf\xbf", "").toStdString();
}

void writePdf(QIODevice& device, const Scene& scene, const Figure& figure)
{
    QPdfWriter pdf(&device);
    pdf.setCreator("Evoscope");
    pdf.setResolution(dotsPerInch);
    const QSizeF inches = QSizeF(figure.size) * figure.scale / dotsPerInch;
    pdf.setPageSize(QPageSize(inches, QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    QPainter painter(&pdf);
    painter.scale(figure.scale, figure.scale);
    paintFigure(painter, scene, figure);
}

/// The replay's own time is its episode, of which this shows up to twelve seconds.
std::string renderEpisode(Scene scene, const Episode& episode, const Figure& figure,
                          const std::function<bool(double)>& proceed)
{
    constexpr double frameSeconds = 0.05;
    const int frames = int(std::min(episode.seconds, 12.0) / frameSeconds) + 1;
    GifWriter gif(figure.size * figure.scale);
    for (int frame = 0; frame < frames; ++frame) {
        scene.replaySeconds = frame * frameSeconds;
        gif.add(figureImage(scene, figure), frame + 1 == frames ? 1 : frameSeconds);
        if (!proceed(double(frame) / frames))
            return {};
    }
    return gif.finish();
}

/// Plots grow as they did live, so each frame is painted from the run as it was then.
std::string renderGif(Scene scene, const Figure& figure, const std::function<bool(double)>& proceed)
{
    constexpr std::size_t mostFrames = 100;
    const std::shared_ptr<RunData> whole = scene.run;
    std::vector<std::shared_ptr<const Snapshot>> snapshots;
    for (const auto& [generation, snapshot] : whole->snapshots) {
        if (generation <= scene.generation() || snapshots.empty())
            snapshots.push_back(snapshot);
    }

    scene.run = std::make_shared<RunData>(*whole);
    std::ranges::replace(scene.runs, whole, scene.run);
    scene.cursor.reset();
    scene.run->snapshots.clear();
    const std::size_t frames = std::clamp<std::size_t>(snapshots.size(), 1, mostFrames);
    GifWriter gif(figure.size * figure.scale);
    for (std::size_t frame = 1; frame <= frames; ++frame) {
        const std::size_t count =
            frame == frames ? snapshots.size() : 1 + (snapshots.size() - 1) * (frame - 1) / (frames - 1);
        for (const auto& snapshot : std::span(snapshots).first(count))
            scene.run->snapshots.emplace(snapshot->generation, snapshot);
        scene.run->history = whole->history;
        scene.run->history.truncate(count > 0 ? snapshots[count - 1]->generation : 0);
        gif.add(figureImage(scene, figure), frame == frames ? 2.5 : std::clamp(6.0 / double(frames), 0.06, 0.5));
        if (!proceed(double(frame) / double(frames)))
            return {};
    }
    return gif.finish();
}

}

std::string renderPicture(const std::string& extension, const Scene& scene, const Figure& figure,
                          const std::function<bool(double)>& proceed)
{
    const Answers::Patience patience(scene);
    if (const ViewKind* kind = extension == ".gif" ? findView(*scene.run, figure.view) : nullptr;
        kind && kind->isEpisode) {
        if (const auto episode = episodeOf(scene))
            return renderEpisode(scene, *episode, figure, proceed);
    }
    if (extension == ".gif")
        return renderGif(scene, figure, proceed);
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    if (extension == ".svg")
        writeSvg(buffer, scene, figure);
    else if (extension == ".pdf")
        writePdf(buffer, scene, figure);
    else if (!figureImage(scene, figure).save(&buffer, "PNG"))
        throw std::runtime_error("The picture could not be encoded.");
    return extension == ".svg" ? validXml(buffer.data()) : buffer.data().toStdString();
}

}
