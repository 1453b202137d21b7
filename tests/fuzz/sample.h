#pragma once

#include "app/io/files.h"

#include <vector>

namespace evoscope {

/// One input of the fuzzer. Its parts, such as settings and a table, have a line "~~" between them.
class Sample {
public:
    explicit Sample(std::string_view bytes);

    static std::string of(const std::vector<std::string>& parts);

    /// A run or a study, unpacked: its manifest, its input, its history, and a part for each array of its last picture
    /// and checkpoint. Changes to the file itself would hardly ever get past its checksums.
    static std::string ofRunFile(const Path& path);

    /// The reverse of that.
    void writeRunFile(const Path& path) const;

    std::string_view whole() const { return m_whole; }

    /// Empty beyond the last.
    std::string operator[](std::size_t index) const;

private:
    std::string_view m_whole;
    std::vector<std::string_view> m_parts;
};

}
