#include "app/desktop/gif_writer.h"

#include <QHash>
#include <array>
#include <gif_lib.h>
#include <span>

namespace evoscope {
namespace {

constexpr int paletteSize = 256;

void check(int result)
{
    if (result != GIF_OK)
        throw std::runtime_error("The GIF could not be encoded.");
}

int append(GifFileType* file, const GifByteType* bytes, int count)
{
    static_cast<std::string*>(file->UserData)->append(reinterpret_cast<const char*>(bytes), count);
    return count;
}

/// Frequent colours first, but only one of those that look alike, so that rare ones get a place too.
QList<QRgb> paletteOf(const QImage& image)
{
    QHash<QRgb, int> counts;
    for (const QRgb pixel : std::span(reinterpret_cast<const QRgb*>(image.constBits()), image.sizeInBytes() / 4))
        ++counts[pixel];
    QList<QRgb> colours = counts.keys();
    std::ranges::sort(colours, std::greater(), [&](QRgb colour) { return std::pair(counts[colour], colour); });

    QList<QRgb> palette;
    for (const QRgb colour : colours) {
        const int tolerance = palette.size() < 24 ? 1 : 14;
        const auto isAlike = [&](QRgb other) {
            return qAbs(qRed(colour) - qRed(other)) + qAbs(qGreen(colour) - qGreen(other)) +
                       qAbs(qBlue(colour) - qBlue(other)) <
                   tolerance;
        };
        if (palette.size() < paletteSize && std::ranges::none_of(palette, isAlike))
            palette.append(colour);
    }
    return palette;
}

}

GifWriter::GifWriter(QSize size)
    : m_file(EGifOpen(&m_bytes, append, nullptr), [](GifFileType* file) { EGifCloseFile(file, nullptr); })
{
    check(m_file ? GIF_OK : GIF_ERROR);
    EGifSetGifVersion(m_file.get(), true);
    check(EGifPutScreenDesc(m_file.get(), size.width(), size.height(), 8, 0, nullptr));
    constexpr std::array<GifByteType, 3> forever{1, 0, 0};
    check(EGifPutExtensionLeader(m_file.get(), APPLICATION_EXT_FUNC_CODE));
    check(EGifPutExtensionBlock(m_file.get(), 11, "NETSCAPE2.0"));
    check(EGifPutExtensionBlock(m_file.get(), forever.size(), forever.data()));
    check(EGifPutExtensionTrailer(m_file.get()));
}

void GifWriter::add(const QImage& frame, double seconds)
{
    const QList<QRgb> palette = paletteOf(frame);
    QImage indexed = frame.convertToFormat(QImage::Format_Indexed8, palette);
    std::array<GifColorType, paletteSize> colours{};
    std::ranges::transform(palette, colours.begin(), [](QRgb colour) {
        return GifColorType{GifByteType(qRed(colour)), GifByteType(qGreen(colour)), GifByteType(qBlue(colour))};
    });
    const ColorMapObject map{paletteSize, 8, false, colours.data()};

    const GraphicsControlBlock control{DISPOSE_DO_NOT, false, qRound(100 * seconds), NO_TRANSPARENT_COLOR};
    std::array<GifByteType, 4> extension{};
    EGifGCBToExtension(&control, extension.data());
    check(EGifPutExtension(m_file.get(), GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
    check(EGifPutImageDesc(m_file.get(), 0, 0, frame.width(), frame.height(), false, &map));
    for (int row = 0; row < frame.height(); ++row)
        check(EGifPutLine(m_file.get(), indexed.scanLine(row), frame.width()));
}

std::string GifWriter::finish()
{
    m_file.reset();
    return std::move(m_bytes);
}

}
