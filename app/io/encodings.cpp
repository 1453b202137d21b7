#include "app/io/encodings.h"

#include "gpu/core/errors.h"
#include "gpu/core/portable.h"

#include <algorithm>
#include <array>
#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>

namespace evoscope {
namespace {

std::string convertedFrom(const char* encoding, std::string_view bytes)
{
    const icu::UnicodeString text(bytes.data(), int(bytes.size()), encoding);
    if (text.isBogus())
        throw std::bad_alloc();
    std::string converted;
    return text.toUTF8String(converted);
}

/// Run files hold their input as it was saved, so these rules cannot change: a detector might guess otherwise.
std::string toUtf8(std::string_view bytes)
{
    UErrorCode status = U_ZERO_ERROR;
    int markBytes = 0;
    if (const char* marked = ucnv_detectUnicodeSignature(bytes.data(), int(bytes.size()), &markBytes, &status);
        marked && std::string_view(marked).starts_with("UTF-") && std::string_view(marked) != "UTF-7")
        return convertedFrom(marked, bytes.substr(markBytes));
    if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0))
        return convertedFrom(bytes[0] == 0 ? "UTF-16BE" : "UTF-16LE", bytes);
    u_strFromUTF8(nullptr, 0, nullptr, bytes.data(), int(bytes.size()), &status);
    return status == U_INVALID_CHAR_FOUND ? convertedFrom("windows-1252", bytes) : std::string(bytes);
}

void refuseArchives(const std::string& name, std::string_view bytes)
{
    constexpr std::pair<std::string_view, const char*> packers[] = {
        {"\x1f\x8b", "gunzip"}, {"\x28\xb5\x2f\xfd", "unzstd"}, {"\xfd\x37zXZ", "unxz"}};
    for (const auto& [mark, tool] : packers) {
        if (bytes.starts_with(mark))
            throw InputError(name, 0, std::string("this file is compressed. Unpack it first, with ") + tool + ".");
    }
    if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xd0\xcf\x11\xe0"))
        throw InputError(name, 0, "this is a workbook or an archive. In the spreadsheet, choose Save As and then CSV.");
}

/// In place, because a text may be as large as the memory allows.
void plainLineEndsAndSpaces(std::string& text)
{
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
}

}

std::string decodeText(const std::string& name, std::string_view bytes)
{
    refuseArchives(name, bytes);
    std::string text = toUtf8(bytes);
    while (text.ends_with('\x1a') || text.ends_with('\0'))
        text.pop_back(); // Old end-of-file marks.
    if (text.find('\0') != std::string::npos)
        throw InputError(name, 0, "this is not a text file.");
    plainLineEndsAndSpaces(text);
    return text;
}

std::string validUtf8(std::string_view bytes)
{
    return convertedFrom("UTF-8", bytes);
}

std::string toBase64(std::string_view bytes)
{
    std::string text((bytes.size() + 2) / 3 * 4, 0);
    EVP_EncodeBlock(reinterpret_cast<u8*>(text.data()), reinterpret_cast<const u8*>(bytes.data()), int(bytes.size()));
    return text;
}

std::string fromBase64(std::string_view text)
{
    std::string bytes(text.size(), 0);
    const int size = EVP_DecodeBlock(reinterpret_cast<u8*>(bytes.data()), reinterpret_cast<const u8*>(text.data()),
                                     int(text.size()));
    bytes.resize(std::max(0, size - text.ends_with('=') - text.ends_with("==")));
    return bytes;
}

std::string percentEncoded(std::string_view text, std::string_view kept)
{
    const std::string plain =
        std::string("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~").append(kept);
    std::string encoded;
    for (const char letter : text)
        encoded +=
            plain.find(letter) != std::string::npos ? std::string(1, letter) : fmt::format("%{:02X}", u8(letter));
    return encoded;
}

std::string sha256(std::string_view bytes)
{
    std::array<u8, 32> digest{};
    if (EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, EVP_sha256(), nullptr) != 1)
        throw std::runtime_error("OpenSSL has no SHA-256.");
    return fmt::format("{:02x}", fmt::join(digest, ""));
}

}
