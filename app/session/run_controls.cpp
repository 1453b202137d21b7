#include "app/session/run_controls.h"

#include <QAction>

namespace evoscope {
namespace {

class RunControls : public QObject {
public:
    explicit RunControls(Controller& controller)
        : QObject(&controller), m_controller(controller), m_window(controller.window())
    {
        const Actions& actions = m_window.commands();
        connect(actions.run, &QAction::triggered, this, &RunControls::runOrPause);
        connect(actions.step, &QAction::triggered, this, [this] { goOn(&Operator::step); });
        connect(actions.restart, &QAction::triggered, this,
                [this] { restart(front().data->algorithm, m_window.sidePanel().settings()); });
        connect(&m_window.sidePanel(), &SidePanel::algorithmChosen, this, &RunControls::switchAlgorithm);
        connect(&m_window.sidePanel(), &SidePanel::settingChanged, this, &RunControls::change);
        connect(&m_window.pace(), &PaceControl::paceChosen, this, &RunControls::setPace);
    }

private:
    Session& front() const { return *m_controller.front(); }

    void runOrPause()
    {
        if (front().status.state != RunData::State::Running) {
            goOn(&Operator::run);
            return;
        }
        front().worker.send(&Operator::pause);
        front().data->isPausing = true;
        m_window.refresh();
    }

    void goOn(const Worker::Command& command)
    {
        m_window.playhead().moveTo({});
        m_controller.withConsent([=, this] { front().worker.send(command); });
    }

    void restart(const std::string& algorithm, const Settings& settings)
    {
        if (front().setup)
            m_controller.withConsent(
                [=, this] { m_controller.restart({front().setup->recipe.input, algorithm, settings}); });
    }

    void switchAlgorithm(const std::string& name)
    {
        Settings kept;
        for (const Parameter& parameter : front().data->parameters) {
            if (parameter.group == "Problem" || parameter.key == "seed")
                kept[parameter.key] = m_window.sidePanel().settings().at(parameter.key);
        }
        restart(name, kept);
    }

    void change(const std::string& key, const std::string& value)
    {
        front().data->settings[key] = value;
        front().worker.send([key, value](Operator& run) { run.change({{key, value}}); });
    }

    void setPace(double pace)
    {
        front().data->pace = pace;
        m_window.pace().setPace(pace);
        front().worker.send([pace](Operator& run) { run.setPace(pace); });
    }

    Controller& m_controller;
    MainWindow& m_window;
};

}

void connectRunControls(Controller& controller)
{
    new RunControls(controller);
}

}
