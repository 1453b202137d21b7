#include "ui/views/view.h"

namespace evoscope {

ViewKind diversityView();
ViewKind fitnessView();
ViewKind histogramView();

const std::vector<ViewKind>& commonViews()
{
    static const std::vector<ViewKind> kinds{fitnessView(), diversityView(), histogramView()};
    return kinds;
}

ViewState ViewKind::completed(ViewState state, const RunData& run) const
{
    for (const ViewOption& option : options)
        state.options.emplace(option.label, option.isOnAtFirst(run));
    for (const ViewChoice& choice : choices) {
        int& chosen = state.choices.emplace(choice.label, choice.initial).first->second;
        chosen = std::min(chosen, int(choice.items(run).size()) - 1);
    }
    return state;
}

}
