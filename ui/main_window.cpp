#include "ui/main_window.h"

#include "ui/numbers.h"
#include "ui/panels/command_palette.h"
#include "ui/panels/grid_dialog.h"
#include "ui/panels/headline.h"
#include "ui/panels/timeline.h"
#include "ui/panels/widgets.h"
#include "ui/tour_draft.h"

#include <QCloseEvent>
#include <QComboBox>
#include <QMenu>
#include <QMessageBox>
#include <QMimeData>
#include <QStackedWidget>
#include <QStandardItemModel>
#include <QStatusBar>
#include <QToolBar>

namespace evoscope {

MainWindow::MainWindow(const std::vector<ExampleCard>& examples, const Theme& theme)
    : m_actions(*this), m_playhead(m_scene, m_actions), m_banner(new Banner),
      m_welcome(new Welcome(m_scene, examples, m_actions.open)),
      m_sidePanel(new SidePanel(m_scene, m_actions.closeRun, m_actions.restart)), m_cards(new CardGrid(m_scene)),
      m_pace(new PaceControl), m_devices(new QComboBox), m_pages(new QStackedWidget)
{
    setWindowIcon(QIcon(":/evoscope.svg"));
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    resize(1280, 720);
    m_pages->addWidget(m_welcome);
    m_pages->addWidget(buildWatch());
    m_pages->addWidget(m_compare);
    m_pages->addWidget(m_tune);
    setCentralWidget(new QWidget);
    auto* layout = spaced(new QVBoxLayout(centralWidget()));
    layout->setContentsMargins(8, 0, 8, 0);
    layout->addWidget(m_banner);
    layout->addWidget(m_pages, 1);

    buildBars();
    connectViewActions();
    setTheme(theme);
    setEditing(false);
    setRuns({}, nullptr);
}

QWidget* MainWindow::buildWatch()
{
    auto* timeline = new Timeline(m_scene);
    connect(timeline, &Timeline::scrubbed, &m_playhead, &Playhead::moveTo);
    auto* transport = withRole(new QWidget, "card");
    auto* controls = spaced(new QHBoxLayout(transport), 4, 2);
    for (QAction* action : {m_actions.first, m_actions.previous, m_actions.play, m_actions.next})
        controls->addWidget(buttonFor(action));
    controls->addWidget(timeline, 1);
    controls->addWidget(buttonFor(m_actions.live, Qt::ToolButtonTextOnly));

    m_readouts = {new Headline(m_scene), timeline};
    auto* stage = new QWidget;
    auto* layout = spaced(new QVBoxLayout(stage));
    layout->addWidget(m_readouts.front());
    auto* middle = spaced(new QHBoxLayout);
    middle->addWidget(m_cards, 1);
    middle->addWidget(m_inspector);
    layout->addLayout(middle, 1);
    layout->addWidget(transport);

    m_columns = new QSplitter;
    m_columns->setChildrenCollapsible(false);
    m_columns->addWidget(m_sidePanel);
    m_columns->addWidget(stage);
    m_columns->setStretchFactor(1, 1);
    m_columns->setSizes({1, 10'000});
    return m_columns;
}

void MainWindow::buildBars()
{
    QToolBar* bar = addToolBar("Run");
    bar->setMovable(false);
    bar->setIconSize({16, 16});
    bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    bar->addActions({m_actions.run, m_actions.step, m_actions.restart, m_actions.branch});
    bar->widgetForAction(m_actions.run)->setMinimumWidth(78);
    bar->addWidget(m_pace);
    const auto addGap = [bar] {
        auto* gap = new QWidget;
        gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
        bar->addWidget(gap);
    };
    addGap();
    for (QAction* action : {m_actions.watch, m_actions.compare, m_actions.tune})
        bar->addWidget(withRole(buttonFor(action, Qt::ToolButtonTextOnly), "tab"));
    addGap();
    bar->addWidget(m_devices);
    for (QAction* action : {m_actions.palette, m_actions.welcome, m_actions.open, m_actions.save})
        bar->addWidget(buttonFor(action));
    m_actions.exportView->setIconText("Export");
    bar->addAction(m_actions.exportView);
    bar->addWidget(buttonFor(m_actions.dark));

    m_devices->setAccessibleName("Device");
    m_devices->setToolTip("Where runs evolve. The run in front moves there.");
    m_devices->setFixedWidth(124);
    m_devices->setFocusPolicy(Qt::TabFocus);
    m_devices->addItem("Best device", "auto");
    connect(m_devices, &QComboBox::activated, this,
            [this] { Q_EMIT deviceChosen(m_devices->currentData().toString().toStdString()); });

    statusBar()->setSizeGripEnabled(false);
    for (QLabel*& label : m_status)
        statusBar()->addWidget(label = plainLabel());
    statusBar()->addPermanentWidget(m_status.back());
}

void MainWindow::connectViewActions()
{
    const auto on = [this](QAction* action, auto work) { connect(action, &QAction::triggered, this, work); };
    for (QAction* action : {m_actions.watch, m_actions.compare, m_actions.tune})
        on(action, [this] { refresh(); });
    on(m_actions.newSweep, [this] { Q_EMIT m_compare->newRequested(); });
    on(m_actions.newStudy, [this] { Q_EMIT m_tune->newRequested(); });
    on(m_actions.fit, [this] { m_cards->fitAll(); });
    on(m_actions.maximise, [this] {
        m_cards->activeView();
        m_cards->toggleMaximised();
    });
    on(m_actions.numbers, [this] {
        const ViewKind& kind = *m_cards->activeView().kind();
        showGrid(this, kind.title + " of " + m_scene.run->name, kind.tabulate(m_scene));
    });
    on(m_actions.palette, [this] { showCommandPalette(*this); });
    on(m_actions.editCities, [this](bool isOn) { setEditing(isOn); });
    on(m_actions.evolveAgain, [this] { Q_EMIT draftFinished(m_scene.draft); });
    on(m_actions.faster, [this] { m_pace->nudge(1); });
    on(m_actions.slower, [this] { m_pace->nudge(-1); });
    on(m_actions.dark, [this](bool isDark) { setTheme(isDark ? Theme::dark() : Theme::light()); });
    on(m_actions.resetLayout, [this] { setArrangement({}); });
    on(m_actions.quit, [this] { close(); });
    on(m_actions.about, [this] {
        QMessageBox::about(this, "Evoscope",
                           "Evoscope " EVOSCOPE_VERSION "\nWatch evolution run on a GPU.\nMIT licence.");
    });
    connect(m_actions.sidePanel, &QAction::toggled, m_sidePanel, &QWidget::setVisible);
    connect(m_actions.reduceMotion, &QAction::toggled, &m_replayClock, &ReplayClock::setStill);
    connect(&m_replayClock, &ReplayClock::ticked, m_cards, &CardGrid::refreshAnimated);
    connect(&m_playhead, &Playhead::moved, this, &MainWindow::refresh);
    connect(m_sidePanel, &SidePanel::overlayChanged, this, &MainWindow::refresh);
    connect(m_welcome, &Welcome::recentChosen, this, &MainWindow::fileChosen);
    connect(m_cards, &CardGrid::focusChosen, this, [this](const Focus& focus) {
        m_scene.focus = focus;
        refresh();
    });
}

void MainWindow::setRuns(std::vector<std::shared_ptr<RunData>> runs, std::shared_ptr<RunData> front)
{
    m_scene.runs = std::move(runs);
    if (front != m_scene.run) {
        setEditing(false);
        m_playhead.moveTo({});
        m_scene.focus = {};
        m_scene.run = std::move(front);
    }
    m_sidePanel->listRuns();
    setWindowTitle(m_scene.run ? m_scene.run->name + " – Evoscope" : "Evoscope");
    refresh();
}

void MainWindow::showWatch()
{
    m_actions.watch->setChecked(true);
}

void MainWindow::showWorkspace(const Workspace& workspace)
{
    (&workspace == m_tune ? m_actions.tune : m_actions.compare)->setChecked(true);
    refresh();
}

Workspace* MainWindow::workspace() const
{
    return m_actions.compare->isChecked() ? m_compare
           : m_actions.tune->isChecked()  ? static_cast<Workspace*>(m_tune)
                                          : nullptr;
}

void MainWindow::refresh()
{
    m_pages->setCurrentWidget(workspace() ? workspace() : m_pages->widget(m_scene.run ? 1 : 0));
    const RunData* run = m_scene.run.get();
    const bool isLoaded = run && run->isLoaded();
    m_cards->setEnabled(isLoaded);
    if (isLoaded && m_arrangedFor.lock() != m_scene.run) {
        m_arrangedFor = m_scene.run;
        m_cards->arrange();
        m_sidePanel->showParameters();
        m_cards->activeView().setFocus();
    }
    for (QAction* action : m_actions.needingRun)
        action->setEnabled(isLoaded && !workspace());
    m_actions.exportView->setEnabled(workspace() ? !workspace()->isEmpty() : isLoaded);
    m_actions.closeRun->setEnabled(run && !workspace());
    m_actions.editCities->setEnabled(isLoaded && !workspace() && run->problem.tour &&
                                     TourDraft::canEdit(*run->problem.tour));
    m_pace->setEnabled(run && !workspace());
    m_pace->setPace(run ? run->pace : 0);

    const bool isRunning = run && run->state == RunData::State::Running;
    if (const QString text = isRunning ? "&Pause" : "&Run"; m_actions.run->text() != text) {
        m_actions.run->setText(text);
        m_actions.run->setProperty("iconName", isRunning ? "pause-fill" : "play-fill");
        m_actions.run->setIcon(m_scene.theme->icon(m_actions.run->property("iconName").toString()));
    }
    showStatus();
    m_inspector->refresh();
    m_replayClock.follow();
    m_cards->refresh();
    for (QWidget* readout : m_readouts)
        readout->update();
}

void MainWindow::setEditing(bool isEditing)
{
    const QString help = "Click to add a city, drag one to move it, and right-click one to delete it. "
                         "E leaves without the changes.";
    m_actions.editCities->setChecked(isEditing);
    m_actions.evolveAgain->setEnabled(isEditing);
    m_scene.draft = nullptr;
    if (isEditing) {
        const Snapshot* picture = m_scene.picture();
        m_scene.draft =
            std::make_shared<TourDraft>(*m_scene.run->problem.tour, picture ? picture->route : std::vector<int>());
        m_banner->present({help, false, "Evolve again", [this] { m_actions.evolveAgain->trigger(); }});
    } else if (m_banner->text() == help) {
        m_banner->hide();
    }
    m_cards->refresh();
}

void MainWindow::showStatus()
{
    const RunData* run = m_scene.run.get();
    const bool isRunning = run && run->state == RunData::State::Running && run->generationsPerSecond > 0;
    m_status[0]->setText(run ? run->device : QString());
    m_status[1]->setText(run && run->deviceBytes > 0 ? QLocale().formattedDataSize(run->deviceBytes, 1) : QString());
    m_status[2]->setText(isRunning ? formatNumber(run->generationsPerSecond, 2) + " generations/s" : QString());
    m_status[3]->setText(run ? Canvas::elided(run->saveState, 420, 13) : QString());
}

void MainWindow::setTheme(const Theme& theme)
{
    m_scene.theme = &theme;
    theme.applyToApplication();
    m_actions.dark->setChecked(&theme == &Theme::dark());
    m_actions.applyTheme(theme);
    m_banner->applyTheme(theme);
    m_cards->applyTheme();
    m_sidePanel->listRuns();
}

void MainWindow::setDevices(const std::vector<DeviceInfo>& devices, const std::string& chosen)
{
    QString description;
    for (const DeviceInfo& device : devices) {
        const QString name = QString::fromStdString(device.name);
        m_devices->addItem(device.isGpu() ? name : QString("CPU, %1 threads").arg(device.processors),
                           QString::fromStdString(device.id()));
        QStandardItem* item = qobject_cast<QStandardItemModel*>(m_devices->model())->item(m_devices->count() - 1);
        item->setEnabled(device.obstacle.empty());
        item->setToolTip(plainTip(device.obstacle.empty() ? name : QString::fromStdString(device.obstacle)));
        if (!device.obstacle.empty())
            description += " " + QString::fromStdString(device.obstacle);
        else if (device.index == 0)
            description = "Runs evolve on " + (device.isGpu() ? name : "the CPU (" + name + ")") + ".";
    }
    m_devices->setCurrentIndex(std::max(0, m_devices->findData(QString::fromStdString(chosen))));
    m_welcome->setDevice(description);
}

void MainWindow::setRecent(const std::vector<RecentRun>& runs)
{
    m_welcome->setRecent(runs);
    m_actions.recent->clear();
    m_actions.recent->setEnabled(!runs.empty());
    for (const RecentRun& run : runs)
        m_actions.recent->addAction(
            QString(run.label).replace("&", "&&"), this, [this, path = run.path] { Q_EMIT fileChosen(path); },
            Qt::QueuedConnection);
}

QVariantMap MainWindow::arrangement() const
{
    return {{"cards", m_cards->layouts()},
            {"columns", m_columns->saveState()},
            {"hidesPanel", !m_actions.sidePanel->isChecked()}};
}

void MainWindow::setArrangement(const QVariantMap& arrangement)
{
    m_cards->setLayouts(arrangement.value("cards").toMap());
    m_actions.sidePanel->setChecked(!arrangement.value("hidesPanel").toBool());
    if (!m_columns->restoreState(arrangement.value("columns").toByteArray()))
        m_columns->setSizes({1, 10'000});
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    event->setAccepted(!mayClose || mayClose());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile))
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    for (const QUrl& url : event->mimeData()->urls()) {
        if (url.isLocalFile())
            Q_EMIT fileChosen(url.toLocalFile());
    }
}

}
