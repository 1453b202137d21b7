#include "ui/views/view.h"

namespace evoscope {

ViewKind complexityView();
ViewKind diversityView();
ViewKind fitnessView();
ViewKind histogramView();
ViewKind networkView();
ViewKind speciesView();
ViewKind tourView();

/// In the order in which they fill a new window's cards.
const std::vector<ViewKind>& viewKinds()
{
    static const std::vector<ViewKind> kinds{tourView(),      networkView(),   fitnessView(),   speciesView(),
                                             diversityView(), histogramView(), complexityView()};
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
