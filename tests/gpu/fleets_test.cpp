#include "gpu/core/algorithms.h"
#include "gpu/fleets/audit.h"
#include "gpu/fleets/family.h"
#include "tests/support.h"

#include <random>

namespace evoscope {

class FleetsTest : public QObject {
    Q_OBJECT

    enum Feature : unsigned {
        Measures = 1,
        Windows = 2,
        Prizes = 4,
        Types = 8,
        Depots = 16,
        OpenEnds = 32,
        Durations = 64,
        Distances = 128,
        Matrices = 256,
        NoRoads = 512,
        Pins = 1024,
        AllFeatures = 2047
    };

    /// All its numbers are whole, so that brute force can try every time of departure.
    static FleetProblem randomFleet(int stops, int vehicles, unsigned features, unsigned seed)
    {
        std::mt19937 random(seed);
        const auto between = [&](int low, int high) { return double(low + int(random() % (high - low + 1))); };
        const int depots = (features & Depots) != 0 ? 2 : 1;
        FleetProblem fleet{.measures = (features & Measures) != 0 ? 3 : 1, .rounding = {LegRounding::Mode::Up}};
        for (int index = 0; index < depots + stops; ++index) {
            Site site{std::to_string(index + 1), {between(0, 20), between(0, 20)}, index < depots};
            for (int measure = 0; measure < fleet.measures && !site.isDepot; ++measure)
                site.demand[measure] = between(1, 9);
            site.service = site.isDepot ? 0 : between(0, 4);
            if (const double opens = between(0, 50); (features & Windows) != 0 && !site.isDepot)
                site.window = {opens, opens + between(8, 40)};
            if ((features & Prizes) != 0 && !site.isDepot && random() % 3 > 0)
                site.prize = between(1, 25);
            fleet.sites.push_back(site);
        }
        for (int vehicle = 0; vehicle < vehicles; ++vehicle) {
            VehicleType type{.capacity = {18, 18, 18}, .start = vehicle % depots, .end = int(random() % depots)};
            if ((features & Types) != 0) {
                type.capacity[0] = between(9, 30);
                type.fixedCost = between(0, 20);
                type.distanceCost = between(2, 6) / 2;
            }
            if ((features & OpenEnds) != 0 && vehicle % 2 == 0)
                type.end.reset();
            if ((features & Windows) != 0)
                type.shift = {between(0, 1) * 10, between(8, 10) * 10};
            type.longestDuration = (features & Durations) != 0 ? 50 : INFINITY;
            type.longestDistance = (features & Distances) != 0 ? 42 : INFINITY;
            fleet.addVehicles(type, 1);
        }
        if ((features & Pins) != 0) {
            fleet.types.push_back(fleet.typeOf(0));
            fleet.vehicles[0] = int(fleet.types.size()) - 1;
            fleet.sites[depots].vehicle = fleet.sites.back().vehicle = 0;
        }
        if ((features & (Matrices | NoRoads)) != 0) {
            std::vector<double> distances;
            std::vector<double> times;
            for (int leg = 0; leg < fleet.size() * fleet.size(); ++leg) {
                const int from = leg / fleet.size();
                const int to = leg % fleet.size();
                const bool isClosed = (features & NoRoads) != 0 && std::min(from, to) >= depots && random() % 6 == 0;
                distances.push_back(from == to ? 0 : isClosed ? INFINITY : fleet.distance(from, to) + between(3, 6));
                times.push_back(from == to ? 0 : fleet.distance(from, to) + between(2, 4));
            }
            fleet.distances = distances;
            fleet.times = times;
        }
        return fleet;
    }

    /// Infinite if the vehicle cannot serve these stops in this order.
    static double costOfRoute(const FleetProblem& fleet, int vehicle, std::vector<int> path)
    {
        const VehicleType& type = fleet.typeOf(vehicle);
        if (std::ranges::any_of(path, [&](int stop) { return fleet.sites[stop].vehicle.value_or(vehicle) != vehicle; }))
            return INFINITY;
        for (int measure = 0; measure < fleet.measures; ++measure) {
            double load = 0;
            for (const int stop : path)
                load += fleet.sites[stop].demand[measure];
            if (load > type.capacity[measure])
                return INFINITY;
        }
        path.insert(path.begin(), type.start);
        if (type.end)
            path.push_back(*type.end);
        double distance = 0;
        for (std::size_t leg = 1; leg < path.size(); ++leg)
            distance += fleet.distance(path[leg - 1], path[leg]);
        for (int departs = int(type.shift.opens); departs <= 90 && distance <= type.longestDistance; ++departs) {
            double time = departs;
            for (std::size_t leg = 1; leg < path.size(); ++leg) {
                const Site& site = fleet.sites[path[leg]];
                time = std::max(time + fleet.travelTime(path[leg - 1], path[leg]), site.window.opens);
                if (time > site.window.closes || time + site.service > type.shift.closes)
                    return INFINITY;
                time += site.service;
            }
            if (time - departs <= type.longestDuration)
                return type.fixedCost + type.distanceCost * distance;
        }
        return INFINITY;
    }

    static constexpr double missingStop = 1e6;

    /// The best order of each set of stops for each vehicle, and then the best way to deal out the sets.
    static double bruteForce(const FleetProblem& fleet)
    {
        const int stops = fleet.stopCount();
        const auto stopsIn = [&](int set) {
            std::vector<int> chosen;
            for (int stop = 0; stop < stops; ++stop) {
                if ((set >> stop & 1) != 0)
                    chosen.push_back(fleet.size() - stops + stop);
            }
            return chosen;
        };
        std::vector<double> best(1 << stops);
        for (int set = 0; set < 1 << stops; ++set) {
            for (const int stop : stopsIn(set))
                best[set] += fleet.sites[stop].prize.value_or(missingStop);
        }
        for (int vehicle = 0; vehicle < std::ssize(fleet.vehicles); ++vehicle) {
            const std::vector<double> without = best;
            for (int own = 1; own < 1 << stops; ++own) {
                std::vector<int> order = stopsIn(own);
                double cost = costOfRoute(fleet, vehicle, order);
                while (std::ranges::next_permutation(order).found)
                    cost = std::min(cost, costOfRoute(fleet, vehicle, order));
                for (int set = own; set < 1 << stops; set = (set + 1) | own)
                    best[set] = std::min(best[set], cost + without[set ^ own]);
            }
        }
        return best.back();
    }

    static std::unique_ptr<Evolution> searchOf(const FleetProblem& fleet, const Settings& settings,
                                               const std::string& device = testDevice())
    {
        return createEvolution("sisr", problemOf("fleet", fleet), settings, openTestDevice(device));
    }

    static PlanAudit solve(const FleetProblem& fleet, int generations, const Settings& settings = {{"population", "4"}})
    {
        const auto search = searchOf(fleet, settings);
        evolve(*search, generations);
        return auditPlan(fleet, search->snapshot().as<FleetSnapshot>().plan());
    }

    static FleetProblem fleetOnALine(std::vector<Site> stops, const VehicleType& type, int count)
    {
        FleetProblem fleet{.sites = std::move(stops)};
        fleet.sites.insert(fleet.sites.begin(), {.name = "depot", .isDepot = true});
        fleet.addVehicles(type, count);
        return fleet;
    }

private Q_SLOTS:
    void smallFleetsReachTheOptimumOfBruteForce()
    {
        std::mt19937 random(5);
        int shortOfVehicles = 0;
        for (unsigned seed = 0; seed < 80; ++seed) {
            const unsigned features = seed < 22 ? 1 << seed / 2 : random() % (AllFeatures + 1);
            const FleetProblem fleet =
                randomFleet(seed % 10 == 9 ? 1 + int(seed / 30) : 6, 2 + int(seed % 2), features, seed);
            const PlanAudit audit = solve(fleet, 50);
            const QString name = QString("seed %1, features %2").arg(seed).arg(features);
            QVERIFY2(audit.faults.empty(), qPrintable(name));
            const double optimum = bruteForce(fleet);
            QVERIFY2(audit.cost + missingStop * audit.missingCount() == optimum,
                     qPrintable(name + QString(": %1 is not %2").arg(audit.cost).arg(optimum, 0, 'f')));
            shortOfVehicles += int(audit.missingCount() > 0);
        }
        QVERIFY(shortOfVehicles > 5 && shortOfVehicles < 60);
    }

    void everyMemberKeepsItsLimitsAndEarnsItsScoreOnBothBackEnds()
    {
        std::mt19937 random(6);
        for (unsigned seed = 0; seed < 16; ++seed) {
            const unsigned features = seed == 0 ? unsigned(AllFeatures) : random() % (AllFeatures + 1);
            const FleetProblem fleet = randomFleet(70, 20 + int(seed), features, seed);
            const Settings settings{{"population", "5"}, {"batch", "32"}, {"first_cycle", "4"}};
            const auto search = searchOf(fleet, settings);
            QVERIFY(isSameHistory(evolve(*search, 9), evolve(*searchOf(fleet, settings, "cpu"), 9)));
            const Snapshot snapshot = search->snapshot();
            for (int index = 0; const Member& member : snapshot.members) {
                const FleetPlan plan = unpackPlan(rowOf(snapshot.as<FleetSnapshot>().otherPlans, index++));
                for (const FleetRoute& route : plan)
                    QVERIFY(std::isfinite(costOfRoute(fleet, route.vehicle, route.stops)));
                const PlanAudit audit = auditPlan(fleet, plan);
                QVERIFY(audit.faults.empty());
                VERIFY_NEAR(member.score, audit.score(fleet), 1e-6);
            }
        }
    }

    void theAuditAgreesWithTryingEveryDeparture()
    {
        std::mt19937 random(7);
        int kept = 0;
        for (unsigned seed = 0; seed < 1000; ++seed) {
            const FleetProblem fleet = randomFleet(3, 1, random() % (AllFeatures + 1) & ~Prizes, seed);
            const std::vector stops{fleet.size() - 1, fleet.size() - 3, fleet.size() - 2};
            const PlanAudit audit = auditPlan(fleet, {{0, stops}});
            QCOMPARE(audit.isFeasible() ? audit.cost : INFINITY, costOfRoute(fleet, 0, stops));
            kept += int(audit.isFeasible());
        }
        QVERIFY(kept > 100 && kept < 900);
    }

    void eachUnservedStopHasItsReason()
    {
        const FleetProblem fleet = fleetOnALine({{.place = {1, 0}, .demand = {11}},
                                                 {.place = {60, 0}, .demand = {1}},
                                                 {.place = {9, 0}, .demand = {1}, .window = {0, 8}},
                                                 {.place = {2, 0}, .demand = {9}},
                                                 {.place = {-20, 0}, .demand = {0}, .prize = 5},
                                                 {.place = {3, 0}, .demand = {5}},
                                                 {.place = {4, 0}, .demand = {5}}},
                                                {.capacity = {10}, .end = 0, .shift = {0, 100}}, 1);
        const PlanAudit audit = solve(fleet, 20);
        QCOMPARE(audit.cost, 8 + 5);
        QCOMPARE(audit.unserved.size(), 5U);
        for (int index = 0; const UnservedStop& stop : audit.unserved) {
            QCOMPARE(int(stop.reason), index++);
            QCOMPARE(stop.site, index);
        }
    }

    void aFleetWithNoRoomToSpareIsFilled()
    {
        std::mt19937 random(8);
        std::vector<Site> stops;
        for (int vehicle = 0; vehicle < 8; ++vehicle) {
            for (int left = 100; left > 0;) {
                const int demand = std::min(left, 5 + int(random() % 25));
                stops.push_back(
                    {.place = {double(random() % 100), double(random() % 100)}, .demand = {double(demand)}});
                left -= demand;
            }
        }
        QVERIFY(solve(fleetOnALine(stops, {.capacity = {100}, .end = 0}, 8), 240).isFeasible());
    }

    void decimalDemandsThatJustFitShareAVehicle()
    {
        const FleetProblem fleet = fleetOnALine({{.place = {0.1, 0}, .demand = {0.1}, .window = {0, 0.1}},
                                                 {.place = {0.3, 0}, .demand = {0.2}, .window = {0, 0.3}}},
                                                {.capacity = {0.3}, .end = 0, .shift = {0, 0.6}}, 1);
        QVERIFY(solve(fleet, 3).isFeasible());
    }

    void aWarmStartIsKeptWhereItIsSound()
    {
        FleetProblem fleet = exampleFleet(200, 1);
        const auto search = searchOf(fleet, {{"population", "2"}});
        const double best = evolve(*search, 17).back().best;
        fleet.warmStart = search->snapshot().as<FleetSnapshot>().plan();
        QCOMPARE(evolve(*searchOf(fleet, {{"population", "2"}, {"seed", "2"}}), 1).back().best, best);

        std::ranges::copy(fleet.warmStart.back().stops, std::back_inserter(fleet.warmStart.front().stops));
        fleet.warmStart.pop_back();
        QVERIFY(!auditPlan(fleet, fleet.warmStart).isFeasible());
        QVERIFY(solve(fleet, 2).isFeasible());
    }

    void theLargestFleetIsPlannedAlikeOnBothBackEnds()
    {
        const FleetProblem fleet = exampleFleet(mostStops, 1);
        const Settings settings{{"population", "2"}, {"batch", "32"}, {"moves", "640"}};
        const auto search = searchOf(fleet, settings);
        QVERIFY(isSameHistory(evolve(*search, 3), evolve(*searchOf(fleet, settings, "cpu"), 3)));
        QVERIFY(auditPlan(fleet, search->snapshot().as<FleetSnapshot>().plan()).isFeasible());
    }

    void aPublishedInstanceIsNearlySolved()
    {
        REQUIRE_REFERENCE_DATA();
        const auto search = evolutionOf(setupOf(referenceData("vrplib/X-n101-k25.vrp"), {}, {{"population", "4"}}));
        const double best = evolve(*search, 241).back().best;
        QVERIFY(best >= 27591 && best < 27591 * 1.005);
    }
};

EVOSCOPE_SUITE("fleets", FleetsTest)

}

#include "fleets_test.moc"
