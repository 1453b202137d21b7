#include "app/io/cell_scanner.h"

#include "gpu/core/errors.h"
#include "gpu/core/text.h"

#include <algorithm>

namespace evoscope {

bool CellScanner::appendCell(std::string& letters)
{
    while (startsWith(' ') || (startsWith('\t') && m_otherSeparator == '\t'))
        m_rest.remove_prefix(1);
    if (startsWith('"'))
        letters += trimmed(takeQuoted());
    else
        letters += trimmed(takeUpToSeparator());

    const bool hasMore = !isAtEnd() && !startsWith('\n');
    m_rest.remove_prefix(hasMore);
    return hasMore;
}

void CellScanner::startNextLine()
{
    m_rest.remove_prefix(!isAtEnd());
    ++m_line;
}

std::string_view CellScanner::takeUpToSeparator()
{
    std::size_t end = 0;
    while (end < m_rest.size() && m_rest[end] != m_separator && m_rest[end] != m_otherSeparator && m_rest[end] != '\n')
        ++end;
    const std::string_view taken = m_rest.substr(0, end);
    m_rest.remove_prefix(end);
    return taken;
}

std::string CellScanner::takeQuoted()
{
    const auto unclosed = [this] {
        return InputError(m_name, m_line, "a quotation mark opens a cell, and none closes it.");
    };
    std::string cell;
    for (;;) {
        const std::size_t closing = m_rest.find('"', 1);
        if (closing == std::string_view::npos)
            throw unclosed();
        cell += m_rest.substr(1, closing - 1);
        m_rest.remove_prefix(closing + 1);
        if (!startsWith('"'))
            break;
        cell += '"'; // Two stand for one.
    }

    const auto breaks = std::ranges::count(cell, '\n');
    const std::string_view tail = takeUpToSeparator();
    if (breaks > 0 && !trimmed(tail).empty()) // Or it would swallow the rows between.
        throw unclosed();
    m_line += breaks;
    return cell.append(tail);
}

}
