#include "ui/views/view.h"

namespace evoscope {

ViewKind complexityView();
ViewKind diversityView();
ViewKind fitnessView();
ViewKind histogramView();
ViewKind learningView();
ViewKind networkView();
ViewKind planeView();
ViewKind predictionsView();
ViewKind replayView();
ViewKind speciesView();
ViewKind tourView();
ViewKind weightsView();

const std::vector<ViewKind>& viewKinds()
{
    static const std::vector<ViewKind> kinds{tourView(),    networkView(),     weightsView(),   replayView(),
                                             planeView(),   predictionsView(), learningView(),  fitnessView(),
                                             speciesView(), diversityView(),   histogramView(), complexityView()};
    return kinds;
}

const ViewKind* findView(const QString& name)
{
    const auto found = std::ranges::find(viewKinds(), name, &ViewKind::name);
    return found == viewKinds().end() ? nullptr : &*found;
}

ViewState ViewKind::completed(ViewState state, const RunData& run) const
{
    for (const ViewOption& option : options)
        state.options.emplace(option.label, option.isOnAtFirst(run));
    return state;
}

}
