#pragma once

#include "gpu/core/archive.h"
#include "gpu/core/members.h"

#include <any>
#include <memory>
#include <optional>
#include <utility>

namespace evoscope {

struct Problem;

struct Histogram {
    static constexpr int bins = 32;

    std::vector<double> range; ///< The best score, where the first bin starts, and the worst.
    std::vector<int> counts;

    /// Bins run evenly from the best score to the worst. Scores that are not finite count with the worst.
    EVO_SHARED static int binOf(double score, double best, double worst)
    {
        const double place = worst == best ? 0 : (score - best) / (worst - best);
        return fabs(score) < INFINITY && place < 1 ? int(greater(place, 0.0) * bins) : bins - 1;
    }

    static void fields(auto visit, auto&... self)
    {
        visit("range", self.range...);
        visit("counts", self.counts...);
    }
};

/// Where the members lie in an archive of elites, or among fronts. It is blank for the other algorithms.
struct Variety {
    static constexpr int mostCells = 1 << 20;

    i64 count = 0;                 ///< Of all elites, or of the whole first front. The members may be fewer.
    double indicator = NAN;        ///< The QD score, or the hypervolume,
    std::vector<double> reference; ///< and the floor or the point from which that is measured.
    std::vector<float> measures;   ///< A row for each member, of its descriptors or its objectives.

    std::vector<int> cells;         ///< Along each descriptor.
    int stride = 1;                 ///< A member is the best of this many cells along each.
    std::vector<float> freshScores; ///< Empty unless scores are noisy.

    std::vector<int> fronts; ///< Of each member, from 0 on; negative if it is infeasible.

    bool isBlank() const { return reference.empty(); }
    int axes() const { return int(cells.empty() ? reference.size() : cells.size()); }

    double coverage() const
    {
        auto share = double(count);
        for (const int along : cells)
            share /= along;
        return share;
    }

    float measure(int member, int axis) const { return measures[std::size_t(member) * axes() + axis]; }

    static void fields(auto visit, auto&... self)
    {
        visit("count", self.count...);
        visit("indicator", self.indicator...);
        visit("reference", self.reference...);
        visit("measures", self.measures...);
        visit("cells", self.cells...);
        visit("stride", self.stride...);
        visit("fresh_scores", self.freshScores...);
        visit("fronts", self.fronts...);
    }
};

/// What the names of a snapshot's arrays begin with, in an archive and so in run files.
inline constexpr const char* snapshotPrefix = "picture";

/// A family's own part of a snapshot: any shape in host memory.
struct SnapshotDetails {
    SnapshotDetails() = default;

    template <detail::HasFields Shape>
    SnapshotDetails(Shape shape) // NOLINT(google-explicit-constructor)
        : bytes(bytesOf(shape)), value(std::move(shape)), storeIn([](Archive& archive, const std::any& held) {
              store(archive, snapshotPrefix, std::any_cast<const Shape&>(held));
          })
    {
    }

    i64 bytes = 0;
    std::any value;
    void (*storeIn)(Archive&, const std::any&) = nullptr;
};

/// A copy of one generation, in host memory.
struct Snapshot {
    i64 generation = 0;
    double best = NAN;
    Histogram histogram;
    SnapshotDetails details;
    std::vector<Member> members; ///< A sample of this generation, from the best down.
    std::vector<float> mapAxes;
    std::vector<Ancestor> ancestry; ///< The champion's line, from its founder on. Empty if none is kept.
    Variety variety;
    bool isWhole = false; ///< It is to hold all of an archive or a front, however large. This is not stored.

    /// The family's details, which are blank before the first generation.
    template <class Shape>
    const Shape& as() const&
    {
        static const Shape blank{};
        return details.value.has_value() ? std::any_cast<const Shape&>(details.value) : blank;
    }

    template <class Shape>
    Shape as() &&
    {
        return std::as_const(*this).as<Shape>();
    }

    /// Without the details.
    static void fields(auto visit, auto&... self)
    {
        visit("generation", self.generation...);
        visit("best", self.best...);
        visit("histogram", self.histogram...);
        visit("sample", self.members...);
        visit("map_axes", self.mapAxes...);
        visit("ancestry", self.ancestry...);
        visit("variety", self.variety...);
    }
};

Archive archiveOf(const Snapshot& snapshot);

/// Throws an InputError unless it is a sound snapshot of this problem.
Snapshot snapshotFrom(const Archive& archive, const Problem& problem);

/// The same generation, with one of its members in the champion's place.
Snapshot withChampion(const Snapshot& snapshot, int member, const Problem& problem);

/// Those to show side by side: each species' best, or else an even spread of at most `most`.
std::vector<int> representatives(const Snapshot& snapshot, int most);

/// By generation.
using Snapshots = std::map<i64, std::shared_ptr<const Snapshot>>;

/// The last one at or before `generation`, or else the first. With no generation, it is the newest.
Snapshots::const_iterator snapshotAt(const Snapshots& snapshots, std::optional<i64> generation);

}
