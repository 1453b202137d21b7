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
    layout->addWidget(m_banner);
    layout->addWidget(m_pages, 1);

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

void MainWindow::buildToolBar()
{
    QToolBar* bar = addToolBar("Run");
    bar->setMovable(false);
    bar->setIconSize({20, 16}); // The spare width parts an icon from its text.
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
    on(m_actions.numbers, [this] {
        const ViewKind& kind = *m_cards->activeView().kind();
        showGrid(this, m_scene.run->name + " – " + kind.title, gridOf(m_scene, kind));
    });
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
    connect(m_actions.sidePanel, &QAction::toggled, m_sidePanel, &QWidget::setVisible);
    connect(m_actions.reduceMotion, &QAction::toggled, &m_replayClock, &ReplayClock::setStill);
    connect(&m_replayClock, &ReplayClock::ticked, m_cards, &CardGrid::refreshAnimated);
    connect(&m_playhead, &Playhead::moved, this, &MainWindow::refresh);
    connect(m_sidePanel, &SidePanel::lookChanged, this, &MainWindow::refresh);
    connect(m_welcome, &Welcome::recentChosen, this, &MainWindow::fileChosen);
    connect(m_cards, &CardGrid::erased, this, &MainWindow::describeDraft);
    connect(m_cards, &CardGrid::focusChosen, this, [this](const Focus& focus) {
        m_scene.focus = focus;
        refresh();
    });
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
        setEditing(false);
        m_playhead.moveTo({});
        m_scene.focus = {};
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
    m_inspector->refresh();
    m_replayClock.follow();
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
    m_scene.editor = isEditing ? uiOf(*m_scene.run).edit(m_scene) : nullptr;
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
