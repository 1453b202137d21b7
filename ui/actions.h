#pragma once

#include "ui/theme.h"

#include <QAction>

class QMainWindow;
class QMenu;

namespace evoscope {

/// Everything that the user can ask for. Each has a menu entry, and those that work on a run need one.
struct Actions {
    explicit Actions(QMainWindow& window);

    void applyTheme(const Theme& theme) const;

    QAction *welcome, *newTask, *learnTable, *open, *save, *saveAs, *exportView, *exportData, *copyView, *screenshot,
        *closeRun, *quit;
    QMenu* recent;
    QAction *run, *step, *restart, *branch, *editCities, *evolveAgain, *faster, *slower;
    QAction *play, *first, *previous, *next, *live, *replay;
    QAction *newSweep, *newStudy, *watch, *compare, *tune;
    QAction *fit, *maximise, *numbers, *sidePanel, *dark, *reduceMotion, *resetLayout;
    QAction *palette, *about;
    QList<QAction*> needingRun;
};

}
