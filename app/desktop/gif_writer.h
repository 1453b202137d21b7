#pragma once

#include "app/desktop/frame_writer.h"
#include <memory>

struct GifFileType;

namespace evoscope {

/// An animated GIF that loops. Each frame has its own palette, of its most frequent colours.
class GifWriter final : public FrameWriter {
public:
    explicit GifWriter(QSize size);
    GifWriter(const GifWriter&) = delete;
    GifWriter& operator=(const GifWriter&) = delete;

    void add(const QImage& frame, double seconds) override;
    std::string finish() override;

private:
    std::string m_bytes;
    std::unique_ptr<GifFileType, void (*)(GifFileType*)> m_file;
};

}
