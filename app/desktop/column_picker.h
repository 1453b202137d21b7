#pragma once

#include "app/io/table.h"

#include <functional>

class QDialog;
class QString;
class QWidget;

namespace evoscope {

/// Opens a dialog that asks how a table is to be read, under the `cause` of the doubt, and returns at once.
/// `onChosen` receives `given`, with the answers laid over it.
void pickColumns(QWidget* parent, const QString& cause, const TablePreview& preview, const Settings& given,
                 std::function<void(const Settings&)> onChosen);

}
