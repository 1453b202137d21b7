#pragma once

#include "gpu/core/stream.h"

#include <QComboBox>

namespace evoscope {

/// Where runs evolve. A device that cannot be used is listed, with the reason as its tooltip.
class DeviceBox : public QComboBox {
public:
    DeviceBox();

    void setDevices(const std::vector<DeviceInfo>& devices, const std::string& chosen);
    std::string chosen() const { return currentData().toString().toStdString(); }
};

/// Says which one runs will use, and why any other cannot be.
QString describeDevices(const std::vector<DeviceInfo>& devices);

}
