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
    editCities = onRun("&Edit Cities", "E");
    evolveAgain = always("Evolve &Again", "Ctrl+Return");
    menu->addSeparator();
    newSweep = always("New S&weep…");
    newStudy = always("New Stud&y…");
    menu->addSeparator();
    faster = onRun("&Faster", "]");
    slower = onRun("S&lower", "[");

    menu = window.menuBar()->addMenu("&Timeline");
    play = onRun("&Play Back", "Space", "play-circle");
    first = onRun("&First Picture", "Home", "skip-start");
    previous = onRun("P&revious Picture", "Left", "chevron-left");
    next = onRun("&Next Picture", "Right", "chevron-right");
    live = onRun("&Live", "End");
    menu->addSeparator();
    replay = onRun("Play or Pause the &Episode", "P");

    menu = window.menuBar()->addMenu("&View");
    watch = always("&Watch", "Ctrl+1");
    compare = always("&Compare", "Ctrl+2");
    tune = always("&Tune", "Ctrl+3");
    menu->addSeparator();
    fit = onRun("&Fit", "F");
    maximise = onRun("&Maximise Card", "M");
    numbers = onRun("Show the &Numbers", "T");
    sidePanel = always("&Runs and Parameters", "F9");
    dark = always("&Dark Theme", "Ctrl+D", "moon");
    reduceMotion = always("Reduce M&otion");
    resetLayout = always("Reset &Layout");

    menu = window.menuBar()->addMenu("&Help");
    palette = always("Find a &Command…", "Ctrl+K", "search");
    about = always("&About Evoscope");

    for (QAction* action : {editCities, play, live, sidePanel, dark, reduceMotion, watch, compare, tune})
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
