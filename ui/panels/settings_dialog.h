#pragma once

#include "ui/panels/parameter_form.h"

#include <optional>

namespace evoscope {

/// Asks for values of `parameters`, under a sentence that says what for. Empty if the user cancels.
std::optional<Settings> askForSettings(QWidget* parent, const QString& verb, const QString& sentence,
                                       const Parameters& parameters, const Settings& values);

}
