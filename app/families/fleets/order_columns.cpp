#include "app/families/fleets/order_columns.h"

#include "app/families/fleets/vrplib_fields.h"
#include "app/families/routes/headings.h"
#include "app/families/tours/stop_table.h"
#include "app/io/times_of_day.h"

namespace evoscope {
namespace {

std::string unitOfColumn(const Table& table, int column)
{
    return table.header().empty() ? "" : lowercase(ColumnHeading(table.header()[column]).unit);
}

/// As dispatchers mark a cell that does not apply.
bool isLeftOpen(std::string_view cell)
{
    constexpr std::array marks{"", "-", "–", "—", "any", "anytime", "any time", "all day", "none", "n/a"};
    return std::ranges::count(marks, lowercase(cell.substr(0, 20))) > 0;
}

std::optional<int> orderColumn(const Table& table, const char* key, const std::string& given, OrderRole role)
{
    if (!given.empty())
        return lowercase(given) == "none" ? std::nullopt : std::optional(table.findColumn(key, given));
    const std::vector<int> found = columnsWithRoles(table, role, role);
    if (found.size() > 1)
        throw table.error(
            -1, fmt::format("both {0} and {1} may be the column for {2}. Choose one, as in {2}=#{3}, or set {2}=none.",
                            table.titleOf(found[0]), table.titleOf(found[1]), key, found[0] + 1));
    return found.empty() ? std::nullopt : std::optional(found.front());
}

std::vector<int> demandColumns(const Table& table, const std::string& given)
{
    std::vector<int> columns =
        given.empty() ? columnsWithRoles(table, OrderRole::Weight, OrderRole::Demand) : table.columnsCalled(given);
    if (columns.empty() && lowercase(given) != "none") {
        for (const std::string& part : split(given, ','))
            columns.push_back(table.findColumn("demand", std::string(trimmed(part))));
    }
    if (columns.size() > mostMeasures)
        throw table.error(
            -1, fmt::format("{} columns may hold demands, and at most {} can be used. Name them, as in demand=#{}.",
                            columns.size(), mostMeasures, columns.front() + 1));
    return columns;
}

}

double amountAt(const Table& table, int row, int column, Decimal mark)
{
    const auto withUnit = parseAmount(table.cell(row, column));
    const bool repeatsUnit =
        withUnit && !withUnit->unit.empty() && lowercase(withUnit->unit) == unitOfColumn(table, column);
    const auto repeated = repeatsUnit ? parseNumber(withUnit->number, mark) : std::nullopt;
    const double amount = repeated ? *repeated : table.number(row, column, mark, [&] { return table.titleOf(column); });
    if (amount < 0 || amount > largestFleetNumber)
        throw table.error(
            row, fmt::format("{} must be from 0 to {:g}, not {}.", table.titleOf(column), largestFleetNumber, amount));
    return amount;
}

double minutesAt(const Table& table, int row, int column, Decimal mark, const char* usualUnit)
{
    const std::string unit = unitOfColumn(table, column);
    const std::string_view cell = table.cell(row, column);
    if (const auto minutes = parseDuration(cell)) {
        const bool hasOneColon = std::ranges::count(cell, ':') == 1;
        if (hasOneColon && *minutes >= 60 && minutesIn(unit).value_or(60) < 60)
            throw table.error(row, inQuotes(cell) +
                                       " may be hours or minutes. Write it as a number, in the unit of the heading.");
        return unit == "mm:ss" && hasOneColon ? *minutes / 60 : *minutes;
    }
    return amountAt(table, row, column, mark) * minutesIn(unit).value_or(minutesIn(usualUnit).value_or(1));
}

void OrderKeys::declare(Declarations& declare)
{
    declare.text("demand", demand,
                 "The column of demands, or up to three with commas between them, or none. Empty finds them.");
    declare.text("service", service,
                 "The column of service times, or one for all such as 5 min, or none. Empty finds it.");
    declare.text("earliest", earliest, "The column of earliest times, or of whole windows, or none. Empty finds it.");
    declare.text("latest", latest, "The column of latest times, or none. Empty finds it.");
    declare.text("prize", prize, "The column of what it costs to leave a stop out, or none. Empty finds it.");
}

OrderColumns::OrderColumns(const Table& table, const OrderKeys& keys)
    : m_table(table), m_demands(demandColumns(table, keys.demand)),
      m_usualService(parseDuration(keys.service).value_or(0)),
      m_prize(orderColumn(table, "prize", keys.prize, OrderRole::Prize))
{
    if (!parseDuration(keys.service))
        m_service = orderColumn(table, "service", keys.service, OrderRole::Service);
    findWindows(keys);
    std::vector<int> amounts = m_demands;
    for (const std::optional<int> column : {m_service, m_prize}) {
        if (column)
            amounts.push_back(*column);
    }
    for (const int column : amounts)
        m_marks[column] = table.decimalMark(std::array{column});
    requireSomeTimes();
}

/// A heading such as "Service" or "Due date" may mean something else altogether.
void OrderColumns::requireSomeTimes() const
{
    const auto require = [&](const char* key, int column) {
        std::string_view example;
        for (int row = 0; row < m_table.rows(); ++row) {
            const std::string_view cell = m_table.cell(row, column);
            if (isNumber(cell) || parseDuration(cell) || parseTimes(cell))
                return;
            example = isLeftOpen(cell) ? example : cell;
        }
        if (!example.empty())
            throw m_table.error(
                -1, fmt::format("{} holds no times, but cells such as {}. If it means something else, set {}=none.",
                                m_table.titleOf(column), inQuotes(example), key));
    };
    if (m_service)
        require("service", *m_service);
    for (const auto& [column, bound] : m_windows)
        require(bound == Bound::Closes ? "latest" : "earliest", column);
}

bool OrderColumns::hasDemand(int row) const
{
    return std::ranges::any_of(m_demands, [&](int column) {
        return !isLeftOpen(m_table.cell(row, column)) &&
               parseNumber(m_table.cell(row, column), m_marks.at(column)) != 0;
    });
}

void OrderColumns::findWindows(const OrderKeys& keys)
{
    const auto earliest = orderColumn(m_table, "earliest", keys.earliest, OrderRole::Earliest);
    const auto latest = orderColumn(m_table, "latest", keys.latest, OrderRole::Latest);
    if (earliest)
        m_windows.emplace_back(*earliest, earliest == latest ? Bound::Both : Bound::Opens);
    if (latest && earliest != latest)
        m_windows.emplace_back(*latest, Bound::Closes);
    if (const auto both = keys.earliest.empty() && (keys.latest.empty() || !latest)
                              ? orderColumn(m_table, "earliest", {}, OrderRole::Window)
                              : std::nullopt)
        m_windows.emplace_back(*both, Bound::Both);
}

std::vector<int> OrderColumns::demandsAndTimes() const
{
    std::vector<int> columns = m_demands;
    for (const auto& [column, bound] : m_windows)
        columns.push_back(column);
    if (m_service)
        columns.push_back(*m_service);
    return columns;
}

std::optional<int> OrderColumns::unusedTimes() const
{
    const std::vector<int> used = demandsAndTimes();
    for (int column = 0; column < m_table.columns(); ++column) {
        int balance = 0;
        for (int row = 0; row < std::min(m_table.rows(), 100); ++row) {
            if (const std::string_view cell = m_table.cell(row, column); !cell.empty())
                balance += !isNumber(cell) && parseTimes(cell) ? 1 : -1;
        }
        if (balance > 0 && std::ranges::count(used, column) == 0)
            return column;
    }
    return std::nullopt;
}

double OrderColumns::amountAt(int row, int column) const
{
    return evoscope::amountAt(m_table, row, column, m_marks.at(column));
}

double OrderColumns::serviceAt(int row) const
{
    if (!m_service || isLeftOpen(m_table.cell(row, *m_service)))
        return m_usualService;
    return minutesAt(m_table, row, *m_service, m_marks.at(*m_service), "min");
}

void OrderColumns::narrow(TimeWindow& window, int row, int column, Bound bound) const
{
    const std::string_view cell = m_table.cell(row, column);
    if (isLeftOpen(cell))
        return;
    std::optional<TypedTimes> times = parseTimes(cell);
    const auto number = parseReal(cell);
    if (const auto unit = minutesIn(unitOfColumn(m_table, column));
        number && *number >= 0 && *number < 1e6 && unit && *unit < 60)
        times = {*number * *unit, *number * *unit, true};
    if (!times)
        throw m_table.error(row, fmt::format("{} must be a time such as 9:30, 2 pm or 08:00-12:00, not {}.",
                                             m_table.titleOf(column), inQuotes(cell)));
    if (times->mayMeanAfternoon)
        throw m_table.error(row, inQuotes(cell) +
                                     " may mean the night or the afternoon. Write it as in 03:00, 15:00 or 3 pm.");
    if (m_date.empty())
        m_date = times->date;
    if (!times->date.empty() && times->date != m_date)
        throw m_table.error(
            row, fmt::format("{} is on another day than the rows before it, which are on {}.", inQuotes(cell), m_date));
    if (bound != Bound::Closes || !times->isSingle)
        window.opens = std::max(window.opens, times->from.value_or(0));
    if (bound != Bound::Opens || !times->isSingle)
        window.closes = std::min(window.closes, times->to.value_or(INFINITY));
}

Site OrderColumns::read(int row, bool mayBeDepot) const
{
    Site site{.service = serviceAt(row)};
    for (int measure = 0; const int column : m_demands)
        site.demand[measure++] = mayBeDepot && isLeftOpen(m_table.cell(row, column)) ? 0 : amountAt(row, column);
    for (const auto& [column, bound] : m_windows)
        narrow(site.window, row, column, bound);
    if (site.window.closes < site.window.opens)
        throw m_table.error(
            row,
            fmt::format(
                "the window closes at {}, before it opens at {}. Write 5 pm as 17:00, and 2 the next morning as 26:00.",
                clockText(site.window.closes), clockText(site.window.opens)));
    if (m_prize && !isLeftOpen(m_table.cell(row, *m_prize)))
        site.prize = amountAt(row, *m_prize);
    return site;
}

std::string OrderColumns::describe(Declarations& declare) const
{
    std::vector<std::string> parts;
    const auto note = [&](const char* key, int column, const std::string& meaning) {
        noteColumn(m_table, key, column, declare);
        parts.push_back(m_table.titleOf(column) + " as " + meaning);
    };
    for (const int column : m_demands)
        note("demand", column, "a demand");
    if (m_service) {
        const std::string unit = unitOfColumn(m_table, *m_service);
        note("service", *m_service, "the service time" + std::string(minutesIn(unit) ? "" : " in minutes"));
    }
    for (const auto& [column, bound] : m_windows)
        note(bound == Bound::Closes ? "latest" : "earliest", column,
             std::array{m_windows.size() == 1 ? "the earliest time, or the window" : "the earliest time",
                        "the latest time", "the time window"}[int(bound)]);
    if (m_prize)
        note("prize", *m_prize, "the cost of leaving a stop out");
    return parts.empty() ? "" : "Reading " + joined(parts) + ".";
}

}
