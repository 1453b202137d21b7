#include "app/io/bad_rows.h"

#include "gpu/core/text.h"

#include <fmt/format.h>

namespace evoscope {

ScreenedRows screenRows(Table& table, bool leavesOut, const std::function<void(int row)>& check)
{
    constexpr int mostListed = 100;
    std::vector<int> passed;
    std::vector<std::string> causes;
    std::exception_ptr doubt;
    int doubts = 0;
    for (int row = 0; row < table.rows(); ++row) {
        try {
            check(row);
            passed.push_back(row);
        } catch (const InputError& error) {
            if (dynamic_cast<const AmbiguousTable*>(&error) && doubts++ == 0)
                doubt = std::current_exception();
            if (causes.size() < mostListed)
                causes.emplace_back(error.what());
        }
        // So many faults mean that the columns are misread.
        if (doubt && 3 * doubts >= std::min(table.rows(), 3 * mostListed))
            std::rethrow_exception(doubt);
        if (passed.empty() && row + 1 == std::min(table.rows(), 10 * mostListed))
            throw InputError(causes.front() + (row > 0 ? " The other rows cannot be read either." : ""));
    }
    const int bad = table.rows() - int(passed.size());
    if (bad == 0)
        return {passed};
    if (bad > mostListed)
        causes.push_back(fmt::format("So it goes on, for {} more rows.", bad - mostListed));
    if (!leavesOut)
        throw BadRows(joined(causes, "\n"));
    table.warn(-1, fmt::format("{} left out:\n{}", bad == 1 ? "one row is" : fmt::format("{} rows are", bad),
                               joined(causes, "\n")));
    return {passed, causes};
}

}
