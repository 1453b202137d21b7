#include "app/desktop/run_controls.h"

#include "app/families/code/untrusted_code.h"
#include "app/families/inputs.h"
#include "ui/panels/consent_dialog.h"

#include <QAction>
#include <set>

namespace evoscope {
namespace {

/// An edited tour has a name too, but only what was read from a file has an absolute one.
bool cameFromFile(const Input& input)
{
    return input.isFile() && Path(input.name).is_absolute();
}

class RunControls : public QObject {
public:
    explicit RunControls(Controller& controller)
        : QObject(&controller), m_controller(controller), m_window(controller.window())
    {
        const Actions& actions = m_window.commands();
        connect(actions.run, &QAction::triggered, this, &RunControls::runOrPause);
        connect(actions.step, &QAction::triggered, this, [this] { goOn(command::Step()); });
        connect(actions.restart, &QAction::triggered, this, [this] {
            if (commitForm())
                restart(front().data->algorithm.name, m_window.sidePanel().settings());
        });
        connect(actions.startFromSelection, &QAction::triggered, this, &RunControls::startFromSelection);
        connect(&controller, &Controller::started, this, [this](const Request& request) {
            m_chosenFiles.insert(absolute(Path(request.input)).lexically_normal());
        });
        connect(&m_window.sidePanel(), &SidePanel::algorithmChosen, this, &RunControls::switchAlgorithm);
        connect(&m_window.sidePanel(), &SidePanel::settingChanged, this, &RunControls::change);
        connect(&m_window.cards(), &CardGrid::settingsChosen, this, [this](const Settings& chosen) {
            if (commitForm()) // A solution to start from would not suit the changed problem.
                restart(front().data->algorithm.name,
                        overridden(overridden(m_window.sidePanel().settings(), {{"warm_start", ""}}), chosen));
        });
        connect(&m_window.pace(), &PaceControl::paceChosen, this, &RunControls::setPace);
    }

private:
    Session& front() const { return *m_controller.front(); }

    void runOrPause()
    {
        if (front().status.state != RunState::Running) {
            goOn(command::Continue());
            return;
        }
        front().send(command::Pause());
        front().data->isPausing = true;
        m_window.refresh();
    }

    void goOn(const RunCommand& command)
    {
        m_window.sidePanel().form().commit();
        m_window.playhead().moveTo({});
        m_controller.withConsent([=, this] {
            if (beginsAnew())
                m_controller.remark("The population had converged, so a new one begins. The champion is kept.");
            front().send(command);
        });
    }

    /// An archive or a front is never given up.
    bool beginsAnew() const
    {
        const Session& session = front();
        return session.status.state == RunState::Finished && session.manifest &&
               session.manifest->stopped == stopped::converged && session.data->algorithm.keeps == Keeps::Champion;
    }

    /// False, after saying why, if the form holds a value that is not valid.
    bool commitForm()
    {
        ParameterForm& form = m_window.sidePanel().form();
        form.commit();
        const QString refusal = form.showRefusal();
        if (!refusal.isEmpty())
            m_window.banner().present({"The run was not restarted: " + refusal, true});
        return refusal.isEmpty();
    }

    /// When a tour becomes a fleet, or the reverse, only what the user has said of the problem carries over.
    Settings settingsForOtherFamily(const Settings& settings) const
    {
        Settings kept;
        for (const Parameter& parameter : front().data->parameters) {
            const std::string& key = parameter.key;
            if (parameter.group == "Problem" && key != "warm_start" && key != "table" &&
                settings.at(key) != parameter.initial)
                kept[key] = settings.at(key);
        }
        return kept;
    }

    void restart(const std::string& algorithm, const Settings& settings)
    {
        if (!front().setup)
            return;
        const std::shared_ptr<const Input> input = front().setup->spec.input;
        const bool changesFamily = familyThatReads(*input, settings) != front().data->problem.family;
        const auto go = [=, this, fitting = changesFamily ? settingsForOtherFamily(settings) : settings] {
            restartWith(changesFamily ? "" : algorithm, fitting);
        };
        const std::string server = serverNamedIn(settings);
        if (server.empty() || input->isTrusted) {
            go();
            return;
        }
        askForConsent(&m_window, UntrustedCode(server).code, [=, this] {
            if (!m_controller.front() || !front().setup || front().setup->spec.input != input)
                return;
            auto trusted = std::make_shared<Input>(*input);
            trusted->isTrusted = true;
            front().setup->spec.input = trusted;
            go();
        });
    }

    void restartWith(const std::string& algorithm, const Settings& settings)
    try {
        const Input& stored = *front().setup->spec.input;
        std::error_code ignored;
        const bool isGone = cameFromFile(stored) && !exists(Path(stored.name), ignored);
        if (cameFromFile(stored) && is_regular_file(Path(stored.name), ignored)) {
            if (const Input present = readInput(stored.name); present.content != stored.content) {
                restartFromFile(present, {.input = present.name, .algorithm = algorithm, .settings = settings});
                return;
            }
        }
        m_controller.withConsent([=, this, name = QString::fromStdString(stored.name)] {
            m_controller.restart({front().setup->spec.input, algorithm, settings});
            if (isGone)
                m_controller.remark(name + " is not there any more, so this run uses the stored copy.");
        });
    } catch (const std::exception& error) {
        m_window.banner().present({"The run was not restarted. " + QString::fromStdString(messageOf(error)), true});
    }

    /// Agreeing to the code in a run file says nothing about other code at the path that it names.
    void restartFromFile(const Input& input, const Request& request)
    {
        const auto start = [this, request, pace = front().data->pace] {
            m_controller.start(request, pace);
            m_controller.remark(QString::fromStdString(Path(request.input).filename()) +
                                " has changed, so this run has read it again.");
        };
        if (input.holdsCode() && !m_chosenFiles.contains(input.name))
            askForConsent(&m_window, UntrustedCode(input).code, start);
        else
            start();
    }

    void startFromSelection()
    {
        m_window.playhead().endReview();
        const Scene& scene = m_window.scene();
        if (!scene.snapshot() || scene.snapshot()->generation == 0 || !commitForm())
            return;
        const Problem& problem = scene.run->problem;
        Settings settings = m_window.sidePanel().settings();
        settings["warm_start"] = ioOf(problem).warmStartOf(problem, selectionOf(scene).snapshot);
        restart(scene.run->algorithm.name, settings);
    }

    void switchAlgorithm(const std::string& name)
    {
        if (!commitForm())
            return;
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
        front().send(command::ChangeSettings{{{key, value}}});
    }

    void setPace(double pace)
    {
        front().data->pace = pace;
        m_window.pace().setPace(pace);
        front().send(command::SetPace{pace});
    }

    Controller& m_controller;
    MainWindow& m_window;
    std::set<Path> m_chosenFiles; ///< Those that the user has started in this window.
};

}

void connectRunControls(Controller& controller)
{
    new RunControls(controller);
}

}
