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

/// For each array, a line "name type size" and then its bytes.
std::string flattened(const Archive& archive);
Archive unflattened(std::string_view bytes);

}
