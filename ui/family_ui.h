#pragma once

#include "ui/panels/banner.h"
#include "ui/plots/sketch.h"
#include "ui/views/view.h"

#include <any>

namespace evoscope {

/// Names and values.
using Facts = std::vector<std::pair<QString, QString>>;

/// A card of the welcome screen, and the run that it starts.
struct Example {
    QString title;
    QString summary;
    void (*illustrate)(Sketch&, const Theme&);
    double pace; ///< Slow enough to watch.
    std::string input;
    std::string algorithm;
    Settings settings;
    Settings stop;
};

/// How the cards are first filled.
struct CardLayout {
    QString name;                     ///< With the algorithm's, it is the key under which the user's changes are kept.
    std::array<QStringList, 4> views; ///< For each card: the first of these that suits the run.
    bool isColumn = false;            ///< The first two cards share a column, and not a row.
    double firstShare = 0.54;         ///< Of the room, for those two.
};

/// What plays by itself in the views that move.
struct Episode {
    std::shared_ptr<const void> identity;
    double seconds = 0;
};

/// The member that is shown, as the champion of a snapshot.
struct ShownMember {
    Snapshot snapshot;
    QString name; ///< Such as "the best of species 3"; empty for the true champion.
};

/// Changes a copy of the problem, by the mouse, in a view that is editable. Places are in pixels.
class Editor {
public:
    virtual ~Editor() = default;

    virtual void press(const Mapping& mapping, QPointF place) = 0;

    /// False if the press took hold of nothing, so that the view pans.
    virtual bool drag(const Mapping& mapping, QPointF place) = 0;
    virtual void click(const Mapping& mapping, QPointF place) = 0;

    /// Returns whether there was something to erase.
    virtual bool erase(const Mapping& mapping, QPointF place) = 0;
    virtual void undo() = 0;

    /// How to edit, below any warning of what the changes have cost.
    virtual Notice notice() const = 0;

    /// For FamilyIo::specOfDraft.
    virtual std::any draft() const = 0;
};

/// How a family's runs are shown.
struct FamilyUi {
    const Family* family;
    std::vector<ViewKind> views; ///< The first is the picture of the champion.
    CardLayout (*layout)(const RunData&);
    std::vector<Example> examples;

    // The rest may be null.

    /// Figures for the headline, to follow the best score.
    Facts (*headline)(const RunData&, const Statistics& shown) = nullptr;

    /// A title and facts for what is in focus.
    std::pair<QString, Facts> (*inspect)(const Scene&) = nullptr;

    /// Empty for the champion.
    std::optional<ShownMember> (*select)(const Scene&) = nullptr;
    std::optional<Episode> (*episode)(const Scene&) = nullptr;
    bool (*canEdit)(const Problem&) = nullptr;
    std::shared_ptr<Editor> (*edit)(const Scene&) = nullptr;
};

const FamilyUi& uiOf(const RunData& run);
const std::vector<Example>& examples();

/// Those that suit the run: its family's, and then those that all families have.
std::vector<const ViewKind*> viewsOf(const RunData& run);

/// Null unless one of that name suits the run.
const ViewKind* findView(const RunData& run, const QString& name);

/// The scene must have a snapshot.
ShownMember selectionOf(const Scene& scene);
std::optional<Episode> episodeOf(const Scene& scene);

/// The numbers behind a view.
DataGrid gridOf(const Scene& scene, const ViewKind& kind);

}
