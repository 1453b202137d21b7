#include "gpu/networks/neat/species.h"

#include "gpu/core/launch.h"
#include "gpu/core/primitives.h"
#include "gpu/networks/neat/joining.h"

namespace evoscope::inline EVO_BACKEND {
namespace {

EVO_DEVICE float lowestFinite(const Scores<View>& scores)
{
    const int count = int(scores.ranking.size);
    const int finite =
        isFinite(scores(count - 1)) ? count : firstWhere(count, [&](int rank) { return !isFinite(scores(rank)); });
    return finite > 0 ? float(scores(finite - 1)) : 0;
}

EVO_DEVICE void survey(const Block& team, int slot, const Assembly& assembly)
{
    Census& census = assembly.census();
    if (slot >= census.species)
        return;
    const int population = int(assembly.slots.size);
    const int first = firstWhere(population, [&](int i) { return assembly.slots[i] >= slot; });
    const int size = firstWhere(population, [&](int i) { return assembly.slots[i] > slot; }) - first;
    const float floor = lowestFinite(assembly.scores); // It stands in for a fitness that is not finite.
    const auto fitnessOf = [&](int genome) {
        return isFinite(assembly.scores.fitness[genome]) ? assembly.scores.fitness[genome] : floor;
    };

    double fitness = 0;
    i64 neurons = 0;
    i64 connections = 0;
    GenomeSize largest;
    for (const int i : team.share(size)) {
        const int genome = assembly.speciation.members[first + i];
        const GenomeSize genes = assembly.genomes.sizes[genome];
        fitness += fitnessOf(genome);
        neurons += genes.neurons;
        connections += genes.connections;
        largest = {greater(largest.neurons, genes.neurons), greater(largest.connections, genes.connections)};
    }
    fitness = team.sum(fitness);
    neurons = team.sum(neurons);
    connections = team.sum(connections);
    largest = {-team.min(-largest.neurons), -team.min(-largest.connections)};
    if (!team.leads())
        return;

    fetchAdd(census.neurons, neurons);
    fetchAdd(census.connections, connections);
    raiseTo(census.largest.neurons, largest.neurons);
    raiseTo(census.largest.connections, largest.connections);
    Species& species = assembly.speciation.species[slot];
    species.first = first;
    species.size = size;
    if (size > 0) {
        species.champion = assembly.speciation.members[first];
        species.top = fitnessOf(species.champion);
        species.mean = float(fitness / size);
    }
}

/// Fitness sharing: a species' claim is its mean lead over the worst genome, however many members it has.
EVO_DEVICE void weighClaims(const Block& team, Span<Species> all, const Assembly& assembly)
{
    const float floor = lowestFinite(assembly.scores);
    const SpeciesOptions& options = assembly.options;
    const auto standing = [&](int slot) {
        return options.fitness == SpeciesFitness::Max ? all[slot].top : all[slot].mean;
    };
    for (const int slot : team.share(int(all.size))) {
        Species& species = all[slot];
        if (standing(slot) > species.record) {
            species.record = standing(slot);
            species.improvedAt = assembly.generation;
        }
        int ahead = 0;
        for (int other = 0; other < all.size; ++other)
            ahead += standing(other) > standing(slot) || (standing(other) == standing(slot) && other < slot);
        const bool isStagnant = assembly.generation - species.improvedAt >= options.stagnation &&
                                ahead >= greater(options.protectedSpecies, 1);
        species.share = isStagnant ? -1 : clip(species.mean - floor, 1e-20f, 1e30f);
    }
    team.sync();
}

/// Rounds running totals, not single shares, so that the children add up to the population exactly.
EVO_DEVICE void allotChildren(Span<Species> all, int population, int smallest)
{
    int living = 0;
    double total = 0;
    for (const Species& species : all) {
        living += species.share > 0;
        total += greater(species.share, 0.0f);
    }
    const int assured = lesser(smallest, population / living);
    const int contested = population - assured * living;
    double claimed = 0;
    int given = 0;
    int served = 0;
    for (Species& species : all) {
        served += species.share > 0;
        claimed += greater(species.share, 0.0f);
        species.firstChild = given;
        given = served * assured + int(lrint(claimed / total * contested));
        species.children = given - species.firstChild;
    }
}

EVO_DEVICE void shareOut(const Block& team, int, const Assembly& assembly)
{
    Census& census = assembly.census();
    const Span<Species> stored = assembly.speciation.species;
    Arena scratch = team.scratch();
    Species* const kept = scratch.take<Species>(SpeciesOptions::most);
    SpeciesLife* const lives = scratch.take<SpeciesLife>(SpeciesOptions::most);
    const int count = compact(
        team, census.species, [&](int slot) { return stored[slot].size > 0; },
        [&](int slot, int place) {
            kept[place] = stored[slot];
            lives[place] = assembly.lives[slot];
        });
    weighClaims(team, {kept, count}, assembly);
    if (team.leads()) {
        allotChildren({kept, count}, int(assembly.slots.size), assembly.options.smallest);
        census.species = count;
        if (const int wanted = assembly.options.wanted; wanted > 0) {
            const float excess = clip(float(count - wanted) / float(wanted), -1.0f, 1.0f);
            census.threshold = clip(census.threshold * (1 + 0.3f * excess), 1e-3f, 1e6f);
        }
    }
    team.sync();
    copyTogether(team, Span<Species>{kept, count}, stored.data);
    copyTogether(team, Span<SpeciesLife>{lives, count}, assembly.lives.data);
}

/// Labels each genome with the id of its species.
EVO_DEVICE void labelMember(int place, const Speciation<View>& speciation, Span<int> labels)
{
    const Span<Species> all = speciation.living();
    const int slot = firstWhere(int(all.size), [&](int each) { return all[each].first + all[each].size > place; });
    labels[speciation.members[place]] = all[slot].id;
}

EVO_DEVICE void completeSampled(int place, Span<Sampled> sample, const Speciation<View>& speciation,
                                const Scores<View>& scores, Span<int> labels)
{
    Sampled& sampled = sample[place];
    if (const i64 slot = place - (sample.size - speciation.living().size); slot >= 0) {
        const int best = speciation.species[slot].champion;
        const float fitness = scores.fitness[best];
        const int population = int(scores.ranking.size);
        const int rank = firstWhere(population, [&](int other) {
            return !isFinite(scores(other)) || scores(other) < fitness ||
                   (scores(other) == fitness && scores.ranking[other] >= best);
        });
        sampled = {{fitness, lesser(rank, population - 1)}, best};
    }
    sampled.member.group = labels[sampled.index];
}

}

SpeciesSet::SpeciesSet(Stream& stream, int population)
    : m_stream(stream), m_speciation{{stream, 1}, {stream, SpeciesOptions::most}, {stream, population}},
      m_lives(stream, SpeciesOptions::most), m_signatures(stream, SpeciesOptions::most), m_slots(stream, population)
{
}

void SpeciesSet::update(const NeatOptions& options, const Genomes<View>& parents, const Genomes<View>& genomes,
                        const Scores<View>& scores, const GenerationContext& context)
{
    const Assembly assembly{
        options.species, options.structure.inputs, parents,         genomes,      scores, speciation(),
        view(m_slots),   context.generation,       context.isFirst, view(m_lives)};
    forEachWarp<signElder>(m_stream, {m_signatures.size()}, assembly, view(m_signatures));
    forEachWarp<joinElder>(m_stream, {m_slots.size()}, assembly, view(m_signatures));
    forEachWideBlock<createSpecies>(m_stream, {1, Arena::bytesFor<int>(mostApplicants)}, assembly);
    forEachWarp<joinNearest>(m_stream, {m_slots.size()}, assembly);
    sortByKeyAsync(m_stream, view(m_slots), speciation().members);
    forEachBlock<survey>(m_stream, {SpeciesOptions::most}, assembly);
    forEachBlock<shareOut>(
        m_stream,
        {1, Arena::bytesFor<Species>(SpeciesOptions::most) + Arena::bytesFor<SpeciesLife>(SpeciesOptions::most)},
        assembly);
}

Census SpeciesSet::census()
{
    return download(m_speciation.census, m_stream).front();
}

void SpeciesSet::describe(NetworkSnapshot& details)
{
    std::vector<Species> all(SpeciesOptions::most);
    details.speciesLives.resize(all.size());
    m_stream.downloadAsync(all.data(), m_speciation.species.data(), m_speciation.species.bytes());
    m_stream.downloadAsync(details.speciesLives.data(), m_lives.data(), m_lives.bytes());
    details.speciesLives.resize(census().species);
    for (std::size_t slot = 0; slot < details.speciesLives.size(); ++slot) {
        details.species.push_back({all[slot].id, all[slot].size, all[slot].top, all[slot].mean});
        details.speciesLives[slot].improvedAt = all[slot].improvedAt;
    }
}

void SpeciesSet::complete(Span<Sampled> sample, const Scores<View>& scores)
{
    const DeviceArray<int> labels(m_stream, m_slots.size());
    forEach<labelMember>(m_stream, labels.size(), speciation(), view(labels));
    forEach<completeSampled>(m_stream, sample.size, sample, speciation(), scores, view(labels));
}

void SpeciesSet::save(Archive& archive)
{
    Speciation<Host> stored = download(m_speciation, m_stream);
    stored.species.resize(stored.census.front().species);
    store(archive, "speciation", stored);
    store(archive, "species_lives", download(view(m_lives).slice(0, std::ssize(stored.species)), m_stream));
}

void SpeciesSet::load(const Archive& archive)
{
    auto stored = loaded<Speciation<Host>>(archive, "speciation");
    const i64 population = m_slots.size();
    const auto isMember = [&](int index) { return index >= 0 && index < population; };
    requireSound(stored.census.size() == 1 && stored.census.front().species == i64(stored.species.size()) &&
                     stored.species.size() <= SpeciesOptions::most && i64(stored.members.size()) == population &&
                     std::all_of(stored.members.begin(), stored.members.end(), isMember),
                 "species");
    i64 members = 0;
    i64 children = 0;
    for (const Species& species : stored.species) {
        requireSound(isMember(species.champion) && species.first == members && species.size > 0 &&
                         species.firstChild == children && species.children >= 0,
                     "species");
        members += species.size;
        children += species.children;
    }
    requireSound(members == population && children == population, "species");
    stored.species.resize(SpeciesOptions::most);
    m_speciation = upload(stored, m_stream);
    auto lives = loaded<std::vector<SpeciesLife>>(archive, "species_lives");
    lives.resize(SpeciesOptions::most);
    m_lives = upload(lives, m_stream);
}

}
