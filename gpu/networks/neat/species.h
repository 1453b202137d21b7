#pragma once

#include "gpu/networks/neat/distance.h"

namespace evoscope {

struct Species {
    static constexpr const char* layout = "i8,i4,i4,i4,i4,i4,i4,f4,f4,f4,f4";

    i64 improvedAt;
    int id;
    int champion; ///< The genome that candidates are compared with.
    int first;    ///< Its members' place in Speciation::members.
    int size;
    int firstChild;
    int children;
    float record;
    float top;
    float mean;
    float share; ///< Its claim on the next generation; negative once it has stagnated.
};

struct Census {
    static constexpr const char* layout = "i8,i8,i4,i4,i4,i4,f4,i4";

    i64 neurons = 0; ///< Of all genomes together.
    i64 connections = 0;
    GenomeSize largest;
    int species = 0;
    int nextId = 0;
    float threshold = 0;
    int elders = 0; ///< How many of the species were there before this generation.
};

template <class Memory>
struct Speciation {
    Array<Memory, Census> census;
    Array<Memory, Species> species; ///< In order of birth.
    Array<Memory, int> members;     ///< Species by species, each from its fittest down.

    static void fields(auto visit, auto&... self)
    {
        visit("census", self.census...);
        visit("species", self.species...);
        visit("members", self.members...);
    }

    EVO_SHARED Span<Species> living() const { return species.slice(0, census[0].species); }
};

inline namespace EVO_BACKEND {

/// The slot of the species that breeds this genome of the next generation. A whole warp calls it.
EVO_DEVICE inline int breederAmong(Span<Species> all, int genome)
{
    int earlier = 0;
    for (const int slot : Warp::share(int(all.size)))
        earlier += all[slot].firstChild + all[slot].children <= genome;
    return Warp::sum(earlier);
}

/// Sorts a ranked generation into species, and shares the next one out among them.
class SpeciesSet {
public:
    SpeciesSet(Stream& stream, int population);

    Speciation<View> speciation() const { return view(m_speciation); }

    void update(const NeatOptions& options, const Genomes<View>& parents, const Genomes<View>& genomes,
                const Scores<View>& scores, const GenerationContext& context);

    Census census();

    /// Fills in the species and their lives.
    void describe(NetworkSnapshot& details);

    /// Gives each of the sample its species, and puts each species' best into its last places.
    void complete(Span<Sampled> sample, const Scores<View>& scores);
    void save(Archive& archive);
    void load(const Archive& archive);

private:
    Stream& m_stream;
    Speciation<Device> m_speciation;
    DeviceArray<SpeciesLife> m_lives;    ///< In the order of the species. Their `improvedAt` is not kept here.
    DeviceArray<Signature> m_signatures; ///< Of the elders' champions.
    DeviceArray<u8> m_slots;             ///< Each rank's place among the species.
};

}
}
