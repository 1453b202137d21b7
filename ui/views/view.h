#pragma once

#include "ui/against.h"
#include "ui/plots/canvas.h"
#include "ui/views/data_grids.h"

namespace evoscope {

inline constexpr const char* beforeFirstGeneration = "The first generation is on its way.";

struct ViewOption {
    QString label;
    bool (*isOnAtFirst)(const RunData&) = [](const RunData&) { return false; };
    Column axis = nullptr; ///< Set if it chooses the horizontal axis. Only one such option is on at a time.
};

/// The option of the fitness view that plots against this measure.
ViewOption optionFor(Against against);

/// One way to look at a run. Its one painting function serves the screen, every export format and the tests.
struct ViewKind {
    QString name; ///< As the command line knows it.
    QString title;
    bool (*suits)(const RunData&);
    void (*paint)(Canvas&);
    std::vector<ViewOption> options;
    bool optionsMoveAxes = false; ///< Then a zoom means nothing after one has changed.
    DataGrid (*tabulate)(const Scene&) = historyGrid;
    bool movesWithReplay = false;

    /// `state`, with the options that the user has not touched filled in.
    ViewState completed(ViewState state, const RunData& run) const;
};

const std::vector<ViewKind>& viewKinds();

/// A heat map for each layer, which is also how the network view shows a large dense one.
void paintWeights(Canvas& canvas);

/// Null if there is none of that name.
const ViewKind* findView(const QString& name);

}
