#include "app/desktop/documents.h"

#include "app/desktop/exports.h"
#include "app/desktop/task_editing.h"
#include "app/families/family_io.h"
#include "app/runs/run_folder.h"
#include "ui/labels.h"
#include "ui/panels/computer_dialog.h"
#include "ui/panels/settings_dialog.h"

#include <QDateTime>
#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>

namespace evoscope {
namespace {

QSettings preferences()
{
    return QSettings("evoscope", "evoscope");
}

QString labelOf(const QFileInfo& file)
{
    if (!isKeptPath(file.filesystemAbsoluteFilePath()))
        return file.fileName();
    return file.completeBaseName().section('-', 0, -5) + ", " + QLocale().toString(file.lastModified(), "d MMM hh:mm");
}

}

Path askForOutput(QWidget* parent, const QString& title, const QString& stem, const QStringList& filters,
                  qsizetype* chosen)
{
    QFileDialog dialog(parent, title, preferences().value("folder").toString());
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);
    const auto useFilter = [&](const QString& filter) { dialog.setDefaultSuffix(filter.section("*.", -1).chopped(1)); };
    QObject::connect(&dialog, &QFileDialog::filterSelected, useFilter);
    useFilter(filters.front());
    dialog.selectFile(QString(stem).replace(':', '-').replace('/', '-') + "." + dialog.defaultSuffix());
    if (dialog.exec() != QDialog::Accepted)
        return {};
    preferences().setValue("folder", dialog.directory().absolutePath());
    if (chosen)
        *chosen = filters.indexOf(dialog.selectedNameFilter());
    return dialog.selectedFiles().front().toStdString();
}

Documents::Documents(Controller& controller)
    : m_controller(controller), m_window(controller.window()), m_recent(preferences().value("recent").toStringList())
{
    const QSettings stored = preferences();
    m_window.restoreGeometry(stored.value("geometry").toByteArray());
    m_window.setArrangement(stored.value("arrangement").toMap());
    if (stored.contains("dark"))
        m_window.setTheme(stored.value("dark").toBool() ? Theme::dark() : Theme::light());

    const Actions& actions = m_window.commands();
    const auto on = [this](QAction* action, auto work) { connect(action, &QAction::triggered, this, work); };
    on(actions.dark, [](bool isDark) { preferences().setValue("dark", isDark); });
    actions.reduceMotion->setChecked(stored.value("still").toBool());
    on(actions.reduceMotion, [](bool isStill) { preferences().setValue("still", isStill); });
    actions.largeText->setChecked(stored.value("large").toBool());
    on(actions.largeText, [](bool isLarge) { preferences().setValue("large", isLarge); });
    connect(&m_window, &MainWindow::deviceChosen, this, [this](const std::string& id) {
        if (id == DeviceBox::askId)
            askToMove();
    });
    on(actions.open, [this] { askToOpen(); });
    on(actions.learnTable, [this] {
        const QString path =
            QFileDialog::getOpenFileName(&m_window, "Learn a Table", preferences().value("folder").toString(),
                                         "Tables (*.csv *.tsv *.txt *.xlsx *.ods *.gz);;All files (*)");
        if (!path.isEmpty())
            m_controller.start({.input = path.toStdString(), .settings = {{"label", ""}}}, 0);
    });
    on(actions.saveAs, [this] { askToSave(*m_controller.front()); });
    on(actions.save, [this] {
        if (Session& session = *m_controller.front(); session.isNamed)
            session.send(command::Save());
        else
            askToSave(session);
    });
    on(actions.closeRun, [this] {
        if (Session* session = m_controller.front(); mayDrop({session}))
            m_controller.close(*session);
    });
    on(actions.branch, [this] { askToBranch(); });
    connectExports(controller);
    connectTaskEditing(controller);
    m_window.mayClose = [this] {
        std::vector<Session*> sessions;
        for (const auto& session : m_controller.sessions())
            sessions.push_back(session.get());
        return mayDrop(sessions);
    };

    connect(&controller, &Controller::eventsReceived, this, &Documents::trackRecent);
    showRecent();
    m_crashSearch = std::async(std::launch::async, [this] {
        QMetaObject::invokeMethod(this, [this, crashed = crashedRuns()] { offerRecovery(crashed); });
    });
}

Documents::~Documents()
{
    m_window.mayClose = nullptr;
    QSettings stored = preferences();
    stored.setValue("geometry", m_window.saveGeometry());
    stored.setValue("arrangement", m_window.arrangement());
}

void Documents::askToOpen()
{
    QStringList patterns{"*.evo",     "*.csv", "*.tsv", "*.txt", "*.xlsx", "*.ods",
                         "*.geojson", "*.gpx", "*.kml", "*.gz",  "*.pbf",  "*.toml"};
    for (const FamilyIo& family : families()) {
        for (const InputFormat& format : family.formats) {
            for (const std::string& extension : format.extensions)
                patterns << QString::fromStdString("*" + extension);
        }
    }
    const QStringList paths =
        QFileDialog::getOpenFileNames(&m_window, "Open", preferences().value("folder").toString(),
                                      "Runs, problems and settings (" + patterns.join(' ') + ");;All files (*)");
    for (const QString& path : paths) {
        preferences().setValue("folder", QFileInfo(path).absolutePath());
        m_controller.open(path.toStdString());
    }
}

bool Documents::askToSave(Session& session)
{
    Path path = askForOutput(&m_window, "Save Run", session.stem(), {"Evoscope run (*.evo)"});
    if (path.empty())
        return false;
    if (!isRunPath(path)) {
        m_window.banner().present({"The run was not saved: its name must end in .evo.", true});
        return false;
    }
    session.send(command::SaveAs{path});
    return true;
}

bool Documents::mayDrop(const std::vector<Session*>& sessions)
{
    std::vector<Session*> unsaved;
    std::ranges::copy_if(sessions, std::back_inserter(unsaved), &Session::isUnsaved);
    if (unsaved.empty())
        return true;

    QMessageBox question(&m_window);
    question.setTextFormat(Qt::PlainText);
    question.setWindowTitle("Unsaved Runs");
    question.setText((unsaved.size() == 1 ? "“" + shortened(unsaved.front()->data->name, 60) + "” has"
                                          : QString("%1 runs have").arg(unsaved.size())) +
                     " not been saved.\nAn unsaved run stays among the recent ones only until newer ones replace it.");
    QPushButton* save = question.addButton("&Save…", QMessageBox::AcceptRole);
    const QPushButton* discard = question.addButton("&Don't Save", QMessageBox::DestructiveRole);
    question.setEscapeButton(question.addButton("Cancel", QMessageBox::RejectRole));
    question.setDefaultButton(save);
    question.exec();
    if (question.clickedButton() != save)
        return question.clickedButton() == discard;

    return std::ranges::all_of(unsaved, [this](Session* session) {
        // The window lives on while it waits, and a failure keeps the run open.
        QEventLoop wait;
        connect(&m_controller, &Controller::failed, &wait, [&] { wait.exit(1); });
        connect(&m_controller, &Controller::eventsReceived, &wait, [&] {
            if (!session->isUnsaved())
                wait.quit();
        });
        return askToSave(*session) && wait.exec(QEventLoop::ExcludeUserInputEvents) == 0;
    });
}

void Documents::askToMove()
try {
    m_window.devices().revert();
    const auto choice =
        askForComputer(&m_window, {preferences().value("host").toString(), preferences().value("via").toString()});
    if (!choice)
        return;
    m_controller.useComputer(Computer::of(choice->host.toStdString(), choice->command.toStdString()));
    preferences().setValue("host", choice->host);
    preferences().setValue("via", choice->command);
} catch (const InputError&) {
    m_window.banner().present({"That is not a computer's name. For options of ssh, choose “By the command”.", true});
}

void Documents::askToBranch()
{
    m_window.playhead().endReview();
    const Session& session = *m_controller.front();
    const i64 generation = m_window.scene().generation();
    Parameters live;
    std::ranges::copy_if(session.data->parameters, std::back_inserter(live), &Parameter::live);
    const auto settings = askForSettings(
        &m_window, "Branch", QString("A new run will go on from generation %1 with these settings.").arg(generation),
        live, session.setup ? session.setup->spec.settingsAfter(generation) : Settings());
    if (settings)
        m_controller.branch(generation, *settings);
}

void Documents::trackRecent()
{
    for (const auto& session : m_controller.sessions()) {
        const QString path = QString::fromStdString(session->status.path);
        if (path.isEmpty() || m_noted.contains(path))
            continue;
        m_noted.insert(path);
        m_recent.removeAll(path);
        m_recent.prepend(path);
        showRecent();
        preferences().setValue("recent", m_recent);
    }
}

void Documents::showRecent()
{
    m_recent.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
    m_recent = m_recent.mid(0, 12);
    std::vector<RecentRun> runs;
    for (const QString& path : m_recent)
        runs.push_back({labelOf(QFileInfo(path)), path});
    m_window.setRecent(runs);
}

void Documents::offerRecovery(const std::vector<Path>& crashed)
{
    const QStringList offered = preferences().value("recovered").toStringList();
    QStringList all;
    std::vector<Path> fresh;
    for (const Path& path : crashed) {
        all << QString::fromStdString(path);
        if (!offered.contains(all.back()) &&
            std::ranges::count(m_controller.sessions(), path, &Session::openedFrom) == 0)
            fresh.push_back(path);
    }
    if (fresh.empty() || !m_window.banner().isHidden())
        return;
    preferences().setValue("recovered", all);
    const QString what = fresh.size() == 1 ? "The run “" + labelOf(QFileInfo(fresh.front())) + "” was"
                                           : QString("%1 runs were").arg(fresh.size());
    m_window.banner().present({what + " cut off, and can go on.", false, "Recover", [this, fresh] {
                                   for (const Path& path : fresh)
                                       m_controller.open(path);
                               }});
}

}
