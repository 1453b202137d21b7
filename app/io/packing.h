#pragma once

#include "gpu/core/archive.h"

#include <initializer_list>

// How the run file turns values into bytes, and knows that they are still the same.
namespace evoscope {

/// zlib's CRC-32 of the pieces, end to end.
i64 checksumOf(std::initializer_list<std::string_view> pieces);

std::string compressed(std::string_view bytes);

/// Throws an InputError for anything but one zstd frame of at most `limit` bytes.
std::string decompressed(std::string_view frame, i64 limit);

/// Throws an InputError that names the file if it is damaged, or unpacks to more than an input may be.
std::string gunzipped(const std::string& name, std::string_view bytes);

/// For each array, a line "name type size" and then its bytes. It points into the archive, which may be too large to
/// be copied whole.
class FlatArchive {
public:
    explicit FlatArchive(const Archive& archive);

    std::size_t size() const { return m_size; }
    std::string substr(std::size_t first, std::size_t count) const;

private:
    std::vector<std::pair<std::string, std::string_view>> m_arrays;
    std::size_t m_size = 0;
};

std::string flattened(const Archive& archive);
Archive unflattened(std::string_view bytes);

}
