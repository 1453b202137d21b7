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

    QAction *welcome, *newTask, *learnTable, *open, *save, *saveAs;
    QAction *exportView, *exportData, *copyView, *screenshot, *closeRun, *quit;
    QAction *run, *step, *restart, *branch, *defaults, *editCities, *undo, *evolveAgain, *faster, *slower;
    QAction *play, *first, *previous, *next, *live, *replay, *replayAgain;
    QAction *startFromSelection, *deselect, *largeText, *allSettings;
    QAction *newSweep, *openSweep, *newStudy, *stopExperiment, *continueExperiment, *watchRow, *useAsBaseline;
    QAction *watch, *compare, *tune, *zoomIn, *zoomOut, *fit, *maximise, *numbers, *recolour;
    QAction *sidePanel, *dark, *reduceMotion, *resetLayout, *palette, *about;

    // Their entries come from elsewhere.
    QMenu *recent, *algorithms, *devices, *comparisonAxes, *cardViews, *cardOptions, *runs, *overlays;

    QList<QAction*> needingRun;
};

}
