#include "gpu/core/pedigree.h"

#include "gpu/core/archive.h"

#include <algorithm>

namespace evoscope {
namespace {

constexpr std::size_t mostStepsOfLine = 400;

void addChanges(Changes& sum, const Changes& more)
{
    for (int kind = 0; kind < Changes::kinds; ++kind)
        sum.counts[kind] = int(std::clamp<i64>(i64(sum.counts[kind]) + more.counts[kind], 0, 2'000'000'000));
}

}

Pedigree::Pedigree(std::vector<Birth> births, i64 generation)
    : m_births(std::move(births)), m_sizeWhenPruned(m_births.size())
{
    MemberId previous = nobody;
    for (const Birth& birth : m_births) {
        requireSound(birth.id > previous && generationOf(birth.parent) < generationOf(birth.id) &&
                         generationOf(birth.id) <= generation,
                     "ancestry");
        previous = birth.id;
    }
}

void Pedigree::append(std::span<const Birth> later)
{
    m_births.insert(m_births.end(), later.begin(), later.end());
}

i64 Pedigree::find(MemberId id) const
{
    const auto found = std::ranges::lower_bound(m_births, id, {}, &Birth::id);
    return found != m_births.end() && found->id == id ? found - m_births.begin() : -1;
}

void Pedigree::prune(std::span<const MemberId> living)
{
    std::vector<bool> isKept(m_births.size());
    for (const MemberId member : living) {
        for (i64 place = find(member); place >= 0 && !isKept[place]; place = find(m_births[place].parent))
            isKept[place] = true;
    }
    std::erase_if(m_births, [&](const Birth& birth) { return !isKept[&birth - m_births.data()]; });
    while (m_births.size() > mostBirthsInLines + 4 * living.size())
        joinSteps(living);
    m_sizeWhenPruned = m_births.size();
}

/// Halves the stretches without a fork: an only child takes its parent's place, and its changes too.
void Pedigree::joinSteps(std::span<const MemberId> living)
{
    std::vector<int> claims(m_births.size());
    const auto claim = [&](MemberId id, int weight) {
        if (const i64 place = find(id); place >= 0)
            claims[place] += weight;
    };
    for (const MemberId member : living)
        claim(member, 2);
    for (const Birth& birth : m_births)
        claim(birth.parent, 1);
    for (std::size_t place = 0; place < m_births.size(); ++place) {
        Birth& child = m_births[place];
        const i64 parent = find(child.parent);
        if (parent < 0 || claims[parent] != 1 || m_births[parent].parent == nobody)
            continue;
        addChanges(child.changes, m_births[parent].changes);
        child.parentScore = m_births[parent].parentScore;
        child.parent = m_births[parent].parent;
        claims[parent] = 0;
        claims[place] = 2;
    }
    std::erase_if(m_births, [&](const Birth& birth) { return claims[&birth - m_births.data()] == 0; });
}

std::vector<Ancestor> Pedigree::line(MemberId last, double score, std::vector<Birth> recent) const
{
    for (i64 place = find(recent.empty() ? last : recent.back().parent); place >= 0; place = find(recent.back().parent))
        recent.push_back(m_births[place]);

    std::vector<Ancestor> steps;
    const std::size_t stride = recent.size() / mostStepsOfLine + 1;
    for (std::size_t age = 0; age < recent.size(); ++age) {
        if (age % stride == 0 || age + 1 == recent.size())
            steps.push_back({generationOf(recent[age].id), score});
        addChanges(steps.back().changes, recent[age].changes);
        score = recent[age].parentScore;
    }
    std::ranges::reverse(steps);
    return steps;
}

}
