#pragma once

// A block improves one plan. In each round its warps try a batch of moves on the same plan, and those that are accepted
// are committed together unless they claim the same route. A move depends only on its number, so any team gets the same
// plan.

#include "gpu/core/random.h"
#include "gpu/fleets/ruin_and_recreate.h"

namespace evoscope::inline EVO_BACKEND {

struct AnnealingJob {
    FleetModel<View> model;
    PlanGenomes<View> genomes;
    MoveOptions options;
    u64 seed = 0;
    i64 generation = 0;
    int batch = 1;
    int rounds = 0;
    i64 temperature = 0;
};

template <bool isTimed>
i64 annealingBytes(const FleetModel<View>& model, int batch)
{
    return Arena::bytesFor<DraftMemory<isTimed>>(batch) +
           WorkingPlan<isTimed>::scratchBytes(model.stopCount(), model.routes, int(model.types.size));
}

/// Serves what it can of the stops from `first` to `last`, one by one. Each plan begins at a stop of its own.
template <bool isTimed>
EVO_DEVICE void servePlan(const WideBlock& team, int index, const AnnealingJob& job, int first, int last,
                          bool isGenerous)
{
    Arena arena = team.scratch();
    DraftMemory<isTimed>& memory = *arena.take<DraftMemory<isTimed>>(1);
    const WorkingPlan<isTimed> plan(arena, job.model);
    plan.read(team, job.model, job.genomes[index]);
    const int stops = job.model.stopCount();
    const u64 key = Random(job.seed, job.generation, index, Purpose::Birth).wideBits();
    for ([[maybe_unused]] const int only : team.shareByWarp(1)) {
        const Warp warp;
        for (int step = first; step < last; ++step) {
            const int stop = int((key % stops + step) % stops);
            if (plan.links[stop].route == absent &&
                RuinAndRecreate<isTimed>(warp, job.model, plan, memory, job.options, key + step)
                    .serve(stop, isGenerous))
                PlanDraft<isTimed>(job.model, plan, memory).commit(warp);
            warp.sync();
        }
    }
    team.sync();
    plan.write(team, job.model, job.genomes[index]);
}

template <bool isTimed>
EVO_DEVICE void annealPlan(const WideBlock& team, int index, const AnnealingJob& job)
{
    Arena arena = team.scratch();
    DraftMemory<isTimed>* const memories = arena.take<DraftMemory<isTimed>>(job.batch);
    const WorkingPlan<isTimed> plan(arena, job.model);
    plan.read(team, job.model, job.genomes[index]);
    const u64 key = Random(job.seed, job.generation, index, Purpose::Moves).wideBits();
    const Warp warp;
    int committed = 0;
    for (int round = 0; round < job.rounds; ++round) {
        // A round lasts as long as its largest move, so all are of one size.
        const int size = 2 + MoveRandom(key + round).below(2 * job.options.removed - 3);
        for (const int move : team.shareByWarp(job.batch)) {
            const int ticket = round * job.batch + move;
            DraftMemory<isTimed>& memory = memories[move];
            if (RuinAndRecreate<isTimed>(warp, job.model, plan, memory, job.options, scramble(key - ticket))
                    .attempt(size, job.temperature)) {
                PlanDraft<isTimed>(job.model, plan, memory).forEachClaim(warp, [&](int& claim) {
                    raiseTo(claim, ticket);
                });
                if (warp.leads())
                    memory.isAccepted = true;
            }
        }
        team.sync();
        for (const int move : team.shareByWarp(job.batch)) {
            if (!memories[move].isAccepted)
                continue;
            const PlanDraft<isTimed> draft(job.model, plan, memories[move]);
            int holdsAll = 1;
            draft.forEachClaim(warp, [&](int claim) { holdsAll &= claim == round * job.batch + move; });
            if (warp.min(holdsAll) == 1) {
                draft.commit(warp);
                committed += warp.leads();
            }
        }
        team.sync();
    }
    plan.write(team, job.model, job.genomes[index]);
    committed = team.sum(committed);
    if (team.leads())
        job.genomes[index].totals->moves = committed;
}

}
