#pragma once

#include "app/io/sheets/xml.h"

#include <memory>

struct zip; // NOLINT(readability-identifier-naming)

namespace evoscope {

/// An archive in memory, whose bytes must outlive it.
class ZipFile {
public:
    static constexpr std::size_t mostUnpackedBytes = 256 << 20; ///< Of all the parts that are read.

    ZipFile(std::string name, std::string_view bytes);

    bool has(const std::string& part) const;
    pugi::xml_document xml(const std::string& part) const;

private:
    std::string m_name;
    std::shared_ptr<zip> m_archive;
    mutable std::size_t m_unpacked = 0;
};

}
