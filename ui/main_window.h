#pragma once

#include "ui/compare/compare_workspace.h"
#include "ui/panels/banner.h"
#include "ui/panels/card_grid.h"
#include "ui/panels/device_box.h"
#include "ui/panels/inspector.h"
#include "ui/panels/pace_control.h"
#include "ui/panels/side_panel.h"
#include "ui/panels/status_bar.h"
#include "ui/panels/welcome.h"
#include "ui/playhead.h"
#include "ui/replay_clock.h"
#include "ui/tune/tune_workspace.h"

#include <QMainWindow>

class QStackedWidget;

namespace evoscope {

/// Shows a scene and says what the user asks for. It runs, reads and saves nothing.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow(const std::vector<Example>& examples, const Theme& theme);

    const Scene& scene() const { return m_scene; }
    const Actions& commands() const { return m_actions; }
    Banner& banner() const { return *m_banner; }
    CardGrid& cards() const { return *m_cards; }
    PaceControl& pace() const { return *m_pace; }
    Playhead& playhead() { return m_playhead; }
    SidePanel& sidePanel() const { return *m_sidePanel; }
    Welcome& welcome() const { return *m_welcome; }

    CompareWorkspace& compare() const { return *m_compare; }
    TuneWorkspace& tune() const { return *m_tune; }

    const Inspector& inspector() const { return *m_inspector; }
    DeviceBox& devices() const { return *m_devices; }

    /// For a picture of another window's scene: the same moment and selection, standing still.
    void freezeAt(const Scene& scene);

    void showWatch();
    void showWorkspace(const Workspace& workspace);

    /// Null under Watch.
    Workspace* workspace() const;

    /// With no run in front, the welcome screen shows.
    void setRuns(std::vector<std::shared_ptr<RunData>> runs, std::shared_ptr<RunData> front);

    /// After new data has arrived in the runs.
    void refresh();

    void setTheme(const Theme& theme);
    void setDevices(const std::vector<DeviceInfo>& devices, const std::string& chosen);
    void setRecent(const std::vector<RecentRun>& runs);

    QVariantMap arrangement() const;
    void setArrangement(const QVariantMap& arrangement);

    /// Asked before the window closes.
    std::function<bool()> mayClose;

Q_SIGNALS:
    void fileChosen(const QString& path);
    void deviceChosen(const std::string& id);
    void draftFinished();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QWidget* buildWatch();
    void buildToolBar();
    void connectViewActions();
    void connectExperimentActions();
    void showNumbers();
    void enableActions();
    void setEditing(bool isEditing);
    void describeDraft();
    void choose(const Focus& focus);
    void placeBanner();

    Scene m_scene;
    Actions m_actions;
    Playhead m_playhead;
    ReplayClock m_replayClock{m_scene, m_actions};
    Inspector* m_inspector = new Inspector(m_scene, m_actions);
    Banner* m_banner;
    Welcome* m_welcome;
    SidePanel* m_sidePanel;
    CardGrid* m_cards;
    PaceControl* m_pace;
    CompareWorkspace* m_compare = new CompareWorkspace(m_scene, m_actions);
    TuneWorkspace* m_tune = new TuneWorkspace(m_scene);
    DeviceBox* m_devices = new DeviceBox;
    StatusBar* m_status = new StatusBar;
    QStackedWidget* m_pages;
    QStackedWidget* m_panels = nullptr; ///< The side panel, or in its place the inspector.
    bool m_wasLive = false;             ///< Before a selection held the timeline.
    QList<QWidget*> m_readouts;
    std::weak_ptr<RunData> m_arrangedFor;
    Banner::Ticket m_editingNotice = 0;
};

}
