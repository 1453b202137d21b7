#include "app/io/table_files.h"
#include "app/io/times_of_day.h"
#include "gpu/fleets/family.h"
#include "tests/support.h"

namespace evoscope {

/// Tables that are not plain text, and the times in any table.
class SheetsTest : public QObject {
    Q_OBJECT

    static TourProblem stopsIn(const std::string& name, const std::string& text)
    {
        return setupOf(scratchFile(name, text)).problem.as<TourProblem>();
    }

private Q_SLOTS:
    void workbooksGiveTheirValuesAndTimes()
    {
        REQUIRE_PYTHON();
        QCOMPARE(runPython("app/workbooks.py", {"write", scratchPath("")}).status, 0);
        const std::vector<std::string> expected{"Bäckerei",         "52.51", "13.41",     "12.5", "00:10", "09:30",
                                                "2026-03-31 14:00", "01067", "2026-03-31"};
        for (const char* name : {"orders.xlsx", "mac.xlsx", "orders.ods"}) {
            const FleetProblem fleet = setupOf(scratchPath(name), {}, {{"vehicles", "1"}}).problem.as<FleetProblem>();
            QCOMPARE(joined(fleet.records.back()), joined(expected));
            QVERIFY(fleet.sites[1].window == (TimeWindow{570, 840}) && fleet.sites[1].service == 10 &&
                    fleet.sites[1].demand[0] == 12.5);
            VERIFY_REFUSED(setupOf(scratchPath(name), {}, {{"vehicles", "1"}, {"demand", "Day"}}), "[Orders]:5: ");
        }
        const FleetProblem fleet =
            setupOf(scratchPath("orders.xlsx"), {}, {{"vehicles", "vans"}}).problem.as<FleetProblem>();
        QCOMPARE(fleet.nameOfVehicle(1), "Small & quick 2");
        QVERIFY(fleet.typeOf(1).capacity[0] == 40 && fleet.typeOf(1).shift == (TimeWindow{420, 900}));

        VERIFY_REFUSED(setupOf(scratchPath("orders.xlsx"), {}, {{"sheet", "Monday"}}), "'Vans', 'Orders'");
        VERIFY_REFUSED(setupOf(scratchFile("cut.xlsx", readFile(scratchPath("orders.xlsx")).substr(0, 2000))),
                       "damaged");
        VERIFY_REFUSED(setupOf(scratchPath("large.ods")), "256.0 MiB");
        VERIFY_REFUSED(setupOf(scratchPath("repeated.ods")), "of memory");
    }

    void pointsAreReadFromMapFiles()
    {
        const std::vector<std::pair<std::string, std::string>> files{
            {"a.geojson",
             R"({"type": "FeatureCollection", "features": [)"
             R"({"geometry": {"type": "Point", "coordinates": [13.4, 52.5, 30]}, )"
             R"("properties": {"name": "A & B", "lat": 1}},)"
             R"({"geometry": {"type": "LineString", "coordinates": [[0, 0], [1, 1]]}, "properties": null},)"
             R"({"geometry": {"type": "Point", "coordinates": [-3, 40.25]}, )"
             R"("properties": {"name": "C", "note": "07"}}]})"},
            {"a.gpx", R"(<?xml version="1.0"?><gpx xmlns="x"><wpt lat="52.5" lon="13.4"><name>A &amp; B</name></wpt>)"
                      R"(<wpt lon="-3" lat="40.25"><name>C</name><desc>07</desc></wpt>)"
                      R"(<trk><trkseg><trkpt lat="1" lon="1"/></trkseg></trk></gpx>)"},
            {"a.kml",
             R"(<k:kml xmlns:k="x"><k:Folder><k:Placemark><k:name><![CDATA[A & B]]></k:name>)"
             R"(<k:Point><k:coordinates> )"
             R"(13.4,52.5,0 </k:coordinates></k:Point></k:Placemark></k:Folder><k:Placemark><k:name>C</k:name><k:ExtendedData>)"
             R"(<k:Data name="note"><k:value>07</k:value></k:Data></k:ExtendedData>)"
             R"(<k:Point><k:coordinates>-3, 40.25</k:coordinates></k:Point></k:Placemark></k:kml>)"}};
        for (const auto& [name, text] : files) {
            const TourProblem tour = stopsIn(name, text);
            QVERIFY2(tour.places == (std::vector<Point>{{13.4, 52.5}, {-3, 40.25}}), name.c_str());
            QCOMPARE(tour.names[0], "A & B");
            QCOMPARE(tour.records[2].back(), "07");
        }
        VERIFY_REFUSED(stopsIn("a.geojson", R"({"crs": {"properties": {"name": "EPSG:3857"}}, "features": []})"),
                       "WGS 84");
        VERIFY_REFUSED(stopsIn("a.gpx", "<gpx>\n<wpt>\n</gpx>"), "a.gpx:3: ");
    }

    void gzipIsUnpacked()
    {
        scratchFile("box.tsp", "DIMENSION: 2\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 3 4\n");
        runCommand("sh", {"-c", "gzip box.tsp; echo x,y | gzip > a.csv.gz; printf '1,1\\n4,5' | gzip >> a.csv.gz"});
        for (const char* name : {"box.tsp.gz", "a.csv.gz"})
            QCOMPARE(setupOf(scratchPath(name)).problem.as<TourProblem>().length({0, 1}), 10.0);
        QCOMPARE(setupOf(scratchPath("box.tsp.gz")).problem.name, "box");
        VERIFY_REFUSED(setupOf(scratchFile("cut.gz", readFile(scratchPath("box.tsp.gz")).substr(0, 40))), "damaged");
    }

    void timesAreReadAsPeopleTypeThem()
    {
        const std::vector<std::tuple<const char*, double, double>> cases{
            {"9:30", 570, 570},           {"9.30", 570, 570},
            {"09:30:30", 570.5, 570.5},   {"0930", 570, 570},
            {"9h30", 570, 570},           {"9", 540, 540},
            {"2 pm", 840, 840},           {"2:15P.M.", 855, 855},
            {"930am", 570, 570},          {"12 am", 0, 0},
            {"12 pm", 720, 720},          {"14 Uhr", 840, 840},
            {"08:00-12:00", 480, 720},    {"8 – 12", 480, 720},
            {"9am to 5pm", 540, 1020},    {"2-4 pm", 840, 960},
            {"11-1pm", 660, 780},         {"by noon", -1, 720},
            {"after 14:00", 840, -1},     {"2026-03-31T09:30", 570, 570},
            {"31.03.2026 9:30", 570, 570}};
        for (const auto& [text, from, to] : cases) {
            const TypedTimes times = parseTimes(text).value_or(TypedTimes());
            QVERIFY2(times.from.value_or(-1) == from && times.to.value_or(-1) == to, text);
        }
        for (const char* doubtful : {"9.5", "0.25", "540", "9:75", "13 pm", "morning", "2026-03-31", "8-10, 14-16", ""})
            QVERIFY2(!parseTimes(doubtful), doubtful);
        for (const auto& [text, minutes] :
             {std::pair("0:10", 10.0), {"1h30", 90}, {"1,5 h", 90}, {"90 s", 1.5}, {"7 Min.", 7}})
            QCOMPARE(parseDuration(text).value_or(-1), minutes);
    }
};

EVOSCOPE_SUITE("sheets", SheetsTest)

}

#include "sheets_test.moc"
