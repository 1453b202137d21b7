#include "app/runs/history_columns.h"

#include "app/io/csv_writer.h"

namespace evoscope {

std::vector<std::string> historyHeadings(const std::vector<NamedColumn>& own)
{
    // Scripts expect these headings in any history, also where the columns are empty.
    std::vector<NamedColumn> named{{"neurons", &Statistics::own1},
                                   {"connections", &Statistics::own2},
                                   {"training", &Statistics::own3},
                                   {"validation", &Statistics::own4}};
    named.insert(named.end(), own.begin(), own.end());
    std::vector<std::string> headings;
    for (const NamedColumn& column : columnsWith(named))
        headings.emplace_back(column.name);
    return headings;
}

std::string historyHeader(const std::vector<NamedColumn>& own, bool hasName)
{
    std::vector<std::string> cells = historyHeadings(own);
    if (hasName)
        cells.emplace_back("run");
    return csvLine(cells);
}

std::string historyLines(std::span<const Statistics> rows, const std::string& name)
{
    std::string text;
    for (const Statistics& row : rows) {
        for (const NamedColumn& column : statisticsColumns)
            text.append(csvCell(row.*column.member)).push_back(',');
        if (name.empty())
            text.pop_back();
        text.append(csvCell(name)).push_back('\n');
    }
    return text;
}

}
