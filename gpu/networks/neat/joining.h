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
    EVO_DEVICE int breederOf(int genome) const { return breederAmong(speciation.species.slice(0, elders()), genome); }

    /// Homes are ordered by distance, and have their slot in the low byte.
    EVO_DEVICE i64 homeIn(int slot, const Genome& genome, bool isElder) const
    {
        const Genome champion = (isElder ? parents : genomes)[speciation.species[slot].champion];
        return i64(bitCast<u32>(distance(genome, champion, inputs, options))) << 8 | slot;
    }
};

EVO_DEVICE inline void signElder(const Warp& team, int slot, const Assembly& assembly, Span<Signature> signatures)
{
    if (slot >= assembly.elders())
        return;
    const Signature signature =
        signatureOf(assembly.parents[assembly.speciation.species[slot].champion], assembly.inputs);
    if (team.leads())
        signatures[slot] = signature;
}

/// Elders take in only those within the threshold. Most are ruled out by their signatures. The nearest is usually the
/// genome's own, so that is tried first.
EVO_DEVICE inline void joinElder(const Warp& team, int rank, const Assembly& assembly, Span<Signature> signatures)
{
    const int index = assembly.scores.ranking[rank];
    const Genome genome = assembly.genomes[index];
    const Signature signature = signatureOf(genome, assembly.inputs);
    const bool takesFirst = assembly.options.joining == Joining::First;
    const int elders = assembly.elders();
    const int first = takesFirst ? 0 : assembly.breederOf(index);
    const auto slotOf = [&](int turn) { return first + turn - (first + turn < elders ? 0 : elders); };
    const auto distanceOf = [](i64 home) { return bitCast<float>(u32(home >> 8)); };

    i64 home = i64(bitCast<u32>(assembly.threshold())) << 8; // Any real home must be nearer.
    const i64 none = home;
    for (int batch = 0; batch < elders; batch += team.size()) {
        const int own = slotOf(lesser(batch + team.rank(), elders - 1));
        bool isLeft = batch + team.rank() < elders && assembly.speciation.species[own].children > 0;
        const float least = leastDistance(signature, signatures[own], assembly.options);
        while (!takesFirst || home == none) {
            const int lane = team.min(isLeft && least <= distanceOf(home) ? team.rank() : team.size());
            if (lane == team.size())
                break;
            home = lesser(home, assembly.homeIn(slotOf(batch + lane), genome, true));
            isLeft &= lane != team.rank();
        }
    }
    if (team.leads()) {
        assembly.slots[rank] = home == none ? homeless : u8(home);
        assembly.speciation.members[rank] = index;
    }
}

/// After the founding, the nearest species of all takes anyone who is left.
EVO_DEVICE inline void joinNearest(const Warp& team, int rank, const Assembly& assembly)
{
    if (assembly.slots[rank] != homeless)
        return;
    const Genome genome = assembly.genomes[assembly.scores.ranking[rank]];
    i64 home = noHome;
    for (int slot = 0; slot < assembly.census().species; ++slot) {
        const bool isElder = slot < assembly.census().elders;
        if (!isElder || assembly.speciation.species[slot].children > 0)
            home = lesser(home, assembly.homeIn(slot, genome, isElder));
    }
    team.sync();
    if (team.leads())
        assembly.slots[rank] = u8(home);
}

/// Lists the first ranks that have no home, and returns how many. Each lane looks through a stretch of its own.
EVO_DEVICE inline int listApplicants(const WideBlock& team, Span<u8> slots, int* applicants)
{
    const int each = int(slots.size - 1) / team.size() + 1;
    const int first = each * team.rank();
    const int end = lesser(first + each, int(slots.size));
    int found = 0;
    for (int rank = first; rank < end; ++rank)
        found += slots[rank] == homeless;
    const Scan scan = team.scan(found);
    for (int rank = first, place = scan.before; place < lesser(scan.before + found, mostApplicants); ++rank) {
        if (slots[rank] == homeless)
            applicants[place++] = rank;
    }
    team.sync();
    return lesser(scan.total, mostApplicants);
}

/// The fittest genomes that fit nowhere start species in turn, each taking in those like it.
EVO_DEVICE inline void createSpecies(const WideBlock& team, int, const Assembly& assembly)
{
    int* const applicants = team.scratch().take<int>(mostApplicants);
    const int population = int(assembly.slots.size);
    const int count = listApplicants(team, assembly.slots, applicants);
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
        for (const int i : team.shareByWarp(count)) {
            const int rank = applicants[i];
            if (assembly.slots[rank] == homeless &&
                (rank == founder ||
                 distance(assembly.genomes[assembly.scores.ranking[rank]], assembly.genomes[champion], assembly.inputs,
                          assembly.options) < threshold))
                setTogether(assembly.slots[rank], u8(slot));
        }
        const int breeder = assembly.breederOf(champion);
        team.sync();
        if (team.leads()) {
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
