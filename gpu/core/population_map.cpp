#include "gpu/core/population_map.h"

#include "gpu/core/family.h"

#include <Eigen/Core>

namespace evoscope {
namespace {

using MapAxes = Eigen::Matrix<float, Traits::count, 2>;

void orthonormalise(MapAxes& axes)
{
    axes.col(0).normalize();
    axes.col(1) = (axes.col(1) - axes.col(0) * axes.col(0).dot(axes.col(1))).normalized();
}

}

void placeOnMap(Snapshot& snapshot, const Problem& problem, const std::vector<float>& earlierAxes)
{
    if (snapshot.members.empty())
        return;
    Eigen::Matrix<float, Traits::count, Eigen::Dynamic> traits(Traits::count, snapshot.members.size());
    for (int member = 0; member < traits.cols(); ++member)
        std::ranges::transform(problem.family->traitsOf(snapshot, member).values, traits.col(member).begin(),
                               [](float value) { return std::isfinite(value) ? value : 0; });
    traits.colwise() -= traits.rowwise().mean().eval();

    const bool isFirst = earlierAxes.size() != MapAxes::SizeAtCompileTime;
    MapAxes axes = MapAxes::NullaryExpr([&](Eigen::Index row, Eigen::Index column) {
        const Eigen::Index cell = column * Traits::count + row;
        return isFirst ? float(scramble(cell + 1) >> 40) * 0x1p-24f - 0.5f : earlierAxes[cell];
    });
    orthonormalise(axes);
    // Damped steps of the power method. The first map takes enough of them to settle.
    for (int step = 0; step < (isFirst ? 12 : 1); ++step) {
        MapAxes pull = traits.lazyProduct(traits.transpose().lazyProduct(axes).eval());
        orthonormalise(pull);
        if (pull.allFinite())
            axes += (isFirst ? 2.0f : 0.2f) * pull;
        orthonormalise(axes);
    }

    snapshot.mapAxes.assign(axes.data(), axes.data() + axes.size());
    for (int index = 0; Member & member : snapshot.members) {
        member.x = traits.col(index).dot(axes.col(0));
        member.y = traits.col(index++).dot(axes.col(1));
    }
}

}
