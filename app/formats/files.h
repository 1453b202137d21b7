#pragma once

#include <filesystem>
#include <string>

namespace evoscope {

using Path = std::filesystem::path;

inline constexpr long largestInputBytes = 512L << 20;

/// Throws an InputError if it cannot be read, or is larger than the limit.
std::string readFile(const Path& path);

/// Writes aside and then renames, so a failure leaves an earlier file whole.
void writeFile(const Path& path, std::string_view bytes);

/// Throws an InputError unless `output` can be written and is not `input`.
void requireWritable(const Path& output, const Path& input = {});

/// In lower case, with its dot.
std::string extensionOf(const Path& path);

/// Throws an InputError that names `what`, such as "an input", if `bytes` is more than `limit`.
void requireSize(const std::string& name, const char* what, std::size_t bytes, std::size_t limit);

/// UTF-8 with \n line ends, from UTF-8 or UTF-16 with or without a mark, or Windows-1252.
std::string decodeText(const std::string& name, std::string_view bytes);

}
