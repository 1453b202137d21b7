#pragma once

#include "app/io/encodings.h"

#include <filesystem>
#include <functional>
#include <string>

namespace evoscope {

using Path = std::filesystem::path;

inline constexpr long largestInputBytes = 512L << 20;

/// Throws an InputError if it cannot be read, or is larger than the limit.
std::string readFile(const Path& path);

/// The same, but gzip is unpacked.
std::string readUnpacked(const Path& path);

/// The name that a file has once it is unpacked.
Path withoutGz(const Path& path);

/// Has `build` make a file beside `path`, and puts that in place once it is on the disk, so that a failure leaves an
/// earlier file whole. A link stays a link, and the permissions stay as they were.
void replaceFile(const Path& path, const std::function<void(const Path& draft)>& build);

/// Every file but a run file is written by this. It throws unless all the bytes have reached the disk.
void writeFile(const Path& path, std::string_view bytes);

/// Throws an InputError unless `output` can be written and is not `input`.
void requireWritable(const Path& output, const Path& input = {});

/// The folder in an environment variable such as XDG_DATA_HOME if that is absolute, and otherwise `usual` under HOME.
Path userFolder(const char* variable, const Path& usual);

/// In lower case, with its dot.
std::string extensionOf(const Path& path);

/// A file that comes with the program: beside it in a build, or in lib/evoscope once installed. Empty if it is missing.
Path findCompanion(const Path& name);

/// Throws an InputError that names `what`, such as "an input", if `bytes` is more than `limit`.
void requireSize(const std::string& name, const char* what, std::size_t bytes, std::size_t limit);

/// A private folder, which is removed with all that it holds.
class TemporaryFolder {
public:
    /// Six random letters are added to `prefix`.
    explicit TemporaryFolder(const Path& prefix);
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    Path path() const { return m_path; }

private:
    std::string m_path;
};

}
