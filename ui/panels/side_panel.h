#pragma once

#include "ui/actions.h"
#include "ui/panels/parameter_form.h"
#include "ui/scene.h"

class QComboBox;
class QListWidget;
class QPushButton;

namespace evoscope {

/// The open runs, and the parameters of the one in front.
class SidePanel : public QWidget {
    Q_OBJECT

public:
    SidePanel(const Scene& scene, const Actions& actions);

    void listRuns();
    void showParameters();

    /// Shows all of them, or the few that matter, as the action says.
    void fold();

    ParameterForm& form() const { return *m_form; }

    /// What a restart would use.
    const Settings& settings() const { return m_form->values(); }

Q_SIGNALS:
    void runChosen(int index);
    void lookChanged();
    void algorithmChosen(const std::string& name);
    void settingChanged(const std::string& key, const std::string& value);

private:
    void connectMenus(const Actions& actions);
    void offerRestart();

    const Scene& m_scene;
    const QAction* m_allSettings;
    QListWidget* m_runs;
    QComboBox* m_algorithm;
    ParameterForm* m_form;
    QPushButton* m_restart;
};

}
