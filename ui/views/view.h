#pragma once

#include "gpu/core/against.h"
#include "ui/plots/canvas.h"

class QMenu;

namespace evoscope {

inline constexpr const char* beforeFirstGeneration = "The first generation is on its way.";

/// A whole archive may have a million members, and views then draw an even spread of about this many.
inline constexpr int mostDots = 2000;

inline const char* withoutMembers(const Snapshot* snapshot)
{
    return snapshot && snapshot->generation > 0 ? "This run has kept only its champion." : beforeFirstGeneration;
}

inline bool always(const RunData&)
{
    return true;
}

struct ViewOption {
    QString label;
    bool (*isOnAtFirst)(const RunData&) = [](const RunData&) { return false; };
    Column axis = nullptr;       ///< Set if it chooses the horizontal axis. Only one such option is on at a time.
    bool explainsSearch = false; ///< Unless the user has chosen it, it is off for the result and in exports.
};

/// One of many, chosen from a menu.
struct ViewChoice {
    QString label;
    QStringList (*items)(const RunData&);
    int initial = 0;
};

/// The option of the fitness view that plots against this measure.
ViewOption optionFor(Against against);

/// Starts the run again with these settings changed.
using SettingsUse = std::function<void(const Settings&)>;

/// One way to look at a run. Its one painting function serves the screen, every export format and the tests.
struct ViewKind {
    QString name; ///< As the command line knows it.
    QString title;
    void (*paint)(Canvas&);
    bool (*suits)(const RunData&) = nullptr; ///< Null if it suits every run of its family.
    std::vector<ViewOption> options;
    std::vector<ViewChoice> choices;
    bool optionsMoveAxes = false; ///< Then a zoom means nothing after one has changed.
    bool movesWithReplay = false;
    bool isEpisode = false; ///< An animation of it follows the episode, and not the run.
    bool isEditable = false;
    bool isSearchable = false;
    void (*fillMenu)(QMenu&, const Scene&, const Pointed&, const SettingsUse&) = nullptr; ///< For a right click.

    /// `state`, with the options that the user has not touched filled in.
    ViewState completed(ViewState state, const Scene& scene, bool isExport) const;
};

/// Those that every family has.
const std::vector<ViewKind>& commonViews();

}
