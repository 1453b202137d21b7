#include "ui/panels/device_box.h"

#include "ui/panels/widgets.h"

#include <QStandardItemModel>

namespace evoscope {

DeviceBox::DeviceBox()
{
    setAccessibleName("Device");
    setToolTip("Where runs evolve. The open runs move there.");
    setFixedWidth(124);
    setFocusPolicy(Qt::TabFocus);
    addItem("Best device", "auto");
}

void DeviceBox::setDevices(const std::vector<DeviceInfo>& devices, const std::string& chosen)
{
    for (const DeviceInfo& device : devices) {
        const QString name = QString::fromStdString(device.name);
        addItem(device.isGpu() ? name : QString("CPU, %1 threads").arg(device.processors),
                QString::fromStdString(device.id()));
        QStandardItem* item = qobject_cast<QStandardItemModel*>(model())->item(count() - 1);
        item->setEnabled(device.obstacle.empty());
        item->setToolTip(plainTip(device.obstacle.empty() ? name : QString::fromStdString(device.obstacle)));
    }
    setCurrentIndex(std::max(0, findData(QString::fromStdString(chosen == "cuda" ? "cuda:0" : chosen))));
}

QString describeDevices(const std::vector<DeviceInfo>& devices)
{
    std::string description;
    for (const DeviceInfo& device : devices) {
        if (!device.obstacle.empty())
            description += " " + device.obstacle;
        else if (device.index == 0)
            description = "Runs evolve on " + (device.isGpu() ? device.name : "the CPU (" + device.name + ")") + ".";
    }
    return QString::fromStdString(description);
}

}
