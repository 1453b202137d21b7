#pragma once

#include <functional>
#include <string>

class QWidget;

namespace evoscope {

/// Shows code that came from a file, asks whether it may run, and returns at once.
void askForConsent(QWidget* parent, const std::string& code, std::function<void()> onAgreed);

}
