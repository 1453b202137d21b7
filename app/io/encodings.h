#pragma once

#include <string>

namespace evoscope {

/// UTF-8 with \n line ends, from UTF-8 or UTF-16 with or without a mark, or Windows-1252. Errors name `name`.
std::string decodeText(const std::string& name, std::string_view bytes);

/// With a replacement character for each byte that is not UTF-8.
std::string validUtf8(std::string_view bytes);

std::string toBase64(std::string_view bytes);

/// Empty for text that is not Base64.
std::string fromBase64(std::string_view text);

/// As in a URL. The letters of `kept` stay as they are too.
std::string percentEncoded(std::string_view text, std::string_view kept);

/// In hexadecimal.
std::string sha256(std::string_view bytes);

}
