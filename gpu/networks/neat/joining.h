#pragma once

#include "gpu/core/team.h"
#include "gpu/networks/neat/species.h"

// The kernels in which each genome joins a species, or founds one.

namespace evoscope::inline EVO_BACKEND {

inline constexpr u8 homeless = 255;
inline constexpr i64 noHome = i64(1) << 62 | homeless;
inline constexpr int mostApplicants = 256;

struct Assembly {
    SpeciesOptions options;
    int inputs;
    Genomes<View> parents;
    Genomes<View> genomes;
    Scores<View> scores;
    Speciation<View> speciation;
    Span<u8> slots;
    i64 generation;
    bool isFirst;
    Span<SpeciesLife> lives;

    EVO_DEVICE Census& census() const { return speciation.census[0]; }
    EVO_DEVICE int elders() const { return isFirst ? 0 : census().species; }

    EVO_DEVICE float threshold() const
    {
        return isFirst || options.wanted == 0 || !(census().threshold > 0) ? options.threshold : census().threshold;
    }

    /// The slot of the species that bred this genome; elders() in a new population.
    EVO_DEVICE int breederOf(int genome) const
    {
        const Span<Species> all = speciation.species;
        return firstWhere(elders(), [&](int each) { return all[each].firstChild + all[each].children > genome; });
    }

    EVO_DEVICE float distanceBetween(int rank, const Genome& other) const
    {
        return distance(genomes[scores.ranking[rank]], other, inputs, options);
    }
};

/// The best home among some of the species for the genome of this rank: its slot, in the low byte of a key that
/// orders homes. Elders take in only those within the threshold; after the founding, the nearest of all takes anyone.
EVO_DEVICE inline i64 bestHome(const Assembly& assembly, int rank, Share slots, bool isAfterInitialising)
{
    const int elders = isAfterInitialising ? assembly.census().elders : assembly.elders();
    const float threshold = assembly.threshold();
    i64 best = noHome;
    for (const int slot : slots) {
        const Species& species = assembly.speciation.species[slot];
        if (slot < elders && species.children == 0)
            continue;
        const float away =
            assembly.distanceBetween(rank, (slot < elders ? assembly.parents : assembly.genomes)[species.champion]);
        if (!isAfterInitialising && !(away < threshold))
            continue;
        if (!isAfterInitialising && assembly.options.joining == Joining::First)
            return slot;
        best = lesser(best, i64(bitCast<u32>(away)) << 8 | slot);
    }
    return best;
}

EVO_DEVICE inline void settleIn(const Assembly& assembly, int rank, i64 home)
{
    assembly.slots[rank] = u8(home);
    assembly.speciation.members[rank] = assembly.scores.ranking[rank];
}

EVO_DEVICE inline void signElder(int slot, const Assembly& assembly, Span<Signature> signatures)
{
    if (slot < assembly.elders())
        signatures[slot] = signatureOf(assembly.parents[assembly.speciation.species[slot].champion], assembly.inputs);
}

/// Most species are ruled out by their signatures. The nearest is usually the genome's own, so that is tried first.
EVO_DEVICE inline void joinAlone(int rank, const Assembly& assembly, Span<Signature> signatures)
{
    const int genome = assembly.scores.ranking[rank];
    const Signature signature = signatureOf(assembly.genomes[genome], assembly.inputs);
    const bool takesFirst = assembly.options.joining == Joining::First;
    const int elders = assembly.elders();
    const int first = takesFirst ? 0 : assembly.breederOf(genome);
    i64 home = noHome;
    float limit = assembly.threshold();
    for (int tried = 0; tried < elders && !(takesFirst && home != noHome); ++tried) {
        const int slot = first + tried - (first + tried < elders ? 0 : elders);
        if (leastDistance(signature, signatures[slot], assembly.options) > limit)
            continue;
        home = lesser(home, bestHome(assembly, rank, {slot, slot + 1, 1}, false));
        limit = home == noHome ? limit : bitCast<float>(u32(home >> 8));
    }
    settleIn(assembly, rank, home);
}

/// A lane for each species.
EVO_DEVICE inline void joinTogether(const Warp& team, int rank, const Assembly& assembly, bool isAfterInitialising)
{
    if (isAfterInitialising && assembly.slots[rank] != homeless)
        return;
    const int count = isAfterInitialising ? assembly.census().species : assembly.elders();
    const i64 home = team.min(bestHome(assembly, rank, team.share(count), isAfterInitialising));
    team.sync();
    if (team.leads())
        settleIn(assembly, rank, home);
}

/// The fittest genomes that fit nowhere start species in turn, each taking in those like it.
EVO_DEVICE inline void createSpecies(const Block& team, int, const Assembly& assembly)
{
    int* const applicants = team.scratch().take<int>(mostApplicants);
    const int population = int(assembly.slots.size);
    int count = 0;
    for (int first = 0; first < population && count < mostApplicants; first += mostApplicants) {
        count += compact(
            team, lesser(mostApplicants, population - first),
            [&](int i) { return assembly.slots[first + i] == homeless; },
            [&](int i, int place) {
                if (count + place < mostApplicants)
                    applicants[count + place] = first + i;
            });
    }
    count = lesser(count, mostApplicants);

    const int elders = assembly.elders();
    const float threshold = assembly.threshold();
    const int wanted = assembly.options.wanted;
    const int room = lesser(SpeciesOptions::most, wanted > 0 ? greater(2 * wanted, elders + 1) : population);
    int slot = elders;
    for (; slot < room; ++slot) {
        int founder = population;
        for (const int i : team.share(count))
            founder = lesser(founder, assembly.slots[applicants[i]] == homeless ? applicants[i] : population);
        founder = team.min(founder);
        if (founder == population)
            break;
        const int champion = assembly.scores.ranking[founder];
        for (const int i : team.share(count)) {
            const int rank = applicants[i];
            if (assembly.slots[rank] == homeless &&
                (rank == founder || assembly.distanceBetween(rank, assembly.genomes[champion]) < threshold))
                assembly.slots[rank] = u8(slot);
        }
        if (team.leads()) {
            const int breeder = assembly.breederOf(champion);
            assembly.lives[slot] = {.bornAt = assembly.generation,
                                    .parent = breeder < elders ? assembly.speciation.species[breeder].id : -1};
            assembly.speciation.species[slot] = {.improvedAt = assembly.generation,
                                                 .id = assembly.census().nextId++,
                                                 .champion = champion,
                                                 .record = -INFINITY};
        }
    }
    team.sync();
    if (team.leads())
        assembly.census() = {
            .species = slot, .nextId = assembly.census().nextId, .threshold = threshold, .elders = elders};
}

}
