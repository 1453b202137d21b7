#pragma once

#include "gpu/core/archive.h"
#include "gpu/core/lineage.h"
#include "gpu/core/parameters.h"
#include "gpu/core/progress.h"
#include "gpu/core/snapshot.h"

#include <functional>
#include <memory>

namespace evoscope {

/// A population evolving on a stream of its own. Everything outside the engine knows algorithms only as this.
class Evolution {
public:
    virtual ~Evolution() = default;

    /// Does some tens of milliseconds of work, and returns the statistics of the generations that it finished: at
    /// most `generations`, and none if one takes longer. It stops early at the target and on convergence. Advancing
    /// a converged population restarts it, and keeps the champion.
    std::vector<Statistics> advance(i64 generations, const Target& target);

    const Progress& progress() const { return m_progress; }
    const Stream& stream() const { return *m_stream; }
    bool maximizes() const { return m_maximize; }

    /// See Snapshot::isWhole.
    Snapshot snapshot(int mostMembers = fullSample, bool isWhole = false);

    /// For a run of which only the result counts.
    void skipAncestry() { m_lineage = nullptr; }

    /// Takes the live parameters from `settings`, for the generations after the last finished one.
    void apply(const Settings& settings);

    /// Of the generation under way, from 0 to 1, for showing that a long one is getting on.
    virtual double shareDone() { return 0; }

    Archive checkpoint();

    /// Throws an InputError unless this is a sound checkpoint of the same problem, algorithm and population size.
    void restore(const Archive& checkpoint);

protected:
    Evolution(std::unique_ptr<Stream> stream, bool maximize);

    Stream& queue() const { return *m_stream; }

    /// An algorithm whose members have parents calls this once, and writes each generation to births().
    void keepAncestry(std::unique_ptr<Lineage> lineage) { m_lineage = std::move(lineage); }
    BirthRecords births() const { return m_lineage ? m_lineage->records() : BirthRecords(); }

    /// Checkpoints then hold what the part's save() stores. Its load() is called after the algorithm's own.
    void keepInCheckpoints(auto& part)
    {
        m_parts.push_back({[&part](Archive& to) { part.save(to); }, [&part](const Archive& from) { part.load(from); }});
    }

    /// Waits for the device, and says whether an earlier generation has ended the batch. An algorithm that works on
    /// the host and asks this first may be batched like any other.
    bool isHalted();

    /// What the next generation's TimeSlice will have.
    u32 attempt() const { return m_attempt; }

private:
    /// Queues the generation that `context` names and returns true; or does a bounded part of it and returns false,
    /// to be called again. It is also called again if the context's slice runs out of time on the device, so until its
    /// last episode is played, it must leave all that snapshots and checkpoints read as it was.
    virtual bool step(const GenerationContext& context) = 0;

    virtual void adopt(const Settings& settings) = 0;

    /// Called after each batch, with the device idle.
    virtual void settle() {}

    virtual void fillSnapshot(Snapshot& snapshot, int mostMembers) = 0;
    virtual void save(Archive& archive) = 0;
    virtual void load(const Archive& archive) = 0;

    struct Shared {
        Progress progress;
        StreamGate gate;
    };

    struct StoredPart {
        std::function<void(Archive&)> save;
        std::function<void(const Archive&)> load;
    };

    std::unique_ptr<Stream> m_stream;
    bool m_maximize;
    Progress m_progress;
    DeviceArray<Shared> m_shared;
    DeviceArray<Statistics> m_rows;
    std::unique_ptr<Lineage> m_lineage;
    std::vector<StoredPart> m_parts;
    i64 m_batch = 1;
    double m_steps = 0;
    u32 m_attempt = 1; ///< At the next generation.
    bool m_isResumed = false;
};

}
