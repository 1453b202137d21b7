#include "app/desktop/frame_writer.h"
#include "app/io/files.h"
#include "gpu/core/errors.h"

#include <QProcess>

namespace evoscope {
namespace {

class VideoWriter final : public FrameWriter {
public:
    VideoWriter(const std::string& extension, QSize size) : m_file(m_folder.path() / ("video" + extension))
    {
        // Players expect this format of pixels, which needs even sides.
        const QString input = QString("-f rawvideo -pixel_format bgr0 -video_size %1x%2 -framerate %3 -i -")
                                  .arg(size.width())
                                  .arg(size.height())
                                  .arg(framesPerSecond);
        const QString output = QString("-vf crop=floor(iw/2)*2:floor(ih/2)*2 -pix_fmt yuv420p ") +
                               (extension == ".mp4" ? "-movflags +faststart" : "-b:v 0 -crf 30 -cpu-used 5");
        m_ffmpeg.start("ffmpeg", ("-loglevel error " + input + " " + output).split(' ')
                                     << QString::fromStdString(m_file));
        if (!m_ffmpeg.waitForStarted())
            throw InputError("A video needs the program ffmpeg. Install that, or export a GIF.");
    }

    void add(const QImage& frame, double seconds) override
    {
        for (m_seconds += seconds; m_frames < std::lround(m_seconds * framesPerSecond); ++m_frames) {
            m_ffmpeg.write(reinterpret_cast<const char*>(frame.constBits()), frame.sizeInBytes());
            while (m_ffmpeg.bytesToWrite() > 0 && m_ffmpeg.waitForBytesWritten(-1)) {
            }
        }
    }

    std::string finish() override
    {
        m_ffmpeg.closeWriteChannel();
        m_ffmpeg.waitForFinished(-1);
        if (m_ffmpeg.exitStatus() != QProcess::NormalExit || m_ffmpeg.exitCode() != 0)
            throw std::runtime_error("ffmpeg could not encode the video: " +
                                     m_ffmpeg.readAllStandardError().right(400).trimmed().toStdString());
        return readFile(m_file);
    }

private:
    static constexpr int framesPerSecond = 25;

    TemporaryFolder m_folder{std::filesystem::temp_directory_path() / "evoscope-video-"};
    Path m_file;
    QProcess m_ffmpeg;
    double m_seconds = 0;
    long m_frames = 0;
};

}

std::unique_ptr<FrameWriter> makeVideoWriter(const std::string& extension, QSize size)
{
    return std::make_unique<VideoWriter>(extension, size);
}

}
