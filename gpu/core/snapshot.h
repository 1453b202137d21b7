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
