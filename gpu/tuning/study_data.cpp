#include "gpu/tuning/study_data.h"

#include <algorithm>

namespace evoscope {

int StudyData::ended() const
{
    return int(trials.size() - std::ranges::count_if(trials, &Trial::isRunning));
}

int StudyData::leader() const
{
    int best = -1;
    for (int index = 0; index < int(trials.size()); ++index) {
        if (!std::isnan(trials[index].score) && (best < 0 || lossOf(trials[index].score) < lossOf(trials[best].score)))
            best = index;
    }
    return best;
}

std::vector<Observation> StudyData::observations() const
{
    std::vector<Observation> all;
    for (const Trial& trial : trials) {
        if (!trial.isRunning())
            all.push_back(
                {pointOf(trial), lossOf(trial.score), scoresCost() ? trial.evaluationsVariance : trial.bestVariance});
    }
    return all;
}

UnitPoint StudyData::pointOf(const Trial& trial) const
{
    UnitPoint point(space.size());
    for (std::size_t index = 0; index < space.size(); ++index)
        point[index] = space[index].unitOf(trial.values[index]);
    return point;
}

double StudyData::lossOf(double score) const
{
    return scoresCost() ? std::log(score) : maximizes ? -score : score;
}

double StudyData::scoreOf(double loss) const
{
    return scoresCost() ? std::exp(loss) : maximizes ? -loss : loss;
}

}
