#pragma once

#include <QImage>

#include <memory>
#include <string>

namespace evoscope {

/// Encodes an animation. All frames have one size.
class FrameWriter {
public:
    virtual ~FrameWriter() = default;
    virtual void add(const QImage& frame, double seconds) = 0;

    /// Returns the file's bytes.
    virtual std::string finish() = 0;
};

/// MP4 or WebM, through ffmpeg. Throws an InputError if that is not installed.
std::unique_ptr<FrameWriter> makeVideoWriter(const std::string& extension, QSize size);

}
