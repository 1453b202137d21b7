#include "gpu/core/lineage.h"

#include "gpu/core/launch.h"
#include "gpu/core/primitives.h"

#include <algorithm>

namespace evoscope::inline EVO_BACKEND {
namespace {

/// The ring holds the generations after `moved`, up to `latest`.
struct RingContents {
    BirthRecords records;
    i64 moved;
    i64 latest;

    EVO_DEVICE bool holds(MemberId id) const { return generationOf(id) > moved; }
    EVO_DEVICE MemberId idAt(i64 place) const
    {
        return idOfBirth(moved + 1 + place / records.population(), int(place % records.population()));
    }
};

/// From each living member, and from the champion. A walk ends where another has been.
EVO_DEVICE void markAncestors(int index, const RingContents& contents, Span<int> marks)
{
    const BirthRecords& records = contents.records;
    MemberId id = index < records.population() ? records.idOf(contents.latest, index) : records.champion->id;
    while (contents.holds(id) && fetchAdd(marks[records.cellOf(id)], 1) == 0)
        id = records.ring[records.cellOf(id)].parent;
}

EVO_DEVICE void flagMarkedBirth(i64 place, const RingContents& contents, Span<int> marks, Span<i64> counts)
{
    counts[place] = marks[contents.records.cellOf(contents.idAt(place))] > 0;
}

EVO_DEVICE void gatherMarkedBirth(i64 place, const RingContents& contents, Span<i64> counts, Span<Birth> births)
{
    if (counts[place] > (place > 0 ? counts[place - 1] : 0))
        births[counts[place] - 1] = contents.records.ring[contents.records.cellOf(contents.idAt(place))];
}

/// The line ends with a birth of nobody.
EVO_DEVICE void traceChampion(int, const RingContents& contents, Span<Birth> line)
{
    int length = 0;
    for (MemberId id = contents.records.champion->id; contents.holds(id); id = line[length++].parent)
        line[length] = contents.records.ring[contents.records.cellOf(id)];
    line[length] = {};
}

class RingLineage final : public Lineage {
public:
    RingLineage(Stream& stream, int population)
        : m_stream(stream), m_population(population),
          m_depth(std::clamp(4'000'000 / population, 16, stream.device().isGpu() ? 128 : 32)),
          m_ring(stream, m_depth * population), m_ids(stream, 2 * i64(population)),
          m_champion(upload(std::vector<Crowned>(1), stream)), m_marks(stream, m_ring.size()),
          m_counts(stream, m_ring.size()), m_line(stream, m_depth + 1)
    {
    }

    BirthRecords records() const override { return {view(m_ring), view(m_ids), m_champion.data()}; }

    i64 makeRoom(i64 generation) override
    {
        if (generation - m_moved == m_depth) {
            moveUpTo(generation - m_depth / 2, generation);
            if (m_pedigree.isOvergrown(m_population))
                pruneBehindRing(generation);
        }
        return m_depth - (generation - m_moved);
    }

    std::vector<Ancestor> championsLine() override
    {
        forEach<traceChampion>(m_stream, 1, RingContents{records(), m_moved, 0}, view(m_line));
        Crowned champion;
        m_stream.downloadAsync(&champion, m_champion.data(), sizeof(Crowned));
        std::vector<Birth> recent = download(m_line, m_stream);
        if (std::exchange(m_traced, champion.id) != champion.id) {
            recent.erase(std::ranges::find(recent, nobody, &Birth::id), recent.end());
            m_ancestors = m_pedigree.line(champion.id, champion.score, std::move(recent));
        }
        return m_ancestors;
    }

    void save(Archive& archive, i64 generation) override
    {
        moveUpTo(generation, generation);
        std::vector<MemberId> living = download(idsOf(generation), m_stream);
        const Crowned champion = download(m_champion, m_stream).front();
        store(archive, "ancestry.ids", living);
        store(archive, "ancestry.champion", champion);
        living.push_back(champion.id);
        m_pedigree.prune(living);
        store(archive, "ancestry.births", m_pedigree.births());
    }

    void load(const Archive& archive, i64 generation) override
    {
        requireSound(generation < i64(1) << 38, "ancestry");
        auto ids = loaded<std::vector<MemberId>>(archive, "ancestry.ids");
        auto births = loaded<std::vector<Birth>>(archive, "ancestry.births");
        const Crowned champion = ids.empty() ? Crowned() : loaded<Crowned>(archive, "ancestry.champion");
        if (ids.empty()) {
            for (int index = 0; index < m_population; ++index)
                births.push_back({ids.emplace_back(idOfBirth(generation, index))});
        }
        requireSound(std::ssize(ids) == m_population &&
                         generationOf(std::max(std::ranges::max(ids), champion.id)) <= generation,
                     "ancestry");
        m_pedigree = {std::move(births), generation};
        m_stream.uploadAsync(idsOf(generation).data, ids.data(), m_population * i64(sizeof(MemberId)));
        m_stream.uploadAsync(m_champion.data(), &champion, sizeof(Crowned));
        m_moved = generation;
        m_traced = nobody;
        m_ancestors.clear();
    }

private:
    Span<MemberId> idsOf(i64 generation) const { return view(m_ids).row(generation % 2, m_population); }

    /// The births after `from`, up to `last`, that have descendants in `generation`, once those have been marked.
    std::vector<Birth> markedBirths(i64 from, i64 last, i64 generation)
    {
        const RingContents contents{records(), from, generation};
        const Span<i64> counts = view(m_counts).slice(0, (last - from) * m_population);
        forEach<flagMarkedBirth>(m_stream, counts.size, contents, view(m_marks), counts);
        inclusiveScanAsync(m_stream, counts);
        const DeviceArray<Birth> births(m_stream, download(counts.slice(counts.size - 1, 1), m_stream).front());
        forEach<gatherMarkedBirth>(m_stream, counts.size, contents, counts, view(births));
        return download(births, m_stream);
    }

    void moveUpTo(i64 last, i64 generation)
    {
        if (last == m_moved)
            return;
        m_stream.zeroAsync(m_marks.data(), m_marks.bytes());
        forEach<markAncestors>(m_stream, m_population + 1, RingContents{records(), m_moved, generation}, view(m_marks));
        m_pedigree.append(markedBirths(m_moved, last, generation));
        m_moved = last;
    }

    /// The pedigree must keep the parents of what is still in the ring. It follows moveUpTo(), whose marks it uses.
    void pruneBehindRing(i64 generation)
    {
        std::vector<MemberId> needed = download(idsOf(generation), m_stream);
        needed.push_back(download(m_champion, m_stream).front().id);
        for (const Birth& birth : markedBirths(m_moved, generation, generation))
            needed.push_back(birth.parent);
        std::erase_if(needed, [&](MemberId id) { return generationOf(id) > m_moved; });
        m_pedigree.prune(needed);
    }

    Stream& m_stream;
    int m_population;
    i64 m_depth;
    DeviceArray<Birth> m_ring;
    DeviceArray<MemberId> m_ids;
    DeviceArray<Crowned> m_champion;
    DeviceArray<int> m_marks;
    DeviceArray<i64> m_counts;
    DeviceArray<Birth> m_line;
    Pedigree m_pedigree;
    i64 m_moved = 0; ///< The last generation that has left the ring.
    MemberId m_traced = nobody;
    std::vector<Ancestor> m_ancestors; ///< Of that member.
};

}

std::unique_ptr<Lineage> makeLineage(Stream& stream, int population)
{
    return population > Lineage::largestPopulation ? nullptr : std::make_unique<RingLineage>(stream, population);
}

}
