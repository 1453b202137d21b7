#include "app/families/routes/itinerary_files.h"

#include "app/families/family_io.h"
#include "app/io/csv_writer.h"
#include "app/io/pattern.h"
#include "app/io/sheets/workbook_writer.h"

namespace evoscope {
namespace {

/// A column holds numbers only if nothing is lost by that: no leading zero, no plus sign, and no telephone's number.
std::vector<bool> numericColumns(const Itinerary& itinerary)
{
    static const Pattern plain(R"(^(?:-?(?:0|[1-9]\d{0,6})(?:\.\d{1,15})?)?$)");
    static const Pattern code(
        R"(phone|tel|mobil|fax|zip|post|plz|code|\bid\b|\bno\b|number|nr\b|time|window|earliest|latest|from|until)");
    std::vector<bool> isNumeric;
    for (const int column : itinerary.ownColumns())
        isNumeric.push_back(!code.find(lowercase(itinerary.records.front()[column])) &&
                            std::ranges::all_of(itinerary.records.subspan(1), [&](const auto& record) {
                                return plain.find(record[column]).has_value();
                            }));
    return isNumeric;
}

OutputSheet sheetOfCalls(const std::string& name, const CallTable& table, const std::vector<bool>& isNumeric)
{
    const auto rowAt = [table, isNumeric](i64 index) {
        DataGrid::Row row = table.grid.row(index);
        for (std::size_t own = 0; own < isNumeric.size(); ++own) {
            if (DataGrid::Cell& cell = row[table.firstOwnColumn + own]; isNumeric[own])
                cell = parseReal(std::get<std::string>(cell)).value_or(NAN);
        }
        return row;
    };
    return {name, {table.grid.headings, table.grid.rows, rowAt}, table.clockColumns};
}

double toHundredths(double value)
{
    return std::round(100 * value) / 100;
}

OutputSheet summarySheet(const Itinerary& itinerary)
{
    std::vector<std::string> headings{"Vehicle", "Stops", itinerary.unit.empty() ? "Distance" : itinerary.unit};
    headings.insert(headings.end(), itinerary.measures.begin(), itinerary.measures.end());
    const int firstTime = int(headings.size()) + 1;
    if (itinerary.hasTimes)
        headings.insert(headings.end(), {itinerary.hasClock ? "Minutes of travel" : "Travel time", "Leaves", "Ends"});

    std::vector<DataGrid::Row> rows;
    DataGrid::Row total(headings.size(), NAN);
    total[0] = "Total";
    for (const Trip& trip : itinerary.trips) {
        const Call& last = trip.calls.back();
        DataGrid::Row& row = rows.emplace_back(DataGrid::Row{trip.name, double(trip.stops), toHundredths(last.length)});
        row.insert(row.end(), trip.calls.front().aboard.begin(), trip.calls.front().aboard.end());
        if (itinerary.hasTimes)
            row.insert(row.end(),
                       {toHundredths(last.minutes), trip.calls.front().leaves, std::fmax(last.arrives, last.leaves)});
        for (int column = 1; column < std::min<i64>(firstTime, std::ssize(row)); ++column)
            total[column] = std::fmax(std::get<double>(total[column]), 0) + std::get<double>(row[column]);
    }
    rows.push_back(total);
    if (!itinerary.unserved.empty())
        rows.push_back({"Unserved", double(itinerary.unserved.size())});
    const bool hasCredit = itinerary.travel && !itinerary.travel->credit.empty();
    return {"Summary", gridOfRows(headings, rows),
            itinerary.hasClock ? std::set{firstTime, firstTime + 1} : std::set<int>(),
            hasCredit ? "Roads " + itinerary.travel->credit : ""};
}

}

Itinerary itineraryToExport(const ExportSource& source)
{
    const Problem& problem = source.setup.problem;
    ioOf(problem).requireSolution(problem, source.snapshot);
    return problem.family->itineraryOf(problem, source.snapshot);
}

std::string writeItineraryCsv(const ExportSource& source)
{
    return markedAsUtf8(gridCsv(itineraryGrid(itineraryToExport(source))));
}

std::string writeItineraryWorkbook(const ExportSource& source)
{
    const Itinerary itinerary = itineraryToExport(source);
    const std::vector<bool> isNumeric = numericColumns(itinerary);
    std::vector sheets{summarySheet(itinerary)};
    for (const Trip& trip : itinerary.trips)
        sheets.push_back(sheetOfCalls(trip.name, callTable(itinerary, {&trip, 1}, false), isNumeric));
    if (itinerary.isFleet)
        sheets.push_back(sheetOfCalls("Unserved", callTable(itinerary, {}, true), isNumeric));
    std::vector<DataGrid::Row> leftOut;
    leftOut.reserve(itinerary.columns.leftOut.size());
    for (const std::string& cause : itinerary.columns.leftOut)
        leftOut.push_back({cause});
    if (!leftOut.empty())
        sheets.push_back({"Left out", gridOfRows({"Rows that could not be read"}, leftOut)});
    return writeWorkbook(sheets);
}

Json travelKeysOf(const Itinerary& itinerary)
{
    const auto tidy = [](double sum) { return numberOf(std::round(sum * 1e6) / 1e6); };
    Json keys = Json::object();
    if (itinerary.hasClock)
        keys["minutes"] = tidy(itinerary.minutes());
    if (itinerary.travel && itinerary.unit == "km")
        keys["kilometres"] = tidy(itinerary.length());
    if (!itinerary.columns.leftOut.empty())
        keys["left_out"] = itinerary.columns.leftOut;
    return keys;
}

}
