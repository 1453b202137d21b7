#pragma once

#include <QWidget>

namespace evoscope {

/// Lists the rows that cannot be read, and returns at once.
void offerToLeaveOut(QWidget* parent, const QString& causes, std::function<void()> onAgreed);

}
