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
    QString name; ///< With the algorithm's, it is the key under which the user's changes are kept.

    /// For the stage, and then for each card beside it: the first of these that suits the run and is not shown yet.
    std::array<QStringList, 5> views;
    std::vector<std::string> leadingKeys; ///< The settings that matter most, after the population.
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

    /// A small picture of one of the snapshot's members, for the gallery.
    void (*thumbnail)(Canvas&, int member);

    // The rest may be null.
    const char* thumbnailNote = nullptr;

    /// Figures for the headline, to follow the best score. One that is named Best replaces it.
    Facts (*headline)(const RunData&, const Statistics& shown) = nullptr;

    /// A title and facts for what is in focus. For a whole member, the title is empty, and the facts follow the common
    /// ones.
    std::pair<QString, Facts> (*inspect)(const Scene&) = nullptr;

    /// The best of the group in focus; empty if there is none.
    std::optional<ShownMember> (*select)(const Scene&) = nullptr;
    std::optional<Episode> (*episode)(const Scene&) = nullptr;
    bool (*canEdit)(const Problem&) = nullptr;
    std::shared_ptr<Editor> (*edit)(const Scene&) = nullptr;
};

const FamilyUi& uiOf(const RunData& run);
const std::vector<Example>& examples();

/// The family's, after any archive or front has taken the stage.
CardLayout layoutOf(const RunData& run);

/// Those that suit the run: its family's, and then those that all families have.
std::vector<const ViewKind*> viewsOf(const RunData& run);

/// Null unless one of that name suits the run.
const ViewKind* findView(const RunData& run, const QString& name);

/// The scene must have a snapshot.
ShownMember selectionOf(const Scene& scene);
std::pair<QString, Facts> inspectionOf(const Scene& scene);

std::optional<Episode> episodeOf(const Scene& scene);

/// The numbers behind a view.
DataGrid gridOf(const Scene& scene, const ViewKind& kind);

}
