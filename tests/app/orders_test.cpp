#include "app/io/json.h"
#include "app/io/table.h"
#include "gpu/fleets/family.h"
#include "tests/support.h"

#include <fmt/format.h>
#include <numeric>
#include <random>

namespace evoscope {

/// From a dispatcher's table to the files for the drivers.
class OrdersTest : public QObject {
    Q_OBJECT

    /// On a line, where a kilometre takes a minute at a speed of 60.
    inline static const std::string orders = "Customer,X (km),Y (km),Weight (kg),Service time,Time window,Phone,Note\n"
                                             "Depot Tempelhof,0,0,,,,,\n"
                                             "Mill,10,0,30,5,9:00-9.30,030123,=1+1\n"
                                             "Farm,20,0,40 kg,0:10,after 10 am,4930123,<b>dog</b>\n"
                                             "Inn,-15,0,50,,,+49 30,\n";

    static Setup setupWith(const std::string& text, Settings settings = {})
    {
        settings.insert({{"vehicles", "2"}, {"speed", "60"}});
        return setupOf(scratchFile("orders.csv", text), {}, settings);
    }

    static FleetProblem fleetWith(const std::string& text, const Settings& settings = {})
    {
        return setupWith(text, settings).problem.as<FleetProblem>();
    }

    static Outcome plan(const std::string& text, std::vector<std::string> more)
    {
        more.insert(more.begin(), {"run", scratchFile("orders.csv", text), "--generations", "20", "--json"});
        return runProgram(more);
    }

    static Json readWithPython(const std::string& name)
    {
        return Json::parse(runPython("app/workbooks.py", {"read", scratchPath(name)}).output.toStdString());
    }

private Q_SLOTS:
    void columnsAreFoundAndNamed()
    {
        const Setup setup = setupWith(orders, {{"capacity", "70"}, {"shift", "8-17"}, {"start", "depot"}});
        const FleetProblem& fleet = setup.problem.as<FleetProblem>();
        QVERIFY(fleet.sites[1].window == (TimeWindow{540, 570}) &&
                fleet.sites[2].window == (TimeWindow{600, INFINITY}));
        QVERIFY(fleet.sites[2].demand[0] == 40 && fleet.sites[2].service == 10 && fleet.sites[0].isDepot);
        QVERIFY(fleet.typeOf(1) == (VehicleType{{70, INFINITY, INFINITY}, 0, 0, {480, 1020}}));
        const QString notes = joined(setup.warnings).c_str();
        QVERIFY(notes.contains("'Time window' as the time window") &&
                notes.contains("taken to mean 'Depot Tempelhof'"));

        const FleetProblem named =
            fleetWith("n,x,y,a,b,c,d (s),e,f\nD,0,0,,,,,,\nS,1,1,2,3,7,90,8,9", {{"demand", "b,a"},
                                                                                 {"capacity", "5,6"},
                                                                                 {"prize", "c"},
                                                                                 {"service", "d (s)"},
                                                                                 {"earliest", "e"},
                                                                                 {"latest", "f"}});
        const Site& site = named.sites[1];
        QVERIFY(site.demand == (Load{3, 2}) && site.prize == 7 && site.service == 1.5 &&
                site.window == (TimeWindow{480, 540}));
        QVERIFY(joined(setupWith("x,y,Termin\n0,0,\n1,1,8-12").warnings).find("'Termin' holds times") !=
                std::string::npos);
        QVERIFY(joined(setupOf(scratchFile("tour.csv", orders)).warnings).find("set vehicles=1") != std::string::npos);
    }

    void doubtsAreRefused()
    {
        VERIFY_REFUSED(setupWith(orders, {{"capacity", "70,5"}}), "a number for each demand");
        VERIFY_REFUSED(setupWith(orders, {{"shift", "9-5"}}), "08:00-17:00");
        VERIFY_REFUSED(setupWith(orders, {{"speed", ""}}), "Set speed");
        VERIFY_REFUSED(setupWith(orders, {{"start", "m"}}), "did you mean 'Depot Tempelhof' or 'Mill'");
        VERIFY_REFUSED(setupWith("x,y\n0,0\n1,1", {{"capacity", "5"}}), "demand=COLUMN");
        VERIFY_REFUSED(setupWith("x,y,from\n0,0,\n1,1,2026-01-01 9:00\n2,2,2026-01-02 9:00"), "another day");
    }

    void whatMayBeMisreadIsRefused()
    {
        VERIFY_REFUSED(setupWith("x,y,window\n0,0,\n1,1,1-3"), "night or the afternoon");
        QVERIFY(fleetWith("x,y,window\n0,0,\n1,1,01:00-03:00").sites[1].window == (TimeWindow{60, 180}));
        VERIFY_REFUSED(setupWith("x,y,Service (min)\n0,0,\n1,1,2:30"), "hours or minutes");
        VERIFY_REFUSED(setupWith("x,y,Service\n0,0,\n1,1,Express"), "service=none");
        VERIFY_REFUSED(setupWith("name,x,y,weight\nHome Depot,0,0,5\nB,1,1,5"), "no row is clearly the depot");
        QCOMPARE(fleetWith("name,x,y,weight\nHome Depot,0,0,5\nLager,1,1,").types[0].start, 1);
    }

    void aDriverKeepsHalfAnHourInHandIfTheDayAllows()
    {
        for (const auto& [hours, arrives] : {std::pair("8", "09:30"), {"2.5", "10:00"}}) {
            scratchFile("van.csv", std::string("Name,Max hours\nVan,") + hours);
            plan("name,x,y,window\nD,0,0,\nA,10,0,8-10\nB,20,0,12-13",
                 {"--set", "vehicles=van.csv", "--set", "speed=60", "--best", "hand.csv"});
            QVERIFY2(readFile(scratchPath("hand.csv")).find(std::string(",A,") + arrives) != std::string::npos, hours);
        }
    }

    void allBadRowsAreReportedAndCanBeLeftOut()
    {
        const std::string text =
            orders + "Lost,,0,1,,,,\nHeavy,1,0,lots,,,,\nKiosk,2,0,1,,,,\nLate,3,0,1,,9.5,,\nBlank,4,0,,,,,\n";
        for (const char* part : {"orders.csv:6: x is blank", "orders.csv:7: 'Weight (kg)' must be",
                                 "orders.csv:9: ", "orders.csv:10: ", "bad_rows=skip"})
            VERIFY_REFUSED(setupWith(text), part);
        const Setup setup = setupWith(text, {{"bad_rows", "skip"}});
        const FleetProblem& fleet = setup.problem.as<FleetProblem>();
        QCOMPARE(fleet.size(), 5);
        QVERIFY(plan(text, {"--set", "bad_rows=skip"}).output.contains("left_out\":[\"Line 6: x is blank"));
        QCOMPARE(fleet.records.back()[fleet.rowColumn.value_or(0)], "7");
        QVERIFY(joined(setup.warnings).find("4 rows are left out") != std::string::npos);
    }

    void aNumberNamesTheSameRowWhenOthersAreLeftOut()
    {
        const std::string text = "Name,x,y,Weight\nLost,,0,1\nMill,1,0,2\nYard,0,0,\nFarm,2,0,3\n";
        const FleetProblem fleet = fleetWith(text, {{"bad_rows", "skip"}, {"start", "#3"}, {"pins", "#4: 2"}});
        QCOMPARE(fleet.nameOf(fleet.typeOf(0).start), "Yard");
        QCOMPARE(fleet.sites[2].vehicle, 1);
        const Setup tour = setupOf(scratchFile("tour.csv", text), {}, {{"bad_rows", "skip"}, {"start", "#2"}});
        QCOMPARE(tour.problem.as<TourProblem>().start, 0);
        VERIFY_REFUSED(setupOf(scratchPath("tour.csv"), {}, {{"bad_rows", "skip"}, {"start", "#1"}}), "is left out");
    }

    void doubtfulVehiclesAreRefused()
    {
        const auto with = [](const std::string& table, const std::string& text = orders, Settings more = {}) {
            more["vehicles"] = scratchFile("doubtful.csv", table);
            return fleetWith(text, more);
        };
        for (const std::string heading : {"Cost per h", "Cost per mi", "Cost per stop", "Running cost ($/mile)",
                                          "Cost per 100 km", "Range (miles)", "Max distance (m)"})
            VERIFY_REFUSED(with("Name," + heading + "\nVan,2\n"), "must be about kilometres");
        QCOMPARE(with("Name,Running cost ($/km),Range (km)\nVan,2,90\n").typeOf(0).distanceCost, 2);

        VERIFY_REFUSED(with("Name,Start,End\nVan,1,2\n"), "may hold depots or hours");
        QCOMPARE(with("Name,Start depot,End depot\nVan,1,2\n").typeOf(0).end, 1);
        QVERIFY(with("Name,Shift start,Shift end\nVan,8,17\n").typeOf(0).shift == (TimeWindow{480, 1020}));
        QVERIFY(with("Name,Start,End\nVan,8:00,17:00\n").typeOf(0).shift == (TimeWindow{480, 1020}));
        for (const char* shift : {"1-5", "1:00-5:00", "by 5"})
            VERIFY_REFUSED(setupWith(orders, {{"shift", shift}}), "shift must be like");
        QVERIFY(fleetWith(orders, {{"shift", "22-6"}}).typeOf(0).shift == (TimeWindow{1320, 1800}));

        const FleetProblem crates =
            with("Name,Crates,Boxes\nVan,7,9\n", "Name,x,y,Boxes,Crates\nDepot,0,0,,\nA,1,0,1,2\n",
                 {{"demand", "Boxes,Crates"}});
        QVERIFY(crates.typeOf(0).capacity == (Load{9, 7, INFINITY}));
        QCOMPARE(with("Name;Capacity\nVan;1.200\n", orders, {{"decimal", "comma"}}).typeOf(0).capacity[0], 1200);
    }

    void aTableOfVehiclesIsKeptWithTheRun()
    {
        const Path vans = scratchFile(
            "vans.csv", "Type;Count;Max weight (kg);Start;End;Shift start;Shift end;Fixed cost;Cost per km;Max hours\n"
                        "Van;2;80;Depot;Inn;7:30;16:00;20;0,5;6\nBike;1;10;Depot;none;;;;;\n");
        const FleetProblem fleet = fleetWith(orders, {{"vehicles", vans}});
        QVERIFY(fleet.typeOf(1) == (VehicleType{{80, INFINITY, INFINITY}, 0, 3, {450, 960}, 360, INFINITY, 20, 0.5}));
        QVERIFY(fleet.nameOfVehicle(2) == "Bike" && !fleet.typeOf(2).end);

        QCOMPARE(plan(orders, {"--set", "vehicles=vans.csv", "--set", "speed=60", "-o", "vans.evo"}).number("best"),
                 20 + 0.5 * 55);
        remove(vans);
        QCOMPARE(runProgram({"resume", "vans.evo", "--generations", "21", "--json"}).number("best"), 20 + 0.5 * 55);
        VERIFY_REFUSED(setupWith(orders, {{"vehicles", scratchFile("t.csv", "Name,Payload (t)\nA,1")}}),
                       "different units");
        for (const auto& [row, cause] :
             {std::pair("Total,2,80", "totals"), {"As of March", "only one cell"}, {"Bike,1,", "is blank"}})
            VERIFY_REFUSED(
                setupWith(orders,
                          {{"vehicles", scratchFile("t.csv", std::string("Name,Count,Capacity\nVan,2,80\n") + row)}}),
                cause);
    }

    void anOwnMatrixIsMatchedByName()
    {
        scratchFile("minutes.csv", ",C,A,B\nC,0,1,50\nA,50,0,2\nB,4,50,0\n");
        const Outcome outcome = plan("name,lat,lon\nA,1,1\nB,1,2\nC,2,2",
                                     {"--set", "matrix=minutes.csv", "--set", "cost=time", "--best", "m.geojson"});
        QCOMPARE(outcome.number("best"), 7);
        QCOMPARE(outcome.number("minutes"), 7);
        QCOMPARE(Json::parse(readFile(scratchPath("m.geojson")))["features"][0]["geometry"]["coordinates"].dump(),
                 "[[1.0,1.0],[2.0,1.0],[2.0,2.0],[1.0,1.0]]");
        QVERIFY(plan("name,x,y\nA,1,1\nD,1,2", {"--set", "matrix=minutes.csv"}).errors.contains("no stop called 'D'"));
    }

    void pinsAndAddedStopsChangeThePlan()
    {
        const std::vector<std::string> fleet{"--set", "vehicles=2", "--set", "speed=60"};
        QCOMPARE(plan(orders, fleet).number("best"), 70);
        QCOMPARE(plan(orders, {fleet[0], fleet[1], fleet[2], fleet[3], "--set", "pins=Mill: 2; Farm: Vehicle 1"})
                     .number("best"),
                 90);
        QCOMPARE(plan(orders, {fleet[0], fleet[1], fleet[2], fleet[3], "--set", R"(added=[["Hut", "25", "0", "1"]])"})
                     .number("best"),
                 80);
    }

    void theWorkbookAndTheCsvHoldTheSameCalls()
    {
        const Outcome outcome = plan(orders, {"--set", "vehicles=1", "--set", "capacity=75", "--set", "speed=60",
                                              "--best", "day.xlsx", "--best", "day.csv"});
        QCOMPARE(outcome.number("kilometres"), 40);
        const std::vector<std::string> lines = split(trimmed(readFile(scratchPath("day.csv"))), '\n');
        QCOMPARE(lines.size(), 6U);
        QCOMPARE(lines[2], "Vehicle 1,1,2,Mill,09:00,09:00,09:05,10,10,40,,Mill,10,0,30,5,9:00-9.30,030123,'=1+1");
        QVERIFY(lines[4].starts_with("Vehicle 1,3,1,Depot Tempelhof,10:30,,,40,40,0,end"));
        QVERIFY(lines[5].find("Inn,,,,,,,unserved: too few vehicles") != std::string::npos);

        REQUIRE_PYTHON();
        const Json book = readWithPython("day.xlsx");
        QCOMPARE(book["Summary"][1].dump(), R"(["Vehicle 1",2,40,70,40,"8:50:00","10:30:00"])");
        QCOMPARE(
            book["Vehicle 1"][2].dump(),
            R"(["Vehicle 1",1,2,"Mill","9:00:00","9:00:00","9:05:00",10,10,40,null,"Mill",10,0,"30","5","9:00-9.30","030123","=1+1"])");
        QCOMPARE(book["Unserved"][1][3].dump(), R"("Inn")");
    }

    void eachDriverGetsPagesWithAMapAndLinks()
    {
        REQUIRE_PYTHON();
        const Outcome outcome =
            runProgram({"run", "deliveries", "--generations", "17", "-o", "day.evo", "--best", "day.pdf", "--json"});
        QCOMPARE(runProgram({"export", "day.evo", "-o", "letter.pdf", "--paper", "letter"}).status, 0);
        QCOMPARE(readWithPython("letter.pdf")[0]["width"].get<int>(), 612);
        std::string text;
        double maps = 0;
        double links = 0;
        for (const Json& page : readWithPython("day.pdf")) {
            QCOMPARE(page["width"].get<int>(), 595);
            text += page["text"].get<std::string>() + " ";
            maps += page["images"].get<double>();
            for (const Json& link : page["links"])
                links += int(link.get<std::string>().find("destination=45.0") != std::string::npos);
        }
        QCOMPARE(maps, outcome.number("routes"));
        QCOMPARE(links, 90 + maps);
        const Problem day = setupOf("deliveries").problem;
        for (const Site& site : day.as<FleetProblem>().sites)
            QVERIFY2(replaced(text, " ", "").find(replaced(site.name, " ", "")) != std::string::npos,
                     site.name.c_str());
    }

    void eachGroupIsFinishedBeforeTheNext()
    {
        std::mt19937 random(9);
        for (const auto& [path, start] : {std::pair("closed", ""), {"closed", "#1"}, {"open", ""}, {"open", "#1"}}) {
            std::string text = "X (mm),Y (mm),Tool\n";
            for (int hole = 0; hole < 8; ++hole)
                text += fmt::format("{},{},T{}\n", random() % 50, random() % 50, hole % 3);
            const Path board = scratchFile("board.csv", text);
            const TourProblem plain = setupOf(board, {}, {{"path", path}}).problem.as<TourProblem>();
            const auto changes = [](const std::vector<int>& route) {
                return std::inner_product(route.begin() + 1, route.end(), route.begin(), 0, std::plus(),
                                          [](int to, int from) { return int(to % 3 != from % 3); });
            };
            std::vector route{0, 1, 2, 3, 4, 5, 6, 7};
            double shortest = INFINITY;
            for (bool hasMore = true; hasMore && (*start == 0 || route[0] == 0);
                 hasMore = std::ranges::next_permutation(route).found)
                shortest = changes(route) == 2 ? std::min(shortest, plain.length(route)) : shortest;

            const auto search = evolutionOf(setupOf(board, {}, {{"group", "Tool"}, {"path", path}, {"start", start}}));
            const double best = evolve(*search, 20).back().best;
            VERIFY_NEAR(best, shortest, 1e-5);
            QCOMPARE(changes(search->snapshot().as<TourSnapshot>().route), 2);
            QCOMPARE(plain.unit, "mm");
        }
    }
};

EVOSCOPE_SUITE("orders", OrdersTest)

}

#include "orders_test.moc"
