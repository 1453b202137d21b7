#include "app/families/bodies/mujoco/model_import.h"

#include "gpu/bodies/tracing/collisions.h"

#include <algorithm>
#include <fmt/format.h>

// The rules are those of "Contact parameters" in MuJoCo's chapter on modelling.
namespace evoscope {
namespace {

struct PairParameters {
    int first, second;
    int dimensions;
    double friction, margin;
    std::array<mjtNum, mjNREF> reference;
    std::array<mjtNum, mjNIMP> impedance;
    bool isIsotropic = true;
};

bool isTested(const mjModel& m, int a, int b)
{
    const auto [first, second] = std::minmax(m.geom_bodyid[a], m.geom_bodyid[b]);
    const int one = m.body_weldid[first];
    const int other = m.body_weldid[second];
    const bool areParentAndChild =
        one != 0 && other != 0 &&
        (one == m.body_weldid[m.body_parentid[other]] || other == m.body_weldid[m.body_parentid[one]]);
    return ((m.geom_contype[a] & m.geom_conaffinity[b]) != 0 || (m.geom_contype[b] & m.geom_conaffinity[a]) != 0) &&
           one != other && (!areParentAndChild || (m.opt.disableflags & mjDSBL_FILTERPARENT) != 0) &&
           std::count(m.exclude_signature, m.exclude_signature + m.nexclude, (first << 16) + second) == 0;
}

PairParameters mixedParameters(const mjModel& m, int first, int second)
{
    // A geom of higher priority mixes with itself.
    const int a = m.geom_priority[second] > m.geom_priority[first] ? second : first;
    const int b = m.geom_priority[first] > m.geom_priority[second] ? first : second;
    const auto [low, high] = std::minmax(m.geom_friction[3 * a], m.geom_friction[3 * b]);
    PairParameters mixed{first, second, std::max(m.geom_condim[a], m.geom_condim[b]),
                         m.opt.fricmix == mjFRICMIX_MAX   ? high
                         : m.opt.fricmix == mjFRICMIX_MIN ? low
                                                          : std::sqrt(low * high),
                         m.geom_margin[first] + m.geom_margin[second]};
    const bool isDirect = m.geom_solref[mjNREF * a] <= 0 || m.geom_solref[mjNREF * b] <= 0;
    for (int part = 0; part < mjNREF; ++part) {
        const auto [lower, higher] = std::minmax(m.geom_solref[mjNREF * a + part], m.geom_solref[mjNREF * b + part]);
        mixed.reference[part] = isDirect ? lower : (lower + higher) / 2;
    }
    for (int part = 0; part < mjNIMP; ++part)
        mixed.impedance[part] = (m.geom_solimp[mjNIMP * a + part] + m.geom_solimp[mjNIMP * b + part]) / 2;
    return mixed;
}

PairParameters givenParameters(const mjModel& m, int pair)
{
    PairParameters given{m.pair_geom1[pair], m.pair_geom2[pair], m.pair_dim[pair], m.pair_friction[5 * pair],
                         m.pair_margin[pair]};
    std::copy_n(m.pair_solref + mjNREF * pair, mjNREF, given.reference.begin());
    std::copy_n(m.pair_solimp + mjNIMP * pair, mjNIMP, given.impedance.begin());
    given.isIsotropic = m.pair_friction[5 * pair + 1] == given.friction;
    return given;
}

std::string obstacleInPair(const mjModel& m, const std::vector<bodies::Geom>& geoms, const PairParameters& pair)
{
    constexpr std::array shapes{"a plane",    "a height field", "a sphere", "a capsule",       "an ellipsoid",
                                "a cylinder", "a box",          "a mesh",   "a distance field"};
    const int first = m.geom_type[pair.first];
    const int second = m.geom_type[pair.second];
    const std::string which =
        fmt::format(" (the geoms {} and {})", labelOf(m, mjOBJ_GEOM, pair.first), labelOf(m, mjOBJ_GEOM, pair.second));
    if (first == mjGEOM_HFIELD || second == mjGEOM_HFIELD || second > mjGEOM_BOX ||
        !bodies::canCollide(geoms[pair.first].shape, geoms[pair.second].shape))
        return fmt::format("contacts between {} and {}{}", shapes.at(first), shapes.at(second), which);
    if (pair.dimensions > 3)
        return "torsional or rolling friction" + which;
    if (pair.dimensions == 3 && (!pair.isIsotropic || pair.friction < 0.01))
        return "friction that is below 0.01, or that differs by direction" + which;
    return {};
}

}

std::vector<bodies::Pair> pairsOf(const mjModel& m, const std::vector<bodies::Geom>& geoms, std::string& obstacle)
{
    constexpr std::size_t mostPairs = 150;
    std::map<std::pair<int, int>, PairParameters> found;
    for (int pair = 0; pair < m.npair; ++pair)
        found.emplace(std::minmax(m.pair_geom1[pair], m.pair_geom2[pair]), givenParameters(m, pair));
    if (std::ssize(found) < m.npair)
        obstacle = "a pair of geoms that is listed twice";
    for (int first = 0; first < m.ngeom && found.size() <= mostPairs; ++first) {
        for (int second = first + 1; second < m.ngeom; ++second) {
            if (isTested(m, first, second))
                found.emplace(std::pair(first, second), mixedParameters(m, first, second));
        }
    }

    std::vector<bodies::Pair> pairs;
    for (auto [key, pair] : found) {
        if (m.geom_type[pair.first] > m.geom_type[pair.second])
            std::swap(pair.first, pair.second);
        if (obstacle.empty())
            obstacle = obstacleInPair(m, geoms, pair);
        const double inverseMass =
            m.body_invweight0[2 * m.geom_bodyid[pair.first]] + m.body_invweight0[2 * m.geom_bodyid[pair.second]];
        pairs.push_back(
            {pair.first, pair.second, pair.dimensions > 1 ? pair.friction : 0,
             softnessOf(m, pair.reference.data(), pair.impedance.data(), pair.margin, inverseMass, obstacle)});
    }
    if (obstacle.empty() && pairs.size() > mostPairs)
        obstacle = fmt::format("more than {} pairs of geoms that can touch", mostPairs);
    return pairs;
}

}
