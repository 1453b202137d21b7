#pragma once

#include "gpu/core/parameters.h"

#include <functional>

class QDialog;
class QString;
class QWidget;

namespace evoscope {

/// The first rows of a table, and what is known of how to read it.
struct TablePreview {
    std::vector<std::string> header; ///< Empty if it has none.
    std::vector<std::vector<std::string>> rows;
    std::vector<long> lines;
    int across = 0; ///< The likeliest column for x or longitude.
    int up = 1;
    int name = -1;
    bool isGeographic = false;
    bool isMatrix = false;
    bool isLearnt = false;
};

/// Opens a dialog that asks how a table is to be read, under the `cause` of the doubt, and returns at once.
/// `onChosen` receives `given`, with the answers laid over it.
QDialog* pickColumns(QWidget* parent, const QString& cause, const TablePreview& preview, const Settings& given,
                     std::function<void(const Settings&)> onChosen);

}
