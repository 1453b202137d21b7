#include "app/families/tours/cost_matrix.h"

#include "gpu/core/text.h"

#include <algorithm>
#include <fmt/format.h>
#include <numeric>
#include <set>

namespace evoscope {
namespace {

/// Where in a table the costs are.
class MatrixFrame {
public:
    MatrixFrame(const Table& table, const NoRoad& noRoad) : m_table(table), m_noRoad(noRoad), m_left(table.width(0))
    {
        bool isWide = false;
        for (int row = 0; row < table.rows() && !isWide; ++row)
            isWide = table.filled(row) > 4;
        while (m_top + 1 < table.rows() && isTitle(m_top, isWide))
            ++m_top;
        int right = 0;
        for (int row = m_top; row < table.rows(); ++row) {
            right = std::max(right, table.width(row));
            int column = 0;
            while (table.cell(row, column).empty())
                ++column;
            m_left = std::min(m_left, column);
        }
        const int height = table.rows() - m_top;
        hasSide = isWordCell(table.cell(table.rows() - 1, m_left)) || right - m_left == height + 1;
        hasTop = findTop(height, right - m_left);
        hasSide = hasSide || (hasTop && right - m_left == height);
        rows = height - hasTop;
        m_labels = hasSide;
        m_nameColumn = m_left;
        findMoreLabels(right);
        columns = right - m_left - m_labels;
    }

    int rowAt(int index) const { return m_top + hasTop + index; }
    int columnAt(int index) const { return m_left + m_labels + index; }
    std::string_view diagonal(int index) const { return m_table.cell(rowAt(index), columnAt(index)); }
    std::string_view sideName(int index) const { return m_table.cell(rowAt(index), m_nameColumn); }

    /// R leaves the corner out.
    std::string_view topName(int index) const
    {
        const bool lacksCorner =
            hasSide && m_table.width(m_top) == m_left + columns && m_table.filled(m_top) == columns;
        return m_table.cell(m_top, columnAt(index) - (lacksCorner ? m_labels : 0));
    }

    bool hasTop = false;
    bool hasSide = false;
    int rows = 0;
    int columns = 0;

private:
    bool isWordCell(std::string_view cell) const
    {
        return !cell.empty() && cell != "-" && !isNumber(cell) && !m_noRoad.isWordFor(cell);
    }

    /// Such as a code and an address before each row. The stops' names are in the column that the top row repeats.
    void findMoreLabels(int right)
    {
        const int labels = right - m_left - rows;
        if (labels < 2 || labels > 3 || rows < (hasTop ? 2 : 4))
            return;
        const int last = m_left + labels - 1;
        const auto isOnTop = [&](int index, int column) {
            const std::string name = lowercase(m_table.cell(rowAt(index), column));
            for (int above = last + 1; above < right && !name.empty(); ++above) {
                if (lowercase(m_table.cell(m_top, above)) == name)
                    return true;
            }
            return false;
        };
        int named = m_left;
        while (hasTop && named <= last && !(isOnTop(0, named) && isOnTop(rows - 1, named)))
            ++named;
        if (named == last || (named < last && isWordCell(m_table.cell(rowAt(rows - 1), last)))) {
            hasSide = true;
            m_labels = labels;
            m_nameColumn = named;
        }
    }

    bool isTitle(int row, bool isWide) const
    {
        const int filled = m_table.filled(row);
        int first = 0;
        while (m_table.cell(row, first).empty())
            ++first;
        return isWordCell(m_table.cell(row, first)) && (filled == 1 || (filled == 2 && isWide)) &&
               !isNumber(m_table.cell(row, first + 1));
    }

    bool findTop(int height, int width) const
    {
        if (m_table.options().header != TableOptions::Header::Auto)
            return m_table.options().header == TableOptions::Header::Yes;
        const auto at = [&](int row, int column) { return m_table.cell(m_top + row, m_left + column); };
        if (height < 2 || isWordCell(at(0, width - 1)) || height == width - hasSide + 1)
            return height > 1;
        if (height != width || hasSide)
            return false;

        // Numbers as names look like the first row and column of a symmetric matrix.
        bool counts = height > 2;
        for (int index = 1; index < height; ++index) {
            if (at(0, index) != at(index, 0))
                return false;
            counts &= parseInteger(at(0, index)) > (index > 1 ? parseInteger(at(0, index - 1)) : std::nullopt);
        }
        if (at(0, 0) != at(1, 1) && !isNumber(at(0, 0)))
            return true;
        if (counts && (at(0, 0).empty() || parseInteger(at(0, height - 1)) == height - 1) && height > 3)
            m_table.doubt(m_top, "the first row and column may be the stops' numbers, or costs. Set header=yes if they "
                                 "are numbers, and otherwise header=no.");
        return false;
    }

    const Table& m_table;
    const NoRoad& m_noRoad;
    int m_top = 0;
    int m_left;
    int m_labels = 0; ///< How many columns come before the costs.
    int m_nameColumn = 0;
};

/// For each row's stop, the index of its column.
std::vector<int> matchColumns(const Table& table, const MatrixFrame& frame)
{
    std::vector<int> order(frame.rows);
    std::iota(order.begin(), order.end(), 0);
    const auto isInPlace = [&](int index) {
        return lowercase(frame.sideName(index)) == lowercase(frame.topName(index));
    };
    if (!frame.hasTop || !frame.hasSide || std::ranges::all_of(order, isInPlace))
        return order;
    std::map<std::string, int> unused;
    for (const int index : order)
        unused[lowercase(frame.topName(index))] = index;
    for (int index = 0; index < frame.rows; ++index) {
        const auto column = unused.extract(lowercase(frame.sideName(index)));
        if (!column)
            throw table.error(frame.rowAt(index), "no column of its own is called " + inQuotes(frame.sideName(index)) +
                                                      ". Rows and columns must name the same stops.");
        order[index] = column.mapped();
    }
    return order;
}

enum class Triangle { None, Upper, Lower };

/// The one that a mileage chart leaves out, by blanks or zeros, because the other says the same.
Triangle findOmittedTriangle(const Table& table, int cities, auto cellAt)
{
    const auto isBlank = [](std::string_view cell) { return cell.empty() || cell == "-"; };
    const auto isNothing = [&](std::string_view cell) {
        return isBlank(cell) || parseNumber(cell, Decimal::Point) == 0 || parseNumber(cell, Decimal::Comma) == 0;
    };
    const bool mayBeZeros = cities > 2 && !table.options().isLegacy;
    const auto isOmitted = [&](std::string_view cell) { return mayBeZeros ? isNothing(cell) : isBlank(cell); };
    bool lacksUpper = true;
    bool lacksLower = true;
    for (int stop = 0; stop < cities && (lacksUpper || lacksLower); ++stop) {
        if (isNumber(cellAt(stop, stop)) && !isNothing(cellAt(stop, stop)))
            return Triangle::None; // The triangle may have lost its first row, and would be misread.
        for (int earlier = 0; earlier < stop; ++earlier) {
            lacksUpper = lacksUpper && isOmitted(cellAt(earlier, stop));
            lacksLower = lacksLower && isOmitted(cellAt(stop, earlier));
        }
    }
    return lacksUpper == lacksLower ? Triangle::None : lacksUpper ? Triangle::Upper : Triangle::Lower;
}

}

void MatrixKeys::declare(Declarations& declare)
{
    noRoad.declare(declare);
    declare.flag("mirror", mirrors, "Fill a triangle of the matrix that is all blanks or zeros from the other one.");
}

bool looksLikeMatrix(const Table& table, const MatrixKeys& keys)
{
    const MatrixFrame frame(table, keys.noRoad);
    const int size = std::min(frame.rows, frame.columns);
    if (size < 2)
        return false;
    if (frame.hasTop && frame.hasSide) {
        std::set<std::string_view> above;
        for (int index = 0; index < frame.columns; ++index)
            above.insert(frame.topName(index));
        int shared = 0;
        for (int index = 0; index < frame.rows; ++index)
            shared += !frame.sideName(index).empty() && above.erase(frame.sideName(index));
        if (shared >= 2 && 2 * shared >= std::max(frame.rows, frame.columns))
            return true;
    }

    bool isEven = true;
    for (int index = 0; index < size; ++index)
        isEven &= frame.diagonal(index) == frame.diagonal(0);
    if (isEven && size > 3)
        return true;
    if (frame.rows != frame.columns)
        return false;
    const bool isHollow = isEven && parseNumber(frame.diagonal(0), Decimal::Point).value_or(0) == 0;
    if (isHollow && size > 2)
        return true;
    if (!frame.hasTop && (isHollow || size > 3))
        table.doubt(-1, "this may be a list of stops, or a cost matrix. Set table=stops or table=matrix.");
    return false;
}

TourProblem readCostMatrix(Table& table, const MatrixKeys& keys)
{
    const MatrixFrame frame(table, keys.noRoad);
    const int cities = frame.rows;
    if (cities != frame.columns || cities < 1)
        throw table.error(-1, fmt::format("a cost matrix must be square, and this has {} rows and {} columns of costs. "
                                          "For a list of stops, set table=stops.",
                                          cities, frame.columns));
    if (cities > mostMatrixCities)
        throw table.error(-1, fmt::format("a matrix may have at most {} stops, not {}.", mostMatrixCities, cities));

    TourProblem problem;
    for (int index = 0; index < cities && (frame.hasSide || frame.hasTop); ++index)
        problem.names.emplace_back(frame.hasSide ? frame.sideName(index) : frame.topName(index));
    std::vector<int> columns = matchColumns(table, frame);
    for (int& column : columns)
        column = frame.columnAt(column);
    const Decimal mark = table.decimalMark(columns, frame.rowAt(0));

    const auto cellAt = [&](int from, int to) { return table.cell(frame.rowAt(from), columns[to]); };
    const auto costAt = [&](int from, int to) -> double {
        const std::string_view cell = cellAt(from, to);
        if (const auto cost = parseNumber(cell, mark); cost && *cost > -1e100)
            return *cost < 1e100 ? *cost : INFINITY; // Programs write their largest number for infinity.
        if (keys.noRoad.isWordFor(cell))
            return INFINITY;
        const std::string what =
            fmt::format("the cost from {} to {}", inQuotes(problem.nameOf(from)), inQuotes(problem.nameOf(to)));
        if (!isNumber(cell))
            throw table.error(
                frame.rowAt(from),
                fmt::format("{} is {}. Give a number, or if that means that there is no road, set no_road={}.", what,
                            cell.empty() ? "blank" : inQuotes(cell), cell.empty() ? "blank" : inQuotes(cell)));
        return table.number(frame.rowAt(from), columns[to], mark, [&] { return std::string(what); });
    };
    const Triangle omitted = keys.mirrors ? findOmittedTriangle(table, cities, cellAt) : Triangle::None;
    if (omitted != Triangle::None)
        table.warn(
            -1,
            fmt::format(
                "the {} triangle holds only blanks or zeros, so each leg costs the same both ways. To read it as it "
                "stands, set mirror=false.",
                omitted == Triangle::Upper ? "upper" : "lower"));

    std::vector<double> costs;
    costs.reserve(i64(cities) * cities);
    for (int from = 0; from < cities; ++from) {
        for (int to = 0; to < cities; ++to) {
            const bool isOmitted = omitted == (to > from ? Triangle::Upper : Triangle::Lower);
            costs.push_back(from == to ? 0 : isOmitted ? costAt(to, from) : costAt(from, to));
        }
    }
    markForbiddenLegs(cities, costs, problem.names, keys.noRoad, [&](int from, const std::string& cause) {
        table.warn(from < 0 ? -1 : frame.rowAt(from), cause);
    });
    for (i64 from = 0; from < cities && !problem.isAsymmetric; ++from) {
        for (i64 to = 0; to < from; ++to)
            problem.isAsymmetric |= costs[from * cities + to] != costs[to * cities + from];
    }
    problem.setMatrix(cities, std::move(costs));
    return problem;
}

}
