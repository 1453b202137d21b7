#include "app/io/packing.h"

#include "app/io/files.h"

#include "gpu/core/text.h"

#include <bit>
#include <fmt/format.h>
#include <zlib.h>
#include <zstd.h>

namespace evoscope {

static_assert(std::endian::native == std::endian::little, "Run files are little-endian.");

i64 checksumOf(std::initializer_list<std::string_view> pieces)
{
    uLong checksum = 0;
    for (const std::string_view piece : pieces) {
        if (!piece.empty())
            checksum = crc32_z(checksum, reinterpret_cast<const Bytef*>(piece.data()), piece.size());
    }
    return i64(checksum);
}

std::string compressed(std::string_view bytes)
{
    std::string frame(ZSTD_compressBound(bytes.size()), 0);
    const std::size_t size = ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), 1);
    if (ZSTD_isError(size))
        throw std::runtime_error(std::string("zstd: ") + ZSTD_getErrorName(size));
    frame.resize(size);
    return frame;
}

std::string decompressed(std::string_view frame, i64 limit)
{
    const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    requireSound(size <= u64(limit), "a compressed size");
    std::string bytes(size, 0);
    requireSound(ZSTD_decompress(bytes.data(), size, frame.data(), frame.size()) == size, "compressed data");
    return bytes;
}

std::string gunzipped(const std::string& name, std::string_view bytes)
{
    z_stream stream{.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data())),
                    .avail_in = uInt(bytes.size())};
    inflateInit2(&stream, 16 + MAX_WBITS);
    const std::unique_ptr<z_stream, int (*)(z_stream*)> end(&stream, inflateEnd);
    std::string unpacked;
    std::string piece(1 << 18, 0);
    for (int status = Z_OK; status != Z_STREAM_END || stream.avail_in > 0;) {
        if (status == Z_STREAM_END) // Files that were joined end to end.
            inflateReset(&stream);
        stream.next_out = reinterpret_cast<Bytef*>(piece.data());
        stream.avail_out = uInt(piece.size());
        status = inflate(&stream, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END)
            throw InputError(name, 0, "the compressed file is damaged, or was not copied completely.");
        requireSize(name, "an input, once it is unpacked,", unpacked.size() + piece.size() - stream.avail_out,
                    largestInputBytes);
        unpacked.append(piece, 0, piece.size() - stream.avail_out);
    }
    return unpacked;
}

FlatArchive::FlatArchive(const Archive& archive)
{
    for (const auto& [name, array] : archive) {
        m_arrays.emplace_back(fmt::format("{} {} {}\n", name, array.type, array.bytes.size()), array.bytes);
        m_size += m_arrays.back().first.size() + array.bytes.size();
    }
}

std::string FlatArchive::substr(std::size_t first, std::size_t count) const
{
    std::string bytes;
    bytes.reserve(std::min(count, m_size - first));
    for (const auto& [header, content] : m_arrays) {
        for (const std::string_view piece : {std::string_view(header), content}) {
            const std::size_t skipped = std::min(first, piece.size());
            bytes += piece.substr(skipped, count - bytes.size());
            first -= skipped;
        }
    }
    return bytes;
}

std::string flattened(const Archive& archive)
{
    return FlatArchive(archive).substr(0, std::string::npos);
}

Archive unflattened(std::string_view bytes)
{
    constexpr std::size_t mostArrays = 1000;
    Archive archive;
    while (!bytes.empty()) {
        const std::size_t lineEnd = bytes.substr(0, 1000).find('\n');
        requireSound(lineEnd != std::string_view::npos, "an array's header");
        const std::vector<std::string> header = split(bytes.substr(0, lineEnd), ' ');
        bytes.remove_prefix(lineEnd + 1);
        const i64 size = header.size() == 3 ? parseInteger(header[2]).value_or(-1) : -1;
        requireSound(size >= 0 && size <= i64(bytes.size()), "an array's size");
        const bool isNew = archive.emplace(header[0], TypedArray{header[1], std::string(bytes.substr(0, size))}).second;
        requireSound(isNew && archive.size() <= mostArrays, "the list of arrays");
        bytes.remove_prefix(size);
    }
    return archive;
}

}
