#pragma once

#include "app/io/table.h"
#include "gpu/fleets/fleet_problem.h"

namespace evoscope {

/// The columns that the user names. Empty ones are found by their headings.
struct OrderKeys {
    std::string demand, service, earliest, latest, prize;

    void declare(Declarations& declare);
};

/// What a table of orders says of its stops, beside their places.
class OrderColumns {
public:
    /// After the table's header has been found.
    OrderColumns(const Table& table, const OrderKeys& keys);

    /// Throws for a cell that cannot be read. A depot's demand may be blank.
    Site read(int row, bool mayBeDepot) const;

    /// Whether any of the row's demands is other than blank or zero.
    bool hasDemand(int row) const;

    const std::vector<int>& demands() const { return m_demands; }
    std::vector<int> demandsAndTimes() const;
    bool hasTimes() const { return m_service || m_usualService > 0 || !m_windows.empty(); }

    /// Says what was taken for what, in the form and in the result. That is empty if nothing was.
    std::string describe(Declarations& declare) const;

    /// The first column that is full of times, and is not used.
    std::optional<int> unusedTimes() const;

private:
    enum class Bound { Opens, Closes, Both };

    void findWindows(const OrderKeys& keys);
    void requireSomeTimes() const;
    double amountAt(int row, int column) const;
    double serviceAt(int row) const;
    void narrow(TimeWindow& window, int row, int column, Bound bound) const;

    const Table& m_table;
    std::vector<int> m_demands;
    std::optional<int> m_service;
    double m_usualService = 0;
    std::vector<std::pair<int, Bound>> m_windows;
    std::optional<int> m_prize;
    std::map<int, Decimal> m_marks; ///< By column.
    mutable std::string m_date;     ///< Of the first time that has one.
};

/// Of a cell that holds a duration. A bare number is in the unit of the column's heading, or else in `usualUnit`.
double minutesAt(const Table& table, int row, int column, Decimal mark, const char* usualUnit);

/// From 0 to the largest that a fleet's numbers may be. It may repeat the unit of its column's heading.
double amountAt(const Table& table, int row, int column, Decimal mark);

}
