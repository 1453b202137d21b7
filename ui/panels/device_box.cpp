#include "ui/panels/device_box.h"

#include "ui/labels.h"
#include "ui/panels/widgets.h"

#include <QStandardItemModel>

namespace evoscope {

constexpr int longestName = 22;

DeviceBox::DeviceBox()
{
    setAccessibleName("Device");
    setToolTip("Where runs evolve. The open runs move there.");
    setSizeAdjustPolicy(AdjustToContents);
    setFocusPolicy(Qt::TabFocus);
    addItem("Best device", "auto");
    addItem("Another computer…", askId);
    connect(this, &QComboBox::currentIndexChanged, this,
            [this](int index) { m_settled = chosen() == askId ? m_settled : index; });
}

void DeviceBox::setComputer(const QString& name)
{
    if (findData(remoteId) < 0)
        insertItem(count() - 1, QString(), remoteId);
    setItemText(findData(remoteId), "On " + shortened(name, longestName - 3));
    setItemData(findData(remoteId), plainTip(name), Qt::ToolTipRole);
    setCurrentIndex(findData(remoteId));
}

void DeviceBox::setDevices(const std::vector<DeviceInfo>& devices, const std::string& chosen)
{
    for (const DeviceInfo& device : devices) {
        const QString name = QString::fromStdString(device.name);
        const int place = findData(remoteId) >= 0 ? findData(remoteId) : count() - 1;
        insertItem(place,
                   device.isGpu() ? shortened(QString(name).remove("NVIDIA ").remove("GeForce "), longestName)
                                  : QString("CPU, %1 threads").arg(device.processors),
                   QString::fromStdString(device.id()));
        QStandardItem* item = qobject_cast<QStandardItemModel*>(model())->item(place);
        item->setEnabled(device.obstacle.empty());
        item->setToolTip(plainTip(device.obstacle.empty() ? name : QString::fromStdString(device.obstacle)));
    }
    if (this->chosen() != remoteId)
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
