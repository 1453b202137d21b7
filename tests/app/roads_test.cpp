#include "app/families/roads/extract.h"
#include "app/families/roads/road_legs.h"
#include "app/io/http_client.h"
#include "app/io/json.h"
#include "tests/support.h"

#include <QProcess>
#include <fmt/format.h>
#include <random>

namespace evoscope {

class RoadsTest : public QObject {
    Q_OBJECT

    static constexpr double block = 0.111195; ///< A thousandth of a degree at the equator, in kilometres.

    /// Node 10 y + x + 11 lies at (x, y), in blocks.
    static Point corner(double x, double y) { return {x / 1000, y / 1000}; }

    static std::string tagsXml(const std::string& tags)
    {
        std::string xml;
        for (const std::string& tag : split(tags, ' '))
            xml += fmt::format(R"(<tag k="{}" v="{}"/>)", split(tag, '=')[0], replaced(split(tag, '=')[1], "~", " "));
        return xml;
    }

    struct Town {
        std::vector<std::pair<std::vector<int>, std::string>>
            ways; ///< Numbered from 1. They are residential unless their tags say.
        std::map<int, std::string> nodeTags;
        std::string relations;

        Path write() const
        {
            std::string xml = R"(<osm version="0.6">)";
            for (int node = 11; node < 100; ++node)
                xml += fmt::format(R"(<node id="{}" lon="0.00{}" lat="0.00{}">{}</node>)", node, (node - 11) % 10,
                                   (node - 11) / 10, nodeTags.contains(node) ? tagsXml(nodeTags.at(node)) : "");
            for (int way = 0; const auto& [nodes, tags] : ways) {
                xml += fmt::format(R"(<way id="{}">)", ++way);
                for (const int node : nodes)
                    xml += fmt::format(R"(<nd ref="{}"/>)", node);
                xml += tagsXml(tags) + (tags.starts_with("highway") ? "" : tagsXml("highway=residential")) + "</way>";
            }
            return scratchFile("town.osm", xml + relations + "</osm>");
        }

        Travel travel(const std::vector<Point>& places, TravelMode mode = TravelMode::Car,
                      bool minimisesTime = true) const
        {
            return travelAlong(findLegs(readExtract(write(), mode), places, mode, minimisesTime), places);
        }
    };

    /// A lane from the west, way 1, meets a direct street, 2, and a detour of two more blocks, 3. Both lead to lane 4.
    static Town fork(const std::string& directTags, bool isReversed = false)
    {
        return {{{{11, 12}, ""},
                 {isReversed ? std::vector{14, 13, 12} : std::vector{12, 13, 14}, directTags},
                 {{12, 22, 24, 14}, ""},
                 {{14, 15}, ""}}};
    }

    /// Whether the way there, and the way back, take the detour.
    static std::pair<bool, bool> detours(const Town& town, TravelMode mode = TravelMode::Car)
    {
        const Travel travel = town.travel({corner(0.5, 0), corner(3.5, 0)}, mode);
        return {travel.leg(0, 1).length > 3.1 * block, travel.leg(1, 0).length > 3.1 * block};
    }

    static Town restricted(const std::string& tags, const std::string& via, int to)
    {
        Town town = fork("");
        town.relations =
            fmt::format(R"(<relation id="1"><member type="way" ref="1" role="from"/><member {} role="via"/>)"
                        R"(<member type="way" ref="{}" role="to"/>{}</relation>)",
                        via, to, tagsXml("type=restriction " + tags));
        return town;
    }

    static double kilometresAlong(const std::vector<Point>& path)
    {
        double metres = 0;
        for (std::size_t point = 1; point < path.size(); ++point)
            metres += metresBetween(path[point - 1], path[point]);
        return metres / 1000;
    }

    /// The differences from OSRM's lengths and times, as sorted shares.
    static std::array<std::vector<double>, 2> differencesFromOsrm(const Travel& travel, const std::string& town)
    {
        std::array<std::vector<double>, 2> shares;
        for (const std::string& line : split(trimmed(readFile(referenceData("roads/" + town + "-osrm.csv"))), '\n')) {
            const std::vector<std::string> cells = split(line, ',');
            if (cells[0] == "from")
                continue;
            const Leg leg = travel.leg(std::stoi(cells[0].substr(1)) - 1, std::stoi(cells[1].substr(1)) - 1);
            shares[0].push_back(std::abs(1000 * leg.length / std::stod(cells[3]) - 1));
            shares[1].push_back(std::abs(60 * leg.minutes / std::stod(cells[2]) - 1));
        }
        std::ranges::for_each(shares, std::ranges::sort);
        return shares;
    }

    static std::shared_ptr<const Travel> referenceTravel(const std::string& town, const std::string& roads)
    {
        return setupOf(referenceData("roads/" + town + "-stops.csv"), {}, {{"roads", roads}})
            .problem.as<TourProblem>()
            .travel;
    }

    inline static const std::string threeStops = "name,lat,lon\nA,0,0.0005\nB,0,0.0035\nC,0.001,0.002\n";

private Q_SLOTS:
    void tagsOpenAndCloseRoads()
    {
        using enum TravelMode;
        const std::vector<std::tuple<const char*, TravelMode, bool, bool>> cases{
            {"", Car, false, false},
            {"oneway=yes", Car, false, true},
            {"oneway=-1", Car, true, false},
            {"junction=roundabout", Car, false, true},
            {"oneway=yes", Bike, false, true},
            {"oneway=yes oneway:bicycle=no", Bike, false, false},
            {"oneway=yes", Foot, false, false},
            {"access=no", Car, true, true},
            {"access=no motorcar=yes", Car, false, false},
            {"access=private", Car, true, true},
            {"motor_vehicle=no", Bike, false, false},
            {"highway=footway", Car, true, true},
            {"highway=footway", Foot, false, false},
            {"highway=motorway", Foot, true, true},
            {"highway=motorway", Car, false, true},
            {"highway=construction", Foot, true, true},
            {"construction=residential", Car, true, true},
            {"maxspeed=5", Car, true, true},
            {"maxspeed:backward=5", Car, false, true},
            {"maxheight=1.8", Car, true, true}};
        for (const auto& [tags, mode, there, back] : cases)
            QVERIFY2(detours(fork(tags), mode) == std::pair(there, back), tags);
        QVERIFY(detours(fork("oneway=yes", true)) == std::pair(true, false));
    }

    void barriersStopWhomTheyAreFor()
    {
        Town town = fork("");
        town.nodeTags[13] = "barrier=bollard";
        QVERIFY(detours(town) == std::pair(true, true));
        QVERIFY(detours(town, TravelMode::Bike) == std::pair(false, false));
        town.nodeTags[13] = "barrier=bollard motor_vehicle=yes";
        QVERIFY(detours(town) == std::pair(false, false));
    }

    void turnRestrictionsHoldInOneDirection()
    {
        const std::string node = R"(type="node" ref="12")";
        QVERIFY(detours(restricted("restriction=no_straight_on", node, 2)) == std::pair(true, false));
        QVERIFY(detours(restricted("restriction=only_left_turn", node, 3)) == std::pair(true, false));
        QVERIFY(detours(restricted("restriction=no_left_turn", node, 3)) == std::pair(false, false));
        QVERIFY(detours(restricted("restriction:hgv=no_straight_on", node, 2)) == std::pair(false, false));
        QVERIFY(detours(restricted("restriction=no_straight_on except=bicycle", node, 2), TravelMode::Bike) ==
                std::pair(false, false));

        const Town overAWay = restricted("restriction=no_straight_on", R"(type="way" ref="2")", 4);
        QVERIFY(detours(overAWay) == std::pair(true, false));
        const Travel travel = overAWay.travel({corner(0.5, 0), corner(2.5, 0), corner(3.5, 0)});
        VERIFY_NEAR(travel.leg(0, 1).length, 2 * block, 1e-3); // Neither half of the forbidden way is forbidden.
        VERIFY_NEAR(travel.leg(1, 2).length, block, 1e-3);
        VERIFY_NEAR(travel.leg(0, 2).length, 5 * block, 1e-3);
    }

    void aCarDoesFourFifthsOfTheLimit()
    {
        for (const auto& [tags, limit] :
             {std::pair("maxspeed=50", 50.0), {"maxspeed=30~mph", 48.3}, {"maxspeed=DE:urban", 50}}) {
            const Leg leg = fork(tags).travel({corner(1.5, 0), corner(2.5, 0)}).leg(0, 1);
            VERIFY_NEAR(60 * leg.length / leg.minutes, 0.8 * limit, 0.3);
        }
    }

    void aStopIsPutWhereItCanBeReachedAndLeft()
    {
        Town town = fork("");
        town.ways.push_back({{42, 44}, ""});               // An island,
        town.ways.push_back({{24, 34, 33}, "oneway=yes"}); // and a trap.
        const Travel travel = town.travel({corner(0.5, 0), corner(2, 2.9), corner(2, 2.9)});
        VERIFY_NEAR(travel.leg(1, 0).length, 2.5 * block, 1e-3);
        QCOMPARE(travel.leg(1, 2).minutes, 0.0);
    }

    void shortestWaysAreThoseOfFloydAndWarshall()
    {
        std::mt19937 random(4);
        for (int trial = 0; trial < 10; ++trial) {
            Town town{{{{11, 12, 13, 14, 15, 25, 35, 45, 55, 54, 53, 52, 51, 41, 31, 21, 11}, ""}}};
            std::vector<std::array<double, 56>> blocks(56);
            for (auto& row : blocks)
                row.fill(1e9);
            for (std::size_t step = 1; step < town.ways[0].first.size(); ++step)
                blocks[town.ways[0].first[step - 1]][town.ways[0].first[step]] =
                    blocks[town.ways[0].first[step]][town.ways[0].first[step - 1]] = 1;
            for (const int node : {12, 13, 14, 21, 22, 23, 24, 31, 32, 33, 34, 41, 42, 43, 44}) {
                for (const int next : {node + 1, node + 10}) {
                    const unsigned kind = random() % 4;
                    if (kind == 0 || blocks[node][next] == 1)
                        continue;
                    town.ways.push_back({{node, next}, std::array{"", "oneway=yes", "oneway=-1"}[kind - 1]});
                    blocks[node][next] = kind == 3 ? 1e9 : 1;
                    blocks[next][node] = kind == 2 ? 1e9 : 1;
                }
            }
            for (int leg = 0; leg < 56 * 56 * 56; ++leg) {
                const int via = leg / 56 / 56;
                blocks[leg / 56 % 56][leg % 56] =
                    std::min(blocks[leg / 56 % 56][leg % 56], blocks[leg / 56 % 56][via] + blocks[via][leg % 56]);
            }
            const std::vector nodes{12, 14, 35, 53, 31};
            const Travel travel = town.travel({corner(1, 0), corner(3, 0), corner(4, 2), corner(2, 4), corner(0, 2)},
                                              TravelMode::Car, false);
            for (int leg = 1; leg < 25; leg += leg % 6 == 5 ? 2 : 1) {
                VERIFY_NEAR(travel.leg(leg / 5, leg % 5).length, blocks[nodes[leg / 5]][nodes[leg % 5]] * block, 2e-3);
                VERIFY_NEAR(kilometresAlong(travel.path(leg / 5, leg % 5)), travel.leg(leg / 5, leg % 5).length, 2e-3);
            }
        }
    }

    void realRoadsAgreeWithOsrm()
    {
        REQUIRE_REFERENCE_DATA();
        for (const std::string town : {"andorra", "helsinki"}) {
            const auto travel = referenceTravel(town, referenceData("roads/" + town + ".osm.pbf"));
            const auto [lengths, times] = differencesFromOsrm(*travel, town);
            qInfo("%s: lengths differ by %.2f%% at the median and %.2f%% at the 95th percentile, and times by %.2f%%",
                  town.c_str(), 100 * lengths[780], 100 * lengths[1482], 100 * times[780]);
            QVERIFY(lengths[780] < 0.02 && lengths[1482] < 0.15 && times[780] < 0.15);
            for (int to = 1; to < 40; ++to)
                VERIFY_NEAR(kilometresAlong(travel->path(0, to)), travel->leg(0, to).length, 0.1);
        }
    }

    void aRunNeedsItsExtractOnlyOnce()
    {
        const Path extract = fork("oneway=yes").write();
        const Path stops = scratchFile("three.csv", threeStops + "Far,0.009,0\n");
        const Outcome first =
            runProgram({"run", stops, "--set", "roads=town.osm", "-o", "roads.evo", "--generations", "2", "--json"});
        QVERIFY2(first.errors.contains("three.csv:5: 'Far' lies outside the extract"), qPrintable(first.errors));
        VERIFY_NEAR(first.number("best"), first.number("minutes"), 1e-5);
        QCOMPARE(runProgram({"run", stops, "--set", "roads=town.osm", "--json"}).number("best"),
                 first.number("best")); // From the cache.
        fork("highway=primary").write();
        QVERIFY(runProgram({"run", stops, "--set", "roads=town.osm", "--json"}).number("best") < first.number("best"));

        remove(extract);
        const Outcome resumed =
            runProgram({"resume", "roads.evo", "--generations", "3", "--best", "roads.geojson", "--json"});
        QCOMPARE(resumed.number("kilometres"), first.number("kilometres"));
        QVERIFY(Json::parse(readFile(scratchPath("roads.geojson")))["features"][0]["geometry"]["coordinates"].size() >
                8);
    }

    void badMapsAreRefused()
    {
        const Path stops = scratchFile("three.csv", threeStops);
        VERIFY_REFUSED(setupOf(stops, {}, {{"roads", "nowhere.osm.pbf"}}), "no such file");
        VERIFY_REFUSED(setupOf(stops, {}, {{"roads", scratchFile("page.osm.pbf", "<html>Not found</html>")}}),
                       "not a whole extract");
        VERIFY_REFUSED(setupOf(stops, {}, {{"roads", "example"}}), "another region");
        VERIFY_REFUSED(setupOf(scratchFile("plane.csv", "x,y\n1,2\n3,4"), {}, {{"roads", "example"}}),
                       "need latitudes");
    }

    void aSilentServerIsAskedThreeTimes()
    {
        REQUIRE_PYTHON();
        QProcess server;
        server.start(pythonPath(), {EVOSCOPE_SOURCE_DIR "/tests/app/flaky_server.py"});
        QVERIFY(server.waitForReadyRead());
        const std::string address = "http://127.0.0.1:" + server.readAll().trimmed().toStdString();

        scratchFile("three.csv", threeStops);
        const Path settings = scratchFile("server.toml", "input = 'three.csv'\nroads = '" + address + "'\n");
        VERIFY_REFUSED(setupOf(settings), "add --trust"); // Had it asked, the next answer would not come.
        HttpClient client(0.2);
        QCOMPARE(client.get(address, "/").body, "ready");
        VERIFY_REFUSED(client.get(address, "/"), "three times (Timeout");
        server.kill();
        server.waitForFinished();
    }

    void aRealOsrmServerIsAskedInPieces()
    {
        REQUIRE_REFERENCE_DATA();
        REQUIRE_PYTHON();
        const QString osrm = qEnvironmentVariable("EVOSCOPE_OSRM");
        if (osrm.isEmpty())
            QSKIP("EVOSCOPE_OSRM does not name a folder with OSRM's bin and share.");
        scratchFile("h.osm.pbf", readFile(referenceData("roads/helsinki.osm.pbf")));
        QCOMPARE(
            runCommand(osrm + "/bin/osrm-extract", {"-p", osrm.toStdString() + "/share/profiles/car.lua", "h.osm.pbf"})
                .status,
            0);
        QCOMPARE(runCommand(osrm + "/bin/osrm-contract", {"h.osrm"}).status, 0);
        const QString port =
            runCommand(pythonPath(),
                       {"-c", "import socket; s = socket.create_server(('127.0.0.1', 0)); print(s.getsockname()[1])"})
                .output.trimmed();
        QProcess server;
        server.setStandardOutputFile(scratchFile("osrm.log", "").c_str());
        server.start(osrm + "/bin/osrm-routed", {"-i", "127.0.0.1", "-p", port, "--max-table-size", "15",
                                                 "--max-viaroute-size", "20", scratchPath("h.osrm").c_str()});
        QTRY_VERIFY_WITH_TIMEOUT(readFile(scratchPath("osrm.log")).find("waiting for requests") != std::string::npos,
                                 30'000);

        const std::string address = "http://127.0.0.1:" + port.toStdString();
        const auto travel = referenceTravel("helsinki", address);
        const auto [lengths, times] = differencesFromOsrm(*travel, "helsinki");
        QVERIFY(lengths[1482] < 0.01 && times[1482] < 0.01);
        int drawnAlike = 0;
        for (int leg = 0; leg < 40 * 40; ++leg)
            drawnAlike += int(std::abs(kilometresAlong(travel->path(leg / 40, leg % 40)) -
                                       travel->leg(leg / 40, leg % 40).length) < 0.1);
        QVERIFY2(drawnAlike > 1400, std::to_string(drawnAlike).c_str());

        const Outcome first = runProgram({"run", referenceData("roads/helsinki-stops.csv"), "--set", "roads=" + address,
                                          "-o", "osrm.evo", "--json"});
        QCOMPARE(runProgram({"export", "osrm.evo", "-o", "osrm.toml"}).status, 0);
        QCOMPARE(runProgram({"run", "osrm.toml"}).status, 2);
        QCOMPARE(runProgram({"run", "osrm.toml", "--trust", "--json"}).number("best"), first.number("best"));
        server.kill();
        server.waitForFinished();
        QCOMPARE(runProgram({"resume", "osrm.evo", "--seconds", "0.1"}).status, 0);
    }
};

EVOSCOPE_SUITE("roads", RoadsTest)

}

#include "roads_test.moc"
