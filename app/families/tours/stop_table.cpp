#include "app/families/tours/stop_table.h"

#include "app/families/routes/headings.h"
#include "app/io/bad_rows.h"
#include "app/io/json.h"
#include "app/io/table_files.h"

#include <algorithm>
#include <fmt/format.h>
#include <numbers>

namespace evoscope {
namespace {

constexpr i64 mostStopCells = 200 * i64(mostCities);

double angleAt(const Table& table, int row, int column, bool isLatitude)
{
    const std::string_view cell = table.cell(row, column);
    const char* what = isLatitude ? "latitude" : "longitude";
    const auto degrees = parseAngle(cell, isLatitude ? "NS" : "EW");
    if (cell.empty())
        throw table.error(row, fmt::format("the {} is blank. Fill it in, or delete the row.", what));
    if (!degrees && !isLatitude && parseAngle(cell, "EO"))
        throw table.error(row, inQuotes(cell) +
                                   " has the letter O, which is west in French, Spanish and Italian, but east in "
                                   "German and Dutch. Replace it with W or E.");
    if (!degrees)
        throw table.error(row, fmt::format("the {} must be in degrees, as in -12.34, not {}.", what, inQuotes(cell)));
    if (isLatitude ? std::abs(*degrees) > 90 : *degrees < -180 || *degrees > 360)
        table.doubt(row, fmt::format("{} is no {}. If the columns are swapped, set latitude and longitude; if they are "
                                     "not degrees, set x and y.",
                                     inQuotes(cell), what));
    return *degrees;
}

void placeOnEarth(TourProblem& problem, const Table& table, const StopColumns& columns)
{
    constexpr double radians = std::numbers::pi / 180;
    problem.distances.metric = Metric::GreatCircle;
    for (int row = 0; row < table.rows(); ++row) {
        const double latitude = angleAt(table, row, columns.up, true);
        const double longitude = angleAt(table, row, columns.across, false);
        problem.addOnSphere(latitude * radians, longitude * radians);
        problem.places.back() = {longitude, latitude};
    }
}

/// Costs are whole, so the points are centred and scaled until rounding loses nothing.
void placeInPlane(TourProblem& problem, const Table& table, const StopColumns& columns)
{
    const Decimal mark = table.decimalMark(std::array{columns.across, columns.up});
    std::vector<Point> places(table.rows());
    for (int row = 0; row < table.rows(); ++row)
        places[row] = {table.number(row, columns.across, mark, [] { return "x"; }),
                       table.number(row, columns.up, mark, [] { return "y"; })};
    problem.setPlane(std::move(places));
    if (table.header().empty())
        return;
    const std::string unit = ColumnHeading(table.header()[columns.across]).unit;
    constexpr std::array lengths{"µm", "um", "mm", "cm", "m", "km", "mil", "in", "inch", "ft", "yd", "mi", "px"};
    if (unit == ColumnHeading(table.header()[columns.up]).unit && std::ranges::count(lengths, lowercase(unit)) > 0)
        problem.unit = lowercase(unit);
}

/// Leaves out the rows that cannot be read, or refuses them.
TableColumns screenStops(Table& table, StopColumns& columns, bool leavesOut,
                         const std::function<void(int row)>& checkRest)
{
    const Decimal mark =
        columns.isGeographic ? Decimal::Auto : table.decimalMark(std::array{columns.across, columns.up});
    auto [kept, causes] = screenRows(table, leavesOut, [&](int row) {
        if (columns.isGeographic) {
            angleAt(table, row, columns.up, true);
            angleAt(table, row, columns.across, false);
        } else {
            table.number(row, columns.across, mark, [] { return "x"; });
            table.number(row, columns.up, mark, [] { return "y"; });
        }
        if (checkRest)
            checkRest(row);
    });
    table.keepRows(kept);
    if (!causes.empty() && !columns.row) {
        std::vector<std::string> numbers(kept.size());
        std::ranges::transform(kept, numbers.begin(), [](int row) { return std::to_string(row + 1); });
        columns.row = table.columns();
        table.addColumn("row", std::move(numbers));
    }
    for (std::string& cause : causes)
        cause = cause.starts_with(table.name() + ":") ? "Line " + cause.substr(table.name().size() + 1) : cause;
    return {columns.across,
            columns.up,
            columns.name,
            table.writtenColumns(),
            {},
            causes,
            causes.empty() ? std::vector<int>() : kept};
}

double quantileOf(std::vector<double> values, double share)
{
    const auto nth = values.begin() + i64(share * double(values.size() - 1));
    std::ranges::nth_element(values, nth);
    return *nth;
}

/// Ten times as far from the median stop as nine in ten of the others.
std::vector<int> farStops(const Distances<Host>& distances)
{
    std::vector<double> xs, ys;
    for (const Point& point : distances.points) {
        xs.push_back(point.x);
        ys.push_back(point.y);
    }
    std::vector<double> away(distances.cities);
    for (const std::vector<double>& axis : {xs, ys, distances.heights}) {
        const double middle = axis.empty() ? 0 : quantileOf(axis, 0.5);
        for (std::size_t stop = 0; stop < axis.size(); ++stop)
            away[stop] = std::hypot(away[stop], axis[stop] - middle);
    }
    const double limit = 10 * quantileOf(away, 0.9);
    std::vector<int> far;
    for (int stop = 0; stop < distances.cities && distances.cities >= 4 && limit > 0; ++stop) {
        if (away[stop] > limit)
            far.push_back(stop);
    }
    return far;
}

void warnOfOddStops(const TourProblem& problem, Table& table)
{
    const auto warn = [&](const std::vector<int>& stops, const char* cause) {
        if (stops.empty())
            return;
        const std::string name = problem.names.empty() ? "this stop" : inQuotes(problem.names[stops.front()]);
        const std::string others = stops.size() > 1 ? fmt::format(" So do {} more.", stops.size() - 1) : "";
        table.warn(stops.front(), fmt::format("{} lies {}.{}", name, cause, others));
    };
    std::vector<int> atOrigin;
    for (int stop = 0; stop < problem.size(); ++stop) {
        if (problem.places[stop] == Point())
            atOrigin.push_back(stop);
    }
    std::vector<int> far = farStops(problem.distances);
    std::erase_if(far, [&](int stop) { return problem.places[stop] == Point(); });
    warn(atOrigin, "at 0,0, which often stands for a missing position");
    warn(far, "far from all the others; check its coordinates");
}

/// Its sums would read as one more stop. The word alone may well be a name.
void refuseTotals(Table& table, const StopColumns& columns)
{
    constexpr std::array words{"total", "totals", "grand total", "sum", "summe", "gesamt", "average", "mean"};
    const int last = table.rows() - 1;
    bool hasWord = false;
    for (int column = 0; column < table.columns(); ++column)
        hasWord |= std::ranges::count(words, lowercase(table.cell(last, column).substr(0, 20))) > 0;
    if (!hasWord)
        return;
    const auto isSum = [&](int column) {
        const auto valueAt = [&](int row) { return parseAngle(table.cell(row, column), "NS").value_or(NAN); };
        double sum = 0;
        for (int row = 0; row < last; ++row)
            sum += valueAt(row);
        return std::abs(sum - valueAt(last)) <= 1e-3 * std::abs(sum);
    };
    if (isSum(columns.across) && isSum(columns.up))
        throw table.error(last, "this row holds totals, not a stop. Delete it.");
    table.warn(last, "this row is read as a stop. If it holds totals, delete it.");
}

/// Under the headings x and y, it takes three decimals to raise the doubt.
bool mayBeDegrees(const std::vector<Point>& places, bool hasHeader)
{
    const auto extent = [](Point place) { return std::max(std::abs(place.x), std::abs(place.y)); };
    const double largest = extent(std::ranges::max(places, {}, extent));
    const auto isFine = [&](Point place) { return std::abs(std::remainder(place.x, hasHeader ? 0.01 : 1)) > 1e-9; };
    const auto isLatitude = [](double value) { return std::abs(value) <= 90; };
    return largest > 1 && largest <= 180 && std::ranges::any_of(places, isFine) &&
           (std::ranges::all_of(places, isLatitude, &Point::y) || std::ranges::all_of(places, isLatitude, &Point::x));
}

void warnOfOtherSpaces(const TourProblem& problem, Table& table, const StopColumns& columns)
{
    const int x = columns.across + 1;
    const int y = columns.up + 1;
    const bool hasHeader = !table.header().empty();
    if (!columns.isChosen && mayBeDegrees(problem.places, hasHeader))
        table.warn(
            -1, hasHeader
                    ? fmt::format("x and y are measured in a plane. If they are degrees, say which is which, as in "
                                  "longitude=#{0} latitude=#{1}; if not, set x=#{0} y=#{1}.",
                                  x, y)
                    : fmt::format("with no header, columns {0} and {1} are read as x and y. If they are degrees, say "
                                  "which is which, as in latitude=#{0} longitude=#{1}.",
                                  x, y));
    for (int column = 0; hasHeader && column < table.columns(); ++column) {
        std::string likeX = lowercase(table.header()[column]); // "Z (m)" belongs with "X (m)".
        std::ranges::replace(likeX, 'z', 'x');
        const bool isZ = likeX == "x" || likeX == lowercase(table.header()[columns.across]);
        if (isZ && likeX != lowercase(table.header()[column]) && column != columns.across && column != columns.up)
            table.warn(-1, table.titleOf(column) + " is not used: lengths are measured in the plane. For three "
                                                   "dimensions, give a TSPLIB file with EUC_3D.");
    }
}

}

void StopTableKeys::declare(Declarations& declare)
{
    columns.declare(declare);
    table.declare(declare);
    declare.choice("bad_rows", leavesOutBadRows, {"refuse", "skip"}, "Whether rows that cannot be read are left out.");
    declare.text("added", added, R"(Further rows of the table, as in [["Kiosk", "52.51", "13.39"]].)");
}

Table openStopTable(const Input& input, const StopTableKeys& keys, int rowsToRead)
{
    Table table = readTable(input.name, input.content, keys.table, rowsToRead, [&](Table sheet) {
        try {
            return findStopColumns(sheet, keys.columns).across >= 0;
        } catch (const InputError&) {
            return false;
        }
    });
    if (!keys.added.empty()) {
        readJson(keys.added, "The setting added", [&](const StoredJson& rows) {
            for (const auto& cells : rows.get<std::vector<std::vector<std::string>>>()) {
                if (!trimmed(joined(cells, "")).empty())
                    table.appendRow(cells);
            }
        });
    }
    return table;
}

void noteColumn(const Table& table, const char* key, int column, Declarations& declare)
{
    if (column >= 0)
        declare.noteDetected(key,
                             table.header().empty() ? fmt::format("column {}", column + 1) : table.header()[column]);
}

void noteColumns(const Table& table, const StopColumns& columns, Declarations& declare)
{
    noteColumn(table, columns.isGeographic ? "longitude" : "x", columns.across, declare);
    noteColumn(table, columns.isGeographic ? "latitude" : "y", columns.up, declare);
    noteColumn(table, "name", columns.name, declare);
}

TourProblem readStops(Table& table, StopColumns columns, bool leavesOutBadRows,
                      const std::function<void(int row)>& checkRest)
{
    if (i64(table.rows()) * table.columns() > mostStopCells)
        throw table.error(-1,
                          fmt::format("stops times columns may be at most {}. Delete the columns that you do not need.",
                                      mostStopCells));
    refuseTotals(table, columns);
    TourProblem problem{.columns = screenStops(table, columns, leavesOutBadRows, checkRest)};
    problem.rowColumn = columns.row;
    (columns.isGeographic ? placeOnEarth : placeInPlane)(problem, table, columns);

    std::vector<std::string> header = table.header();
    for (int column = int(header.size()); column < table.columns(); ++column)
        header.push_back(column == columns.across ? (columns.isGeographic ? "longitude" : "x")
                         : column == columns.up   ? (columns.isGeographic ? "latitude" : "y")
                         : column == columns.name ? "name"
                                                  : fmt::format("column_{}", column + 1));
    problem.records.push_back(std::move(header));
    for (int row = 0; row < table.rows(); ++row) {
        std::vector<std::string>& record = problem.records.emplace_back();
        for (int column = 0; column < table.columns(); ++column)
            record.emplace_back(table.cell(row, column));
        if (columns.name >= 0)
            problem.names.push_back(record[columns.name].empty() ? std::to_string(problem.columns.numberOf(row))
                                                                 : record[columns.name]);
    }

    if (!columns.isGeographic)
        warnOfOtherSpaces(problem, table, columns);
    warnOfOddStops(problem, table);
    return problem;
}

}
