#pragma once

#include <QImage>
#include <memory>

struct GifFileType;

namespace evoscope {

/// An animated GIF that loops. Each frame has its own palette, of its most frequent colours.
class GifWriter {
public:
    explicit GifWriter(QSize size);
    GifWriter(const GifWriter&) = delete;
    GifWriter& operator=(const GifWriter&) = delete;

    void add(const QImage& frame, double seconds);
    std::string finish();

private:
    std::string m_bytes;
    std::unique_ptr<GifFileType, void (*)(GifFileType*)> m_file;
};

}
