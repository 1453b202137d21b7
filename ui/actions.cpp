#include "ui/actions.h"

#include <QActionGroup>
#include <QMainWindow>
#include <QMenuBar>

namespace evoscope {

Actions::Actions(QMainWindow& window)
{
    QMenu* menu = nullptr;
    const auto always = [&](const QString& text, const QString& keys = {}, const QString& icon = {}) {
        QAction* action = menu->addAction(text);
        action->setShortcut(keys);
        action->setProperty("iconName", icon);
        action->setToolTip(action->iconText() + (keys.isEmpty() ? "" : " (" + keys + ")"));
        return action;
    };
    const auto onRun = [&](const QString& text, const QString& keys = {}, const QString& icon = {}) {
        return needingRun.emplace_back(always(text, keys, icon));
    };

    const auto menuOnRun = [&](const QString& text) {
        QMenu* inner = menu->addMenu(text);
        needingRun.push_back(inner->menuAction());
        return inner;
    };

    menu = window.menuBar()->addMenu("&File");
    welcome = always("&New…", "Ctrl+N", "house");
    newTask = always("New &Task…");
    learnTable = always("Learn a Ta&ble…");
    open = always("&Open…", "Ctrl+O", "folder2-open");
    recent = menu->addMenu("Open &Recent");
    menu->addSeparator();
    save = onRun("&Save", "Ctrl+S", "save");
    saveAs = onRun("Save &As…", "Ctrl+Shift+S");
    menu->addSeparator();
    exportView = onRun("&Export Picture…", "Ctrl+E", "image");
    exportData = onRun("Export &Data…", "Ctrl+Shift+E", "table");
    copyView = onRun("&Copy View", "Ctrl+C", "clipboard");
    screenshot = always("Save Screens&hot…", "F12", "camera");
    menu->addSeparator();
    closeRun = onRun("C&lose Run", "Ctrl+W", "x-lg");
    quit = always("&Quit", "Ctrl+Q");

    menu = window.menuBar()->addMenu("&Run");
    run = onRun("&Run", "F5", "play-fill");
    run->setToolTip("Run or pause (F5)");
    step = onRun("&Step", "F10", "skip-end-fill");
    restart = onRun("Res&tart", "Ctrl+R", "arrow-counterclockwise");
    restart->setToolTip("Start a new run with the parameters as they stand (Ctrl+R)");
    branch = onRun("&Branch…", "Ctrl+B", "signpost-split");
    branch->setToolTip("Start a new run from the generation shown, with other settings (Ctrl+B)");
    startFromSelection = onRun("Start from Selectio&n");
    startFromSelection->setToolTip(
        "Start a new run whose first population descends from the selected member, or from the champion");
    menu->addSeparator();
    algorithms = menuOnRun("Restart with &Algorithm");
    allSettings = onRun("Show All Para&meters", "Ctrl+,");
    allSettings->setIconText("All parameters");
    defaults = onRun("Default &Parameters");
    defaults->setIconText("Defaults");
    defaults->setToolTip("Put every parameter back to its default");
    devices = menu->addMenu("&Device");
    menu->addSeparator();
    editCities = onRun("&Edit Cities", "E");
    undo = always("&Undo Edit", "Ctrl+Z");
    evolveAgain = always("Evolve A&gain", "Ctrl+Return");
    menu->addSeparator();
    faster = onRun("&Faster", "]");
    slower = onRun("S&lower", "[");

    menu = window.menuBar()->addMenu("&Timeline");
    play = onRun("&Play Back", "Space", "play-circle");
    first = onRun("&First Snapshot", "Home", "skip-start");
    previous = onRun("P&revious Snapshot", "Left", "chevron-left");
    next = onRun("&Next Snapshot", "Right", "chevron-right");
    live = onRun("&Live", "End");
    menu->addSeparator();
    replay = onRun("Play or Pause the &Episode", "P");
    replayAgain = onRun("Play the Episode &Again", "Shift+P");

    menu = window.menuBar()->addMenu("&Experiment");
    newSweep = always("New S&weep…");
    openSweep = always("&Open Sweep…");
    newStudy = always("New Stud&y…");
    menu->addSeparator();
    stopExperiment = always("&Stop");
    continueExperiment = always("&Continue");
    menu->addSeparator();
    watchRow = always("Watch the Selected &Run");
    useAsBaseline = always("Use as &Baseline");
    comparisonAxes = menu->addMenu("&Plot");

    menu = window.menuBar()->addMenu("&View");
    watch = always("&Watch", "Ctrl+1");
    compare = always("&Compare", "Ctrl+2");
    tune = always("&Tune", "Ctrl+3");
    menu->addSeparator();
    runs = menu->addMenu("Brin&g to Front");
    overlays = menuOnRun("Plot Toget&her");
    recolour = onRun("Change the Run's Colo&ur", "C");
    menu->addSeparator();
    cardViews = menuOnRun("&Show in the Card");
    cardOptions = menuOnRun("The Card's O&ptions");
    zoomIn = always("Zoom &In");
    zoomIn->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
    zoomOut = always("&Zoom Out", "-");
    fit = always("&Fit", "F");
    maximise = onRun("&Maximise Card", "M");
    numbers = onRun("Show the &Numbers", "T");
    deselect = onRun("&Back to the Champion", "Esc", "x-lg");
    menu->addSeparator();
    sidePanel = always("&Runs and Parameters", "F9");
    dark = always("&Dark Theme", "Ctrl+D", "moon");
    largeText = always("Larger Te&xt");
    reduceMotion = always("Reduce M&otion");
    resetLayout = always("Reset &Layout");

    menu = window.menuBar()->addMenu("&Help");
    palette = always("Find a &Command…", "Ctrl+K", "search");
    about = always("&About Evoscope");

    for (QAction* action :
         {editCities, play, live, sidePanel, dark, largeText, allSettings, reduceMotion, watch, compare, tune})
        action->setCheckable(true);
    sidePanel->setChecked(true);
    watch->setChecked(true);
    auto* workspaces = new QActionGroup(&window);
    for (QAction* action : {watch, compare, tune})
        workspaces->addAction(action);
}

void Actions::applyTheme(const Theme& theme) const
{
    for (QAction* action : about->parent()->parent()->findChildren<QAction*>()) {
        if (const QString name = action->property("iconName").toString(); !name.isEmpty())
            action->setIcon(theme.icon(name));
    }
}

}
