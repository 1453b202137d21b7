#include "app/io/files.h"

#include "app/io/packing.h"

#include "gpu/core/errors.h"
#include "gpu/core/text.h"

#include <algorithm>
#include <cstring>
#include <dlfcn.h>
#include <fmt/format.h>
#include <pwd.h>
#include <random>
#include <unistd.h>

namespace evoscope {
namespace {

/// Appends `bytes`, and waits until the whole file is on the disk.
void appendDurably(const Path& path, std::string_view bytes)
{
    std::FILE* file = std::fopen(path.c_str(), "abe");
    if (!file)
        throw std::system_error(errno, std::generic_category());
    const bool isWritten = (bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file) == 1) &&
                           std::fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL); // As for a pipe.
    const int cause = errno;
    if (std::fclose(file) != 0 || !isWritten)
        throw std::system_error(isWritten ? errno : cause, std::generic_category());
}

/// Where a chain of links ends, whether or not a file is there yet.
Path linkTarget(Path path)
{
    for (int links = 0; links < 40 && is_symlink(path); ++links)
        path = path.parent_path() / read_symlink(path);
    return path;
}

std::runtime_error failureToWrite(const Path& path, const std::system_error& error)
{
    return std::runtime_error("Cannot write " + path.string() + ": " + error.code().message() + ".");
}

}

std::string readFile(const Path& path)
{
    std::error_code error;
    if (is_directory(path, error))
        throw InputError(path, 0, "this is a folder, not a file.");
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
    if (!file)
        throw InputError(path, 0, std::string(std::strerror(errno)) + ".");

    std::string bytes;
    if (const auto size = file_size(path, error); !error) {
        requireSize(path, "an input", size, largestInputBytes);
        bytes.reserve(size);
    }
    std::string piece(1 << 16, 0);
    while (const std::size_t count = std::fread(piece.data(), 1, piece.size(), file.get())) {
        requireSize(path, "an input", bytes.size() + count, largestInputBytes); // A pipe tells no size.
        bytes.append(piece, 0, count);
    }
    if (std::ferror(file.get()) != 0)
        throw InputError(path, 0, std::string(std::strerror(errno)) + ".");
    return bytes;
}

void replaceFile(const Path& path, const std::function<void(const Path&)>& build)
try {
    const Path target = linkTarget(path);
    const Path draft = target.parent_path() / fmt::format(".evoscope-{:08x}.part", std::random_device()());
    if (exists(target) && access(target.c_str(), W_OK) != 0)
        throw std::system_error(errno, std::generic_category());
    std::error_code ignored;
    try {
        build(draft);
        appendDurably(draft, {});
        if (exists(target))
            permissions(draft, status(target).permissions(), ignored);
        rename(draft, target);
    } catch (...) {
        remove(draft, ignored);
        throw;
    }
} catch (const std::system_error& error) {
    throw failureToWrite(path, error);
}

void writeFile(const Path& path, std::string_view bytes)
try {
    if (is_other(path)) // A pipe or a device cannot be replaced.
        appendDurably(path, bytes);
    else
        replaceFile(path, [&](const Path& draft) { appendDurably(draft, bytes); });
} catch (const std::system_error& error) {
    throw failureToWrite(path, error);
}

Path userFolder(const char* variable, const Path& usual)
{
    if (const char* given = std::getenv(variable); given && Path(given).is_absolute())
        return given;
    const char* home = std::getenv("HOME");
    const passwd* user = home && *home ? nullptr : getpwuid(getuid());
    return absolute(Path(user ? user->pw_dir : home && *home ? home : "/")) / usual;
}

void requireWritable(const Path& output, const Path& input)
{
    std::error_code ignored;
    const Path folder = absolute(output).parent_path();
    if (equivalent(output, input, ignored))
        throw InputError(output, 0, "this is an input, and is never replaced. Choose another name.");
    if (is_directory(output, ignored))
        throw InputError(output, 0, "this is a folder. Name a file.");
    if (!is_directory(folder, ignored))
        throw InputError(output, 0, "its folder does not exist.");
    if (access(folder.c_str(), W_OK) != 0)
        throw InputError(output, 0, "its folder is read-only.");
}

std::string readUnpacked(const Path& path)
{
    std::string bytes = readFile(path);
    return bytes.starts_with("\x1f\x8b") ? gunzipped(path, bytes) : std::move(bytes);
}

Path withoutGz(const Path& path)
{
    return extensionOf(path) == ".gz" ? Path(path).replace_extension() : path;
}

void requireSize(const std::string& name, const char* what, std::size_t bytes, std::size_t limit)
{
    if (bytes > limit)
        throw InputError(name, 0, std::string(what) + " may be at most " + bytesToText(double(limit)) + ".");
}

Path findCompanion(const Path& name)
{
    const Path home = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    Dl_info code{}; // The C++ library and the Python module are not beside their program.
    dladdr(reinterpret_cast<void*>(&findCompanion), &code);
    const Path file = code.dli_fname;
    const Path module = file.filename().string().find(".so") != std::string::npos ? file.parent_path() : home;
    for (const Path& folder : {module, module / "../lib/evoscope", module / "../evoscope"}) {
        if (exists(folder / name))
            return folder / name;
    }
    return {};
}

std::string extensionOf(const Path& path)
{
    return lowercase(path.extension().string());
}

TemporaryFolder::TemporaryFolder(const Path& prefix) : m_path(prefix.string() + "XXXXXX")
{
    if (!mkdtemp(m_path.data()))
        throw std::runtime_error(
            fmt::format("Cannot write in {}: {}.", prefix.parent_path().string(), std::strerror(errno)));
}

TemporaryFolder::~TemporaryFolder()
{
    std::error_code ignored;
    std::filesystem::remove_all(m_path, ignored);
}

}
