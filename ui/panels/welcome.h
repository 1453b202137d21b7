#pragma once

#include "ui/family_ui.h"

#include <QWidget>

class QLabel;
class QHBoxLayout;

namespace evoscope {

struct RecentRun {
    QString label;
    QString path;
};

/// The first screen: examples that run in one click, recent runs, and the device.
class Welcome : public QWidget {
    Q_OBJECT

public:
    Welcome(const Scene& scene, const std::vector<Example>& examples, QAction* open);

    void setDevice(const QString& description);
    void setRecent(const std::vector<RecentRun>& runs);

Q_SIGNALS:
    void exampleChosen(int index);
    void recentChosen(const QString& path);

private:
    QLabel* m_device;
    QLabel* m_recentTitle;
    QHBoxLayout* m_recent;
};

}
