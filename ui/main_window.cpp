#include "ui/main_window.h"

#include "ui/labels.h"
#include "ui/panels/command_palette.h"
#include "ui/panels/grid_dialog.h"
#include "ui/panels/headline.h"
#include "ui/panels/menus.h"
#include "ui/panels/timeline.h"
#include "ui/panels/widgets.h"

#include <QCloseEvent>
#include <QMenu>
#include <QMessageBox>
#include <QMimeData>
#include <QStackedWidget>
#include <QToolBar>

namespace evoscope {

MainWindow::MainWindow(const std::vector<Example>& examples, const Theme& theme)
    : m_actions(*this), m_playhead(m_scene, m_actions), m_banner(new Banner),
      m_welcome(new Welcome(m_scene, examples, m_actions.open)), m_sidePanel(new SidePanel(m_scene, m_actions)),
      m_cards(new CardGrid(m_scene)), m_pace(new PaceControl), m_pages(new QStackedWidget)
{
    setWindowIcon(logo());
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
    layout->addWidget(m_pages, 1);
    m_banner->setParent(centralWidget());
    m_banner->hide();
    for (QWidget* anchor : {centralWidget(), static_cast<QWidget*>(&m_cards->stage())})
        anchor->installEventFilter(this);

    buildToolBar();
    setStatusBar(m_status);
    connectViewActions();
    connectExperimentActions();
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

    controls->addWidget(m_pace);

    m_readouts = {new Headline(m_scene), timeline};
    m_panels = new QStackedWidget;
    m_panels->addWidget(m_sidePanel);
    m_panels->addWidget(m_inspector);
    m_cards->surround(m_readouts.front(), transport, m_panels);
    return m_cards;
}

void MainWindow::placeBanner()
{
    const QWidget& stage = m_cards->stage();
    const bool isOnStage = stage.isVisible() && !m_scene.editor; // An editor needs all of the stage.
    const QRect room =
        isOnStage ? QRect(stage.mapTo(centralWidget(), QPoint()), stage.size()) : centralWidget()->rect();
    m_banner->floatWithin(room.adjusted(0, 0, 0, isOnStage ? -36 : 0));
}

bool MainWindow::eventFilter(QObject*, QEvent* event)
{
    if (event->type() == QEvent::Resize || event->type() == QEvent::Show || event->type() == QEvent::Hide)
        placeBanner();
    return false;
}

/// A member belongs to its generation, so the timeline stays there until the selection ends.
void MainWindow::choose(const Focus& focus)
{
    m_scene.focus = focus;
    if (m_scene.run)
        m_scene.run->pinned = focus.generation;
    if (focus.generation) {
        m_wasLive = focus.member && (m_wasLive || !m_scene.cursor || m_scene.isReviewing);
        m_playhead.moveTo(focus.generation);
    } else if (focus == Focus() && std::exchange(m_wasLive, false)) {
        m_playhead.moveTo({});
    }
    refresh();
}

void MainWindow::freezeAt(const Scene& scene)
{
    m_actions.reduceMotion->setChecked(true);
    m_scene.focus = scene.focus;
    m_scene.replaySeconds = scene.replaySeconds;
    m_playhead.moveTo(scene.cursor);
}

void MainWindow::buildToolBar()
{
    QToolBar* bar = addToolBar("Run");
    bar->setMovable(false);
    bar->setIconSize({16, 16});
    bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    for (QAction* action : {m_actions.run, m_actions.step, m_actions.restart, m_actions.branch}) {
        action->setIconText(" " + action->iconText()); // Style sheets cannot part an icon from its text.
        bar->addAction(action);
    }
    bar->widgetForAction(m_actions.run)->setMinimumWidth(98);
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
    auto* exports = new QToolButton;
    exports->setText("Export");
    exports->setFocusPolicy(Qt::TabFocus);
    exports->setPopupMode(QToolButton::InstantPopup);
    exports->setMenu(new QMenu(exports));
    exports->menu()->addActions({m_actions.exportView, m_actions.exportData, m_actions.copyView, m_actions.screenshot});
    bar->addWidget(exports);
    bar->addWidget(buttonFor(m_actions.dark));

    mirrorInMenu(m_devices, m_actions.devices);
    connect(m_devices, &QComboBox::activated, this, [this] { Q_EMIT deviceChosen(m_devices->chosen()); });
}

void MainWindow::connectViewActions()
{
    const auto on = [this](QAction* action, auto work) { connect(action, &QAction::triggered, this, work); };
    for (QAction* action : {m_actions.watch, m_actions.compare, m_actions.tune})
        on(action, [this] { refresh(); });
    const auto zoomable = [this]() -> ZoomableWidget& {
        return workspace() ? workspace()->plots() : m_cards->activeView();
    };
    on(m_actions.zoomIn, [zoomable] { zoomable().zoomIn(1); });
    on(m_actions.zoomOut, [zoomable] { zoomable().zoomIn(-1); });
    on(m_actions.fit, [this] { workspace() ? workspace()->plots().fit() : m_cards->fitAll(); });
    on(m_actions.maximise, [this] { m_cards->toggleMaximised(m_cards->activeCard()); });
    fillOnShow(m_actions.cardViews, [this](QMenu& menu) { m_cards->activeCard().listViews(menu); });
    fillOnShow(m_actions.cardOptions, [this](QMenu& menu) { m_cards->activeCard().listOptions(menu); });
    on(m_actions.deselect, [this] {
        m_playhead.endReview();
        choose({});
    });
    on(m_actions.numbers, [this] { showNumbers(); });
    on(m_actions.palette, [this] { showCommandPalette(*this); });
    on(m_actions.editCities, [this](bool isOn) { setEditing(isOn); });
    on(m_actions.undo, [this] {
        m_scene.editor->undo();
        describeDraft();
        m_cards->refresh();
    });
    on(m_actions.evolveAgain, [this] { Q_EMIT draftFinished(); });
    on(m_actions.faster, [this] { m_pace->nudge(1); });
    on(m_actions.slower, [this] { m_pace->nudge(-1); });
    on(m_actions.dark, [this](bool isDark) { setTheme(isDark ? Theme::dark() : Theme::light()); });
    on(m_actions.resetLayout, [this] { setArrangement({}); });
    on(m_actions.quit, [this] { close(); });
    on(m_actions.about, [this] {
        QMessageBox::about(this, "Evoscope",
                           "Evoscope " EVOSCOPE_VERSION "\nWatch evolution run on a GPU.\nMIT licence.");
    });
    connect(m_actions.sidePanel, &QAction::toggled, this, &MainWindow::refresh);
    connect(m_actions.allSettings, &QAction::toggled, m_cards, &CardGrid::setPanelTall);
    connect(m_actions.largeText, &QAction::toggled, this, [this](bool isLarge) {
        Theme::setLargeText(isLarge);
        setTheme(*m_scene.theme);
        m_sidePanel->fold();
        refresh();
    });
    connect(m_actions.reduceMotion, &QAction::toggled, &m_playhead, &Playhead::endReview);
    connect(m_actions.reduceMotion, &QAction::toggled, &m_replayClock, &ReplayClock::setStill);
    connect(&m_replayClock, &ReplayClock::ticked, m_cards, &CardGrid::refreshAnimated);
    connect(&m_playhead, &Playhead::moved, this, &MainWindow::refresh);
    connect(m_sidePanel, &SidePanel::lookChanged, this, &MainWindow::refresh);
    connect(m_welcome, &Welcome::recentChosen, this, &MainWindow::fileChosen);
    connect(m_cards, &CardGrid::erased, this, &MainWindow::describeDraft);
    connect(m_cards, &CardGrid::focusChosen, this, &MainWindow::choose);
}

void MainWindow::showNumbers()
try {
    m_playhead.endReview();
    const ViewKind& kind = *m_cards->activeView().kind();
    if (m_scene.snapshot())
        showGrid(this, m_scene.run->name + " – " + kind.title, gridOf(m_scene, kind));
    else
        m_banner->present({beforeFirstGeneration});
} catch (const std::exception& error) {
    m_banner->present({error.what(), true});
}

void MainWindow::connectExperimentActions()
{
    connect(m_actions.newSweep, &QAction::triggered, m_compare, &Workspace::newRequested);
    connect(m_actions.openSweep, &QAction::triggered, m_compare, &Workspace::openRequested);
    connect(m_actions.newStudy, &QAction::triggered, m_tune, &Workspace::newRequested);
    connect(m_actions.stopExperiment, &QAction::triggered, this, [this] { Q_EMIT workspace()->stopRequested(); });
    connect(m_actions.continueExperiment, &QAction::triggered, this, [this] { Q_EMIT workspace()->resumeRequested(); });
    connect(m_actions.watchRow, &QAction::triggered, this,
            [this] { Q_EMIT workspace()->rowOpened(workspace()->rowToWatch()); });
}

void MainWindow::setRuns(std::vector<std::shared_ptr<RunData>> runs, std::shared_ptr<RunData> front)
{
    m_scene.runs = std::move(runs);
    if (front != m_scene.run) {
        m_scene.focus = {};
        setEditing(false);
        m_playhead.moveTo({});
        m_scene.playing = nullptr;
        m_wasLive = false;
        m_scene.run = std::move(front);
    }
    m_sidePanel->listRuns();
    setWindowTitle(m_scene.run ? shortened(m_scene.run->name, 80) + " – Evoscope" : "Evoscope");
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
    enableActions();
    m_status->describe(run);
    if (m_scene.focus.member && !m_scene.member()) {
        m_scene.focus = {};
        m_wasLive = false;
    }
    m_replayClock.follow();
    const bool isInspecting = m_inspector->refresh();
    m_panels->setCurrentIndex(int(isInspecting));
    m_panels->setVisible(isInspecting || m_actions.sidePanel->isChecked());
    m_cards->refresh();
    for (QWidget* readout : m_readouts)
        readout->update();
}

void MainWindow::enableActions()
{
    const RunData* run = m_scene.run.get();
    const bool isLoaded = run && run->isLoaded();
    for (QAction* action : m_actions.needingRun)
        action->setEnabled(isLoaded && !workspace());
    for (QAction* action : {m_actions.exportView, m_actions.zoomIn, m_actions.zoomOut, m_actions.fit})
        action->setEnabled(workspace() ? !workspace()->isEmpty() : isLoaded);
    m_actions.exportData->setEnabled(m_actions.exportView->isEnabled());
    m_actions.run->setEnabled(isLoaded); // A run goes on computing under Compare and Tune.
    m_actions.runs->setEnabled(!m_scene.runs.empty());
    m_actions.closeRun->setEnabled(run && !workspace());
    m_actions.editCities->setEnabled(isLoaded && !workspace() && uiOf(*run).canEdit &&
                                     uiOf(*run).canEdit(run->problem));
    m_pace->setEnabled(run && !workspace());
    m_pace->setPace(run ? run->pace : 0);

    const bool isRunning = run && run->state == RunState::Running;
    if (const QString text = isRunning ? "&Pause" : "&Run"; m_actions.run->text() != text) {
        m_actions.run->setText(text);
        m_actions.run->setIconText(isRunning ? " Pause" : " Run");
        m_actions.run->setProperty("iconName", isRunning ? "pause-fill" : "play-fill");
        m_actions.run->setIcon(m_scene.theme->icon(m_actions.run->property("iconName").toString()));
    }

    using Activity = Workspace::Activity;
    const Activity activity = workspace() ? workspace()->activity() : Activity::AtRest;
    m_actions.stopExperiment->setEnabled(activity == Activity::Stoppable);
    m_actions.continueExperiment->setEnabled(activity == Activity::Resumable);
    m_actions.watchRow->setEnabled(workspace() && workspace()->rowToWatch() >= 0);
    for (QAction* action : {m_actions.useAsBaseline, m_actions.comparisonAxes->menuAction()})
        action->setEnabled(workspace() == m_compare && m_compare->rowToWatch() >= 0);
}

void MainWindow::setEditing(bool isEditing)
{
    m_actions.editCities->setChecked(isEditing);
    m_actions.undo->setEnabled(isEditing);
    m_actions.evolveAgain->setEnabled(isEditing);
    m_playhead.endReview();
    if (isEditing)
        m_cards->stage().view().setFocus();
    m_scene.editor = isEditing ? uiOf(*m_scene.run).edit(m_scene) : nullptr;
    placeBanner();
    isEditing ? describeDraft() : m_banner->withdraw(m_editingNotice);
    m_cards->refresh();
}

void MainWindow::describeDraft()
{
    Notice notice = m_scene.editor->notice();
    notice.remedy = "Evolve again";
    notice.onRemedy = [this] { m_actions.evolveAgain->trigger(); };
    m_editingNotice = m_banner->present(notice);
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
    m_devices->setDevices(devices, chosen);
    m_welcome->setDevice(describeDevices(devices));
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
    return {{"cards", m_cards->layouts()}, {"hidesPanel", !m_actions.sidePanel->isChecked()}};
}

void MainWindow::setArrangement(const QVariantMap& arrangement)
{
    m_cards->setLayouts(arrangement.value("cards").toMap());
    m_actions.sidePanel->setChecked(!arrangement.value("hidesPanel").toBool());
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
