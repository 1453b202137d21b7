#pragma once

#include "app/io/table.h"

namespace evoscope {

/// Rows that cannot be read, in a table whose other rows can. `causes` has a line for each.
class BadRows : public InputError {
public:
    explicit BadRows(const std::string& causes)
        : InputError(causes + "\nTo leave out what is listed, set bad_rows=skip."), causes(causes)
    {
    }

    std::string causes;
};

struct ScreenedRows {
    std::vector<int> passed;
    std::vector<std::string> causes; ///< Of the others.
};

/// Calls `check` for every row, and reports all for which it throws at once: in a warning if they are to be left out,
/// and otherwise by throwing.
ScreenedRows screenRows(Table& table, bool leavesOut, const std::function<void(int row)>& check);

}
