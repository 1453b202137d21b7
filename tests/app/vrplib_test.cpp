#include "app/families/fleets/solution_file.h"
#include "gpu/fleets/audit.h"
#include "gpu/fleets/family.h"
#include "tests/support.h"

namespace evoscope {

class VrplibTest : public QObject {
    Q_OBJECT

    /// The corners of a box of 4 by 3, and the depot at the first.
    inline static const std::string box = "NAME : box\nTYPE : CVRP\nDIMENSION : 4\nEDGE_WEIGHT_TYPE : EUC_2D\n"
                                          "CAPACITY : 10\nNODE_COORD_SECTION\n1 0 0\n2 4 0\n3 4 3\n4 0 3\n"
                                          "DEMAND_SECTION\n1 0\n2 5\n3 5\n4 6\nDEPOT_SECTION\n1\n-1\n";

    inline static const std::string solomon =
        "T1\n\nVEHICLE\nNUMBER     CAPACITY\n  2         10\n\nCUSTOMER\n"
        "CUST NO.  XCOORD.   YCOORD.    DEMAND   READY TIME  DUE DATE   SERVICE   TIME\n\n"
        "  0  0  0  0  0  100  0\n  1  1  1  5  20  30  2\n  2  1  3  4  0  10  3\n";

    static std::string replaced(std::string text, const std::string& from, const std::string& to)
    {
        return text.replace(text.find(from), from.size(), to);
    }

    static FleetProblem read(const std::string& text, const Settings& settings = {})
    {
        return setupOf(scratchFile("x.vrp", text), {}, settings).problem.as<FleetProblem>();
    }

    static Outcome score(const std::string& problem, const std::string& plan)
    {
        return runProgram({"score", scratchFile("x.vrp", problem), scratchFile("x.sol", plan), "--json"});
    }

private Q_SLOTS:
    void publishedPlansScoreTheirPublishedCosts()
    {
        REQUIRE_REFERENCE_DATA();
        const std::map<std::string, double> units{{"PR11A", 1000}, {"prizes-C1_10_1", 10}, {"X115-HVRP", 0.01}};
        int scored = 0;
        for (const auto& entry : std::filesystem::directory_iterator(referenceData("vrplib"))) {
            Path path = entry.path();
            if (path.extension() != ".sol")
                continue;
            const QString text = QString::fromStdString(readFile(path));
            const double published = text.section("Cost", 1).remove(':').section('\n', 0, 0).toDouble();
            const Outcome outcome = runProgram({"score", path.replace_extension(".vrp"), entry.path(), "--json"});
            QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
            const auto unit = units.find(path.stem());
            VERIFY_NEAR(outcome.number("score") * (unit == units.end() ? 1 : unit->second), published,
                        unit == units.end() ? 0 : 2e-6 * published);
            ++scored;
        }
        QCOMPARE(scored, 21);
    }

    void pyvrpAcceptsOurPlansAtOurCosts()
    {
        REQUIRE_REFERENCE_DATA();
        REQUIRE_PYTHON();
        for (const auto& [name, rounding] : {std::pair("X-n200-k36", "nearest"),
                                             {"RC2_10_1", "tenths"},
                                             {"prizes-C1_10_1", "tenths"},
                                             {"PR11A", "none"},
                                             {"X115-HVRP", "none"}}) {
            const Path instance = referenceData(std::string("vrplib/") + name + ".vrp");
            const Outcome ours = runProgram({"run", instance, "--generations", name[1] == '1' ? "241" : "17", "--set",
                                             "population=2", "--best", "judged.sol", "--json"});
            const Outcome theirs = runPython("app/judge_plan.py", {instance, scratchPath("judged.sol"), rounding});
            QVERIFY2(theirs.number("feasible") == 1, qPrintable(name + theirs.errors + ours.errors));
            VERIFY_NEAR(ours.number("best"), theirs.number("cost"),
                        rounding[1] == 'o' ? 1e-5 * ours.number("best") : 1e-6);
        }
    }

    void eachRoundingGivesItsLegs()
    {
        const std::string text = replaced(box, "2 4 0", "2 4 4");
        QCOMPARE(read(text).distance(0, 1), 6.0);
        QCOMPARE(read(text, {{"rounding", "tenths"}}).distance(0, 1), 5.6);
        QCOMPARE(read(text, {{"rounding", "none"}}).distance(0, 1), std::sqrt(32.0));
        QCOMPARE(read(text + "TIME_WINDOW_SECTION\n1 0 99\n2 0 9\n3 0 9\n4 0 9").distance(0, 1), 5.6);
        QCOMPARE(read(replaced(text, "EUC_2D", "FLOOR_2D")).distance(0, 1), 5.0);
        QCOMPARE(read(replaced(text, "CVRP", "OVRP")).distance(0, 1), std::sqrt(32.0));
    }

    void everySectionReachesTheProblem()
    {
        const FleetProblem fleet = read(
            "TYPE: HFVRPTW\nDIMENSION: 3\nVEHICLES: 2\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\n"
            "EDGE_WEIGHT_SECTION\n0 1 2\n3 0 inf\n5 6 0\nEDGE_DURATION_SECTION\n0 7 8\n9 0 10\n11 12 0\n"
            "DEPOT_SECTION\n1\n3\nDEMAND_SECTION\n1 0 0\n3 0 0\n2 1.5 2\nCAPACITY_SECTION\n1 3 4\n2 5 6\n"
            "SERVICE_TIME_SECTION\n1 0\n2 4\n3 0\nTIME_WINDOW_SECTION\n1 0 90\n2 10 20\n3 5 80\nPRIZE_SECTION\n1 0\n2 "
            "7\n3 0\n"
            "VEHICLES_DEPOT_SECTION\n1 1\n2 3\nVEHICLES_END_DEPOT_SECTION\n1 3\n2 0\nVEHICLES_SHIFT_SECTION\n1 2 85\n2 "
            "0 70\n"
            "VEHICLES_MAX_DURATION: 60\nVEHICLES_MAX_DISTANCE_SECTION\n1 50\n2 inf\nVEHICLES_FIXED_COST_SECTION\n1 "
            "8\n2 9\n"
            "VEHICLES_UNIT_DISTANCE_COST: 2.5\nEOF\n");
        QCOMPARE(fleet.distance(1, 0), 3.0);
        QVERIFY(std::isinf(fleet.distance(1, 2)));
        QCOMPARE(fleet.travelTime(2, 1), 12.0);
        const Site& stop = fleet.sites[1];
        QVERIFY(stop.demand == (Load{1.5, 2}) && stop.service == 4 && stop.window == (TimeWindow{10, 20}) &&
                stop.prize == 7);
        QVERIFY(fleet.typeOf(0) == (VehicleType{{3, 4, INFINITY}, 0, 2, {2, 80}, 60, 50, 8, 2.5}));
        QVERIFY(fleet.typeOf(1) == (VehicleType{{5, 6, INFINITY}, 2, {}, {5, 70}, 60, INFINITY, 9, 2.5}));
    }

    void solomonsFilesAreKnownByTheirHeadings()
    {
        const FleetProblem fleet = setupOf(scratchFile("t1.txt", solomon)).problem.as<FleetProblem>();
        QCOMPARE(fleet.vehicles.size(), 2U);
        QVERIFY(fleet.typeOf(0).shift == (TimeWindow{0, 100}));
        QCOMPARE(auditPlan(fleet, {{0, {2, 1}}}).cost, 3.1 + 2 + 1.4);
        QVERIFY(!auditPlan(fleet, {{0, {1, 2}}}).isFeasible());
        VERIFY_REFUSED(setupOf(scratchFile("t1.txt", replaced(solomon, "30  2", "30"))), "t1.txt:11");
        VERIFY_REFUSED(setupOf(scratchFile("t1.txt", replaced(solomon, "20  30", "30  20"))), "before READY TIME");
    }

    void faultsAreRefusedByName()
    {
        VERIFY_REFUSED(read(box + "BACKHAUL_SECTION\n2\n-1"), "x.vrp:19: ");
        VERIFY_REFUSED(read(box + "PICKUP_AND_DELIVERY_SECTION\n1 0 0 0 0 0 0"), "PICKUP_AND_DELIVERY_SECTION");
        VERIFY_REFUSED(read(replaced(box, "CVRP", "VRPSPD")), "VRPSPD");
        VERIFY_REFUSED(read(replaced(box, "4 6\n", "")), "DEMAND_SECTION has 3 lines");
        VERIFY_REFUSED(read(replaced(box, "4 6\n", "3 6\n")), "3 appears twice");
        VERIFY_REFUSED(read(replaced(box, "4 6\n", "4 -6\n")), "x.vrp:15: ");
        VERIFY_REFUSED(read(replaced(box, "4 6\n", "4 6 1\n")), "takes one value");
        VERIFY_REFUSED(read(replaced(box, "CAPACITY : 10\n", "")), "no CAPACITY");
        VERIFY_REFUSED(read(replaced(box, "1 0\n", "1 2\n")), "is a depot");
        VERIFY_REFUSED(read(replaced(box, "DIMENSION : 4", "DIMENSION : 40000")), "DIMENSION");
        VERIFY_REFUSED(read(box + "VEHICLES: 1\nVEHICLES_DEPOT_SECTION\n1 2"), "node 2 is not in DEPOT_SECTION");
        VERIFY_REFUSED(read(box + "TIME_WINDOW_SECTION\n1 0 9\n2 5 4\n3 0 9\n4 0 9"), "before it opens");
        VERIFY_REFUSED(setupOf("fleet:30001"), "30000");
    }

    void scoreNamesEachBrokenConstraint()
    {
        const Outcome sound = score(box, "Route #1: 1 2\nRoute #2: 3\nCost 1\n");
        QCOMPARE(sound.status, 0);
        QCOMPARE(sound.number("score"), 12 + 6);

        const Outcome broken = score(box + "TIME_WINDOW_SECTION\n1 0 11\n2 0 99\n3 0 6\n4 0 99", "Route #1: 3 2 3\n");
        QCOMPARE(broken.status, 1);
        for (const char* fault :
             {"Route 1 carries 17, and its capacity is 10", "reaches stop 3 at 7, and its window closes at 6",
              "ends at 14, and its shift ends at 11", "Stop 4 is visited more than once", "Stop 2 is not served"})
            QVERIFY2(broken.output.contains(fault), fault);
        QVERIFY(score(box, "Route #1: 0 1 2 3 0").errors.contains("x.sol:1: 0 is a depot"));
        QVERIFY(score(box, "Route #1: 1 2\nRoute #2: 4").errors.contains("x.sol:2: "));
    }

    void aRunSaysWhichStopsAreLeftAndWhy()
    {
        const Outcome outcome =
            runProgram({"run", scratchFile("x.vrp", box + "VEHICLES: 1"), "--best", "left.sol", "--json"});
        const Json json = Json::parse(outcome.output.toStdString());
        QCOMPARE(outcome.number("best"), 12);
        QVERIFY(json["feasible"] == false && json["routes"] == 1);
        QCOMPARE(json["unserved"].dump(), R"([{"stop":"4","required":true,"reason":"too few vehicles"}])");
        QVERIFY(outcome.errors.contains("Stop 4 is not served (too few vehicles)"));
    }

    void vehiclesThatDifferKeepTheirNumbers()
    {
        const FleetProblem fleet =
            read(replaced(box, "CAPACITY : 10", "VEHICLES: 3\nCAPACITY_SECTION\n1 6\n2 1\n3 10"));
        const FleetPlan plan{{0, {3}}, {2, {1, 2}}};
        QCOMPARE(writeSolution(fleet, plan), "Route #1: 3\nRoute #2:\nRoute #3: 1 2\nCost 18\n");
        QVERIFY(readSolution("x.sol", writeSolution(fleet, plan), fleet) == plan);
    }

    void aPlanOrARunIsAWarmStart()
    {
        const Outcome first =
            runProgram({"run", "fleet:80", "--generations", "17", "-o", "warm.evo", "--best", "warm.sol", "--json"});
        for (const char* setting : {"warm_start=warm.evo", "warm_start=warm.sol"})
            QCOMPARE(runProgram({"run", "fleet:80", "--generations", "1", "--set", setting, "--json"}).number("best"),
                     first.number("best"));
    }
};

EVOSCOPE_SUITE("vrplib", VrplibTest)

}

#include "vrplib_test.moc"
