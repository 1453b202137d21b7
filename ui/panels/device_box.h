#pragma once

#include "gpu/core/stream.h"

#include <QComboBox>

namespace evoscope {

/// Where runs evolve. A device that cannot be used is listed, with the reason as its tooltip.
class DeviceBox : public QComboBox {
public:
    DeviceBox();

    void setDevices(const std::vector<DeviceInfo>& devices, const std::string& chosen);

    /// Lists that computer, and makes it the choice.
    void setComputer(const QString& name);

    /// Goes back to the choice before "Another computer…".
    void revert() { setCurrentIndex(m_settled); }

    // Besides the ids of devices.
    static constexpr const char* remoteId = "remote";
    static constexpr const char* askId = "ask";

    std::string chosen() const { return currentData().toString().toStdString(); }

private:
    int m_settled = 0;
};

/// Says which one runs will use, and why any other cannot be.
QString describeDevices(const std::vector<DeviceInfo>& devices);

}
