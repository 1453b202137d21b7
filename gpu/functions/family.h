#pragma once

#include "gpu/core/problem.h"
#include "gpu/core/progress.h"
#include "gpu/core/snapshot.h"
#include "gpu/functions/function.h"

namespace evoscope {

/// Its places are coordinates in the unit cube.
struct FunctionSnapshot {
    std::vector<double> champion;
    FunctionValue value{NAN, 0};
    std::vector<double> excesses; ///< Of the champion, for each constraint.
    std::vector<double> members;  ///< A row for each of the snapshot's members.
    std::vector<FunctionValue> memberValues;
    std::vector<double> mean;      ///< Of the distribution that the next generation is drawn from, if there is one.
    std::vector<float> covariance; ///< Empty if it is large.

    /// Of a member of an archive or a front that stands in the champion's place. They are not stored.
    std::vector<float> descriptors;
    std::vector<float> objectives;

    static void fields(auto visit, auto&... self)
    {
        visit("champion", self.champion...);
        visit("value", self.value...);
        visit("excesses", self.excesses...);
        visit("members", self.members...);
        visit("member_values", self.memberValues...);
        visit("mean", self.mean...);
        visit("covariance", self.covariance...);
    }

    bool isFeasible() const { return value.violation == 0 && std::isfinite(value.value); }
};

// The family's own columns of the history.
inline constexpr Column populationColumn = &Statistics::own1;
inline constexpr Column restartsColumn = &Statistics::own2;
inline constexpr Column violationColumn = &Statistics::own3; ///< The champion's.

inline std::vector<NamedColumn> functionColumns()
{
    return {{"population", populationColumn}, {"restarts", restartsColumn}, {"violation", violationColumn}};
}

const Family& functionFamily();
Problem problemOf(std::string name, Function function);

}
