#include "app/formats/files.h"

#include "gpu/core/errors.h"
#include "gpu/core/text.h"

#include <QFile>
#include <QStringDecoder>
#include <algorithm>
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

std::string fromWindows1252(std::string_view bytes)
{
    // It is Latin-1 but for these 32 codes.
    constexpr std::u16string_view from0x80 = u"€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ";
    QString text = QString::fromLatin1(bytes.data(), qsizetype(bytes.size()));
    for (QChar& letter : text) {
        if (letter.unicode() >= 0x80 && letter.unicode() < 0xa0)
            letter = from0x80[letter.unicode() - 0x80];
    }
    return text.toStdString();
}

std::string toUtf8(std::string_view bytes)
{
    const QByteArrayView data(bytes.data(), qsizetype(bytes.size()));
    auto encoding = QStringConverter::encodingForData(data);
    if (!encoding && bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0))
        encoding = bytes[0] == 0 ? QStringConverter::Utf16BE : QStringConverter::Utf16LE;
    if (!encoding && data.isValidUtf8())
        return std::string(bytes);
    QStringDecoder decoder(encoding.value_or(QStringConverter::Utf8), QStringConverter::Flag::Stateless);
    const QString text = decoder(data);
    return decoder.hasError() && !encoding ? fromWindows1252(bytes) : text.toStdString();
}

}

std::string readFile(const Path& path)
{
    QFile file(path);
    if (std::error_code ignored; is_directory(path, ignored))
        throw InputError(path, 0, "this is a folder, not a file.");
    if (!file.open(QIODevice::ReadOnly))
        throw InputError(path, 0, file.errorString().toStdString() + ".");

    requireSize(path, "an input", file.size(), largestInputBytes);
    std::string bytes;
    bytes.reserve(file.size());
    for (QByteArray piece; !(piece = file.read(1 << 20)).isEmpty();) {
        requireSize(path, "an input", bytes.size() + piece.size(), largestInputBytes); // A pipe tells no size.
        bytes.append(piece.data(), piece.size());
    }
    if (file.error() != QFile::NoError)
        throw InputError(path, 0, file.errorString().toStdString() + ".");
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

void requireSize(const std::string& name, const char* what, std::size_t bytes, std::size_t limit)
{
    if (bytes > limit)
        throw InputError(name, 0, std::string(what) + " may be at most " + bytesToText(double(limit)) + ".");
}

std::string extensionOf(const Path& path)
{
    return lowercase(path.extension().string());
}

std::string decodeText(const std::string& name, std::string_view bytes)
{
    constexpr std::pair<std::string_view, const char*> packers[] = {
        {"\x1f\x8b", "gunzip"}, {"\x28\xb5\x2f\xfd", "unzstd"}, {"\xfd\x37zXZ", "unxz"}};
    for (const auto& [mark, tool] : packers) {
        if (bytes.starts_with(mark))
            throw InputError(name, 0, std::string("this file is compressed. Unpack it first, with ") + tool + ".");
    }
    if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xd0\xcf\x11\xe0"))
        throw InputError(name, 0, "this is a workbook or an archive. In the spreadsheet, choose Save As and then CSV.");

    std::string text = toUtf8(bytes);
    while (text.ends_with('\x1a') || text.ends_with('\0'))
        text.pop_back(); // Old end-of-file marks.
    if (text.find('\0') != std::string::npos)
        throw InputError(name, 0, "this is not a text file.");

    std::size_t kept = std::min({text.find('\r'), text.find("\u00a0"), text.size()});
    for (std::size_t i = kept; i < text.size(); ++i) {
        const char letter = text[i];
        if (letter == '\r' && (text[i + 1] == '\n' || (text[i + 1] == '\r' && text[i + 2] == '\n')))
            continue;
        const bool isNoBreakSpace = letter == '\xc2' && text[i + 1] == '\xa0';
        text[kept++] = isNoBreakSpace ? ' ' : letter == '\r' ? '\n' : letter;
        i += isNoBreakSpace;
    }
    text.resize(kept);
    return text;
}

}
