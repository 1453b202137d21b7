#pragma once

#include <QString>

#include <optional>

class QWidget;

namespace evoscope {

/// One of the two is filled in.
struct ComputerChoice {
    QString host;
    QString command;
};

/// Empty if the user cancels.
std::optional<ComputerChoice> askForComputer(QWidget* parent, const ComputerChoice& earlier);

}
