#include "ui/views/view.h"

#include "ui/variety.h"

namespace evoscope {

ViewKind ancestryView();
ViewKind coverageView();
ViewKind diversityView();
ViewKind hypervolumeView();
ViewKind qdScoreView();
ViewKind galleryView();
ViewKind populationView();
ViewKind fitnessView();
ViewKind histogramView();

const std::vector<ViewKind>& commonViews()
{
    static const std::vector<ViewKind> kinds{archiveView(),     frontView(),     qdScoreView(),    coverageView(),
                                             hypervolumeView(), galleryView(),   populationView(), ancestryView(),
                                             fitnessView(),     diversityView(), histogramView()};
    return kinds;
}

ViewState ViewKind::completed(ViewState state, const Scene& scene, bool isExport) const
{
    const RunData& run = *scene.run;
    const bool isClean = isExport || scene.showsResult();
    for (const ViewOption& option : options)
        state.options.emplace(option.label, option.isOnAtFirst(run) && !(option.explainsSearch && isClean));
    for (const ViewChoice& choice : choices) {
        int& chosen = state.choices.emplace(choice.label, choice.initial).first->second;
        chosen = std::min(chosen, int(choice.items(run).size()) - 1);
    }
    return state;
}

}
