#pragma once

// The move: cut a few strings of neighbouring stops out of a plan, and put each stop back at its cheapest place. It
// follows SISR (Christiaens and Vanden Berghe, 2020), but looks for places only near a stop and near the cuts.

#include "gpu/fleets/move_random.h"
#include "gpu/fleets/plan_draft.h"

namespace evoscope {

struct MoveOptions {
    int removed = 10;
    int longestString = 10;
    int places = 32;
    i64 pressure = 0; ///< What each 65535th of a vehicle's load adds to the cost of leaving a required stop out.
};

inline namespace EVO_BACKEND {

/// All lanes of a warp call it alike.
template <bool isTimed>
class RuinAndRecreate {
public:
    EVO_DEVICE RuinAndRecreate(const Warp& team, const FleetModel<View>& model, const WorkingPlan<isTimed>& plan,
                               DraftMemory<isTimed>& memory, const MoveOptions& options, u64 key)
        : m_team(team), m_model(model), m_plan(plan), m_own(memory), m_options(options), m_draft(model, plan, memory),
          m_random(key)
    {
        m_draft.clear(team);
    }

    /// Returns whether the draft holds a change that simulated annealing accepts.
    EVO_DEVICE bool attempt(int size, i64 temperature)
    {
        const i64 allowance = m_random.exponential(temperature);
        ruin(size);
        sortLooseStops();
        const int count = m_own.looseCount;
        const bool hasTypes = m_model.types.size > 1;
        Habits habits{.blinks = u32(m_random.wideBits()) | 1,
                      .favouriteType =
                          hasTypes && m_random.percent(favouritePercent) ? m_random.below(int(m_model.types.size)) : -1,
                      .isGenerous = m_random.percent(generousPercent),
                      .opensRoute = m_random.percent(openingPercent),
                      .looksEverywhere = m_hasMissingStop};
        for (int index = 0; index < count; ++index, habits.opensRoute = false) {
            if (!m_draft.hasRoomToInsert())
                return false;
            place(m_own.ordered[index], habits);
            if (m_own.change > allowance) // Each insertion adds to the cost, so the move is lost.
                return false;
        }
        return m_draft.isSound(m_team);
    }

    /// For making a first plan. Returns whether the draft serves the stop.
    EVO_DEVICE bool serve(int stop, bool isGenerous)
    {
        if (m_team.leads())
            m_draft.takeUp(stop);
        m_team.sync();
        place(stop, {.isGenerous = isGenerous, .looksEverywhere = m_model.stops[stop].isRequired != 0});
        return m_draft.isSound(m_team);
    }

private:
    // How often a move does something, and how far.
    static constexpr int sparingPercent = 50;
    static constexpr int mostSpared = 30;
    static constexpr int roamingPercent = 2; ///< Its strings lie far apart.
    static constexpr int tailPercent = 30;
    static constexpr int vehiclePercent = 20;
    static constexpr int openingPercent = 3;
    static constexpr int favouritePercent = 50;
    static constexpr int generousPercent = 20;
    static constexpr int blinksIn256 = 3;
    static constexpr int clockReach = 32;

    static constexpr int labelBits = 12;
    static constexpr i64 noOffer = i64(1) << 62;

    /// What makes one recreation differ from another.
    struct Habits {
        u32 blinks = 0;          ///< A key that picks the places to overlook.
        int favouriteType = -1;  ///< For a new route, whatever the others cost.
        bool isGenerous = false; ///< Serves optional stops at a loss, which only several together can make up.
        bool opensRoute = false;
        bool looksEverywhere = false;
    };

    /// A lane's best place. The key holds its cost, and then a label that settles ties.
    struct Offer {
        i64 key = noOffer;
        Insertion place{};
    };

    /// Where one stop or another must be left out, the smaller has the better chance to fit in later.
    EVO_DEVICE i64 burdenOf(const StopFacts& stop) const
    {
        return stop.isRequired ? m_options.pressure * stop.bulk : 0;
    }

    EVO_DEVICE const u16* neighboursOf(int stop) const { return &m_model.neighbours[stop * m_model.breadth]; }

    /// The first rank from `first` on of a neighbour that is `wanted`; the breadth if there is none.
    EVO_DEVICE int findNeighbour(const u16* neighbours, int first, auto wanted) const
    {
        int found = m_model.breadth;
        for (const int offset : m_team.share(m_model.breadth - first)) {
            if (wanted(neighbours[first + offset])) {
                found = first + offset;
                break;
            }
        }
        return m_team.min(found);
    }

    EVO_DEVICE void ruin(int size)
    {
        const u16* const home = neighboursOf(m_random.below(m_model.stopCount()));
        const u16* neighbours = home;
        const bool roams = m_random.percent(roamingPercent);
        const auto isOnWholeRoute = [&](int stop) {
            return m_plan.links[stop].route != absent && m_own.routes.find(m_plan.links[stop].route) < 0;
        };
        int strings = 0;
        for (int rank = 0, left = size; left > 0 && strings < mostStrings; ++strings) {
            rank = findNeighbour(neighbours, rank, isOnWholeRoute);
            if (rank == m_model.breadth)
                break;
            left -= cutString(neighbours[rank], left, m_own.gaps[strings]);
            if (roams) {
                neighbours = neighboursOf(m_random.below(m_model.stopCount()));
                rank = 0;
            }
        }
        takeUpUnserved(home, size);
        if (m_model.types.size > 1 && strings > 0 && m_random.percent(vehiclePercent))
            changeVehicle(strings);
        else if (isTimed && strings > 1 && m_random.percent(tailPercent))
            exchangeTails(strings);
        for (int index = 0; isTimed && index < m_own.landmarkCount; ++index)
            updateClocks(m_own.landmarks[index]);
        m_team.sync();
        if (m_team.leads()) {
            for (int index = 0; index < strings; ++index)
                markEnds(m_own.routes.valueAt(index));
        }
        m_team.sync();
    }

    EVO_DEVICE void markEnds(const RouteState& route) const
    {
        for (int side = 0; side < lesser(route.count, 2); ++side)
            m_draft.addLandmark(route.ends[side]);
    }

    /// Cuts a string that passes through `stop`, sometimes sparing its middle. Returns how many stops came out.
    EVO_DEVICE int cutString(int stop, int most, RouteGap& gap)
    {
        const int route = m_plan.links[stop].route;
        const int count = m_plan.routes[route].count;
        const int length = lesser(1 + m_random.below(lesser(count, m_options.longestString)), most);
        const bool spares = length > 1 && length < count && m_random.percent(sparingPercent);
        const int spared = spares ? 1 + m_random.below(lesser(count - length, mostSpared)) : 0;
        const int head = spares ? 1 + m_random.below(length - 1) : length;
        const int ahead = m_random.below(length + spared);
        m_team.sync();
        if (m_team.leads()) {
            int reach = length + spared - 1;
            const auto walk = [&](int from, int side, int steps) {
                for (; steps > 0 && m_model.isStop(m_plan.links[from].beside[side]); --steps, --reach)
                    from = m_plan.links[from].beside[side];
                return from;
            };
            walk(stop, 1, ahead);
            gap = m_draft.cut(route, walk(stop, 0, reach), head);
            if (spares)
                m_draft.cut(route, walk(gap.beside[1], 1, spared), length - head);
        }
        m_team.sync();
        return length;
    }

    /// Those among the nearest neighbours.
    EVO_DEVICE void takeUpUnserved(const u16* neighbours, int size)
    {
        const auto isUnserved = [&](int stop) { return m_plan.links[stop].route == absent; };
        const int wanted = lesser(1 + m_random.below(size + 1), mostLooseStops - size);
        for (int rank = 0, taken = 0; taken < wanted; ++taken, ++rank) {
            rank = findNeighbour(neighbours, rank, isUnserved);
            if (rank == m_model.breadth)
                break;
            const StopFacts& facts = m_model.stops[neighbours[rank]];
            m_hasMissingStop |= facts.isRequired && !facts.isHopeless;
            if (m_team.leads()) {
                m_draft.takeUp(neighbours[rank]);
                m_own.change -= burdenOf(facts);
            }
        }
        m_team.sync();
    }

    /// Gives a ruined route to an idle vehicle of another type, or exchanges the vehicles of two.
    EVO_DEVICE void changeVehicle(int strings)
    {
        const int one = m_random.below(strings);
        const int other = m_random.below(strings);
        const int drawn = m_random.below(int(m_model.types.size));
        if (m_team.leads()) {
            const RouteState& route = m_own.routes.valueAt(one);
            const RouteState& partner = m_own.routes.valueAt(other);
            const int former = route.type;
            const bool exchanges = partner.type != former && partner.count > 0 && m_draft.couldCarry(former, partner);
            const int type = exchanges ? partner.type : drawn;
            if (route.count > 0 && type != former && m_draft.couldCarry(type, route) &&
                (exchanges || m_draft.idleCount(type) > 0)) {
                m_draft.changeType(m_own.routes.keyAt(one), type);
                markEnds(route);
                if (exchanges) {
                    m_draft.changeType(m_own.routes.keyAt(other), former);
                    markEnds(partner);
                }
            }
        }
        m_team.sync();
    }

    /// Windows fix the order of stops, so that strings alone seldom change which parts of routes belong together.
    EVO_DEVICE void exchangeTails(int strings)
    {
        const int other = 1 + m_random.below(strings - 1);
        const int side = m_random.below(2);
        if (m_team.leads())
            m_draft.exchangeTails(m_own.gaps[0], m_own.gaps[other], side);
        m_team.sync();
    }

    EVO_DEVICE void updateClocks(int stop) const
    {
        for (const int side : m_team.share(2))
            m_draft.updateClocks(stop, side, clockReach);
    }

    /// At random, or the bulkiest, farthest, nearest or most constrained first.
    EVO_DEVICE void sortLooseStops()
    {
        const int rule = m_random.below(isTimed ? 17 : 11);
        const auto salt = u32(m_random.wideBits()) | 1;
        const int count = m_own.looseCount;
        for (const int index : m_team.share(count)) {
            const StopFacts& facts = m_model.stops[m_own.loose[index]];
            const u32 key = rule < 4        ? u32(scramble(salt + index))
                            : rule < 8      ? u32(0xffff - facts.bulk) << 16
                            : rule < 10     ? u32(beyondReach - facts.remoteness) << 3
                            : rule == 10    ? u32(facts.remoteness) << 3
                            : rule % 3 == 0 ? u32(-facts.opens[1] - facts.opens[0]) << 2
                                            : u32(facts.opens[rule % 3 - 1] + 2 * beyondReach) << 2;
            m_own.sortKeys[index] = key / mostLooseStops * mostLooseStops + index;
        }
        m_team.sync();
        for (const int index : m_team.share(count)) {
            int rank = 0;
            for (int other = 0; other < count; ++other)
                rank += m_own.sortKeys[other] < m_own.sortKeys[index];
            m_own.ordered[rank] = m_own.loose[index];
        }
        m_team.sync();
    }

    /// Tries both sides of `anchor`.
    EVO_DEVICE void offerBeside(Offer& best, int anchor, int label, int stop, const StopFacts& facts, u32 blinks) const
    {
        const StopLink link = m_draft.link(anchor);
        if (link.route == absent)
            return;
        const RouteState& route = m_draft.route(link.route);
        if (!route.hasRoomFor(facts))
            return;
        const int there = m_model.distance(stop, anchor);
        const int back = m_model.isSymmetric ? there : m_model.distance(anchor, stop);
        const int in =
            m_model.isSymmetric ? m_model.distance(stop, link.beside[0]) : m_model.distance(link.beside[0], stop);
        const int out = m_model.distance(stop, link.beside[1]);
        const auto consider = [&](const Insertion& place, int side) {
            const i64 key = i64(place.detour) * route.rate * (1 << labelBits) + 2 * label + side;
            const bool blinked = (blinks * u32(2 * (anchor + stop) + side + 1) >> 24) - 1 < u32(blinksIn256);
            if (key < best.key && !blinked && m_draft.allows(route, place, stop))
                best = {key, place};
        };
        consider({link.route, 0, {link.beside[0], anchor}, {in, there}, in + there - link.legs[0]}, 0);
        consider({link.route, 0, {anchor, link.beside[1]}, {back, out}, back + out - link.legs[1]}, 1);
    }

    /// The cheapest route for the stop alone.
    EVO_DEVICE Offer offerNewRoute(int stop, const StopFacts& facts, int favourite) const
    {
        Offer best;
        for (const int type : m_team.share(int(m_model.types.size))) {
            const TypeFacts& vehicle = m_model.types[type];
            const int in = m_model.distance(vehicle.depots[0], stop);
            const int out = m_model.distance(stop, vehicle.depots[1]);
            const Insertion place{absent, type, {vehicle.depots[0], vehicle.depots[1]}, {in, out}, in + out};
            const i64 key = type == favourite ? -1 : costOf(place) * (1 << labelBits) + type;
            const RouteState empty = emptyRoute(m_model, type);
            if (key < best.key && empty.hasRoomFor(facts) && m_draft.allows(empty, place, stop) &&
                m_draft.idleCount(type) > 0)
                best = {key, place};
        }
        return best;
    }

    EVO_DEVICE i64 costOf(const Insertion& place) const
    {
        return m_model.types[place.type].fixedCost + i64(m_model.types[place.type].rate) * place.detour;
    }

    /// Serves a loose stop, or leaves it out.
    EVO_DEVICE void place(int stop, const Habits& habits)
    {
        const StopFacts& facts = m_model.stops[stop];
        const u16* const neighbours = neighboursOf(stop);
        const int landmarks = m_own.landmarkCount;
        Offer own;
        for (const int index : m_team.share(lesser(m_options.places, landmarks + m_model.breadth - 1))) {
            const int anchor = index < landmarks ? m_own.landmarks[index] : neighbours[1 + index - landmarks];
            offerBeside(own, anchor, index, stop, facts, habits.blinks);
        }
        i64 best = m_team.min(own.key);
        i64 cost = best >> labelBits;

        int vacant = absent;
        if (cost > facts.tripCost || habits.opensRoute) {
            const Offer alone = offerNewRoute(stop, facts, habits.favouriteType);
            const i64 key = m_team.min(alone.key);
            const i64 price = key == noOffer ? key : m_team.min(alone.key == key ? costOf(alone.place) : noOffer);
            if (key != noOffer && (price < cost || habits.opensRoute) &&
                (vacant = m_draft.vacantRoute(m_team)) != absent) {
                own = alone;
                best = key;
                cost = price;
            }
        }
        if (best == noOffer && habits.looksEverywhere && !facts.isHopeless) {
            const int stops = m_model.stopCount();
            const int first = m_random.below(stops);
            for (const int index : m_team.share(lesser(stops, 1 << (labelBits - 2))))
                offerBeside(own, (first + index) % stops, index, stop, facts, 0);
            best = m_team.min(own.key);
            cost = best >> labelBits;
        }

        const bool isServed = best != noOffer && (cost < facts.prize || habits.isGenerous || habits.opensRoute);
        m_team.sync();
        if (isServed && own.key == best)
            m_draft.insert(stop, vacant == absent ? own.place.route : vacant, own.place, cost);
        else if (!isServed && m_team.leads())
            m_own.change += facts.prize + burdenOf(facts);
        m_team.sync();
        if (isTimed && isServed) {
            updateClocks(stop);
            m_team.sync();
        }
    }

    const Warp& m_team;
    const FleetModel<View>& m_model;
    const WorkingPlan<isTimed>& m_plan;
    DraftMemory<isTimed>& m_own;
    const MoveOptions& m_options;
    PlanDraft<isTimed> m_draft;
    MoveRandom m_random;
    bool m_hasMissingStop = false;
};

}
}
