#include "app/io/sheets/zip_file.h"

#include "app/io/files.h"
#include "gpu/core/errors.h"
#include "gpu/core/text.h"

#include <zip.h>

namespace evoscope {

ZipFile::ZipFile(std::string name, std::string_view bytes) : m_name(std::move(name))
{
    zip_source_t* const source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
    zip_t* const archive = zip_open_from_source(source, ZIP_RDONLY, nullptr);
    if (!archive) {
        zip_source_free(source);
        throw InputError(m_name, 0, "the workbook is damaged, or was not copied completely.");
    }
    m_archive.reset(archive, zip_discard);
}

bool ZipFile::has(const std::string& part) const
{
    return zip_name_locate(m_archive.get(), part.c_str(), ZIP_FL_NOCASE) >= 0;
}

pugi::xml_document ZipFile::xml(const std::string& part) const
{
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
        zip_fopen(m_archive.get(), part.c_str(), ZIP_FL_NOCASE), zip_fclose);
    std::string text;
    std::string piece(1 << 16, 0);
    zip_int64_t count = -1;
    while (file && (count = zip_fread(file.get(), piece.data(), piece.size())) > 0) {
        requireSize(m_name, "a workbook, once it is unpacked,", m_unpacked += count, mostUnpackedBytes);
        text.append(piece, 0, count);
    }
    if (count < 0)
        throw InputError(m_name, 0, "the workbook's part " + inQuotes(part) + " is missing or damaged.");
    return parseXml(m_name + "/" + part, decodeText(m_name, text));
}

}
