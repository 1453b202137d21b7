#include "app/families/tours/route_files.h"
#include "app/io/csv_writer.h"
#include "app/io/json.h"
#include "app/io/table.h"
#include "tests/support.h"

#include <QXmlStreamReader>

namespace evoscope {

/// People's own stops and matrices, from the file to the route's files.
class TablesTest : public QObject {
    Q_OBJECT

    static LoadedProblem load(const std::string& text, const Settings& settings = {})
    {
        return loadProblem(readInput(scratchFile("stops.csv", text)), settings);
    }

    static TourProblem tourOf(const std::string& text, const Settings& settings = {})
    {
        return load(text, settings).problem.as<TourProblem>();
    }

private Q_SLOTS:
    void stopsAreReadInEveryForm()
    {
        const std::vector<Point> expected{{1.5, 2}, {-3, 4.25}, {1200, 6}};
        for (const char* text :
             {"name,x,y\nA,1.5,2\nB,-3,4.25\nC,1200,6",
              "Y (m)\tStop\tX (m)\r\n2\tA\t1.5\r\n4.25\tB\t-3\r\n6\tC\t1200\r\n", "1.5,2\n-3,4.25\n1200,6\n",
              "1 1.5 2\n2  -3 4.25\n3 1200 6\n", "1,5 2\n-3 4,25\n1200 6\n",
              "Stops, March;;\nWeek;12;\n;;\nName;X;Y\nA;1,5;2\n;;\nB;−3;4,25\nC;1.200,0;6\n",
              "\xef\xbb\xbfsep=|\nx|y\n1.5|2\n-3|4.25\n1 200|6\n", "Stops\nA,1.5,2\nB,-3,4.25\nC,1200,6\n",
              "name,x,y\n\"A, \"\"a\"\"\",1.5,2\n\"B\nb\",-3,4.25\nM\xfcnchen,\"1,200\",6\n"})
            QVERIFY2(tourOf(text).places == expected, text);
    }

    void degreesGiveKilometres()
    {
        for (const char* text : {"lon,lat\n10,1\n10,-0.5", "stop_lat;stop_lon\n1,000;10,000\n-0,5;10",
                                 "Latitude,Longitude\n1°N,10° E\n0°30'0\"S,E10"}) {
            const TourProblem tour = tourOf(text);
            QCOMPARE(tour.unit, "km");
            QVERIFY2(std::abs(tour.legLength(0, 1) - 166.79262) < 1e-4, text);
        }
    }

    void roundingLosesNothing()
    {
        QCOMPARE(tourOf("x,y\n0.0003,0\n0,0.0004").legLength(0, 1), 0.0005);
        QCOMPARE(tourOf("x,y\n1000000000.375,1e9\n1e9,1000000000.5").legLength(0, 1), 0.625);
        QCOMPARE(tourOf("x,y\n3e12,0\n0,4e12").legLength(0, 1), 5e12);
    }

    void ambiguityNamesItsKey()
    {
        const std::tuple<const char*, const char*, Settings> cases[] = {
            {"a,b,c\n5,2,3\n4,5,6", "x=#1 y=#2", {{"x", "b"}, {"y", "3"}}},
            {"x;y\n1,234;2\n3;4", "decimal=comma", {{"decimal", "comma"}}},
            {"x,y,lat,lon\n1,2,3,4", "latitude=#3", {{"latitude", "lat"}}},
            {"0,5\n5,0", "table=matrix", {{"table", "matrix"}}},
            {"Depot,,\nA,1,2\nB,3,4", "skip=1", {{"skip", "1"}}},
            {",1,2,3\n1,,5,6\n2,5,,7\n3,6,7,", "header=yes", {{"header", "yes"}}}};
        for (const auto& [text, key, remedy] : cases) {
            VERIFY_REFUSED(load(text), key);
            QVERIFY_THROWS_EXCEPTION(AmbiguousTable, load(text));
            QVERIFY(tourOf(text, remedy).size() > 0);
        }
    }

    void mistakesAreRefused()
    {
        VERIFY_REFUSED(load("name,x,y\nA,,\nB,3,4"), "stops.csv:2: x is blank");
        VERIFY_REFUSED(load("name,lat,lon\nA,1,2\n\nB,3"), "stops.csv:4: the longitude is blank");
        VERIFY_REFUSED(load("A,,2\nB,3,4\nC,5,7\nD,1,1"), "stops.csv:1: x is blank");
        VERIFY_REFUSED(load("x,y\n1,2\n3,5,4"), "this row has 3 cells");
        VERIFY_REFUSED(load("x;y\n1,5;2\n3.5;4"), "decimal=comma");
        VERIFY_REFUSED(load("name,x,y\n\"A,1,2\nB,3,4\n\"C\",5,6"), "none closes it");
        VERIFY_REFUSED(load("name,x,y\nA,1,2\nB,3,5\nTotal,4,7"), "holds totals");
        VERIFY_REFUSED(load("lat,lon\n120,30"), "swapped");
        VERIFY_REFUSED(load("id,name,street,zip\n1,A,High St 1,12345\n2,B,Low St 2,23456\n"), "geocoder");
        VERIFY_REFUSED(load(",A,B,C\nA,0,1,2\nB,1,0,\nC,2,3,0"), "from 'B' to 'C' is blank");
        VERIFY_REFUSED(load(",A,B,C\nA,0,1,2\nB,1,0,3"), "must be square");
        VERIFY_REFUSED(load("name,x,y\nA,1,2\nA,3,4", {{"start", "A"}}), "names both");
        VERIFY_REFUSED(load("\xd0\xcf\x11\xe0"), "Save it as .xlsx");
    }

    void oddStopsGetAWarning()
    {
        const std::string town = "name,lat,lon\nA,52.5,13.4\nB,52.6,13.3\nC,52.4,13.5\nD,52.5,13.2\n";
        QVERIFY(load(town).warnings.empty());
        QVERIFY(load(town + "E,0,0").warnings.at(0).find(":6: 'E' lies at 0,0") != std::string::npos);
        QVERIFY(load(town + "E,13.4,52.5").warnings.at(0).find("'E' lies far") != std::string::npos);
    }

    void matricesAreReadInEveryForm()
    {
        for (const char* text : {"0,1.5,2\n3,0,4\n5,6,0", ",1.5,2\n3,,4\n5,6,", "A,B,C\n0,1.5,2\n3,0,4\n5,6,0",
                                 "A,0,1.5,2\nB,3,0,4\nC,5,6,0", "Minutes;;;\n;A;B;C\nA;-;1,5;2\nB;3;-;4\nC;5;6;-",
                                 "from,C,A,B\nA,2,0,1.5\nB,4,3,0\nC,0,5,6", ",7,8,9\n7,0,1.5,2\n8,3,0,4\n9,5,6,0",
                                 "A,B,C\nA,0,1.5,2\nB,3,0,4\nC,5,6,0"}) {
            const TourProblem tour = tourOf(text);
            QVERIFY2(tour.size() == 3, text);
            QVERIFY2(tour.isAsymmetric, text);
            QVERIFY2(tour.length({0, 1, 2}) == 10.5, text);
        }
        QVERIFY(!tourOf("0,1,2\n1,0,4\n2,4,0").isAsymmetric);
    }

    void aTriangleIsMirrored()
    {
        for (const char* text : {",A,B,C\nA,0\nB,1,0\nC,2,4,0", ",A,B,C\nA,,1,2\nB,,,4\nC,,,", "0,0,0\n1,0,0\n2,4,0",
                                 ";A;B;C\nA;-;1;2\nB;-;-;4\nC;-;-;-", "3\n0 1 2\n0 0 4\n0 0 0"})
            QVERIFY2(tourOf(text).distances.matrix == (std::vector<Cost>{0, 1, 2, 1, 0, 4, 2, 4, 0}), text);
        QCOMPARE(tourOf("0,0,0\n1,0,0\n2,4,0", {{"mirror", "false"}}).length({0, 1, 2}), 2);
        VERIFY_REFUSED(load("A\nB,1\nC,2,4", {{"table", "matrix"}}), "is blank");
    }

    void aMatrixMayHaveSeveralLabelsForARow()
    {
        for (const char* text : {"code,name,A,B,C\n7,A,0,1,2\n8,B,3,0,4\n9,C,5,6,0",
                                 ",,a,b,c\nA,Elm Row,0,1,2\nB,Mill,3,0,4\nC,Quay,5,6,0",
                                 ",,C,B,A\nA,Elm Row,2,1,0\nB,Mill,4,0,3\nC,Quay,0,6,5"}) {
            QCOMPARE(tourOf(text).names, (std::vector<std::string>{"A", "B", "C"}));
            QCOMPARE(tourOf(text).distances.matrix, (std::vector<Cost>{0, 1, 2, 3, 0, 4, 5, 6, 0}));
        }
        VERIFY_REFUSED(load(",A,B,C\nB,3,0,4\nC,5,6,0"), "must be square");
    }

    void aCellMayHoldBothCoordinates()
    {
        const std::vector<Point> expected{{13.5, 52.25}, {-3.75, 40.5}};
        for (const char* text :
             {"name,LatLng\nA,\"52.25, 13.5\"\nB,\"40.5,-3.75\"", "lon/lat;name\n(13.5 52.25);A\n(-3.75 40.5);B",
              "name,geom\nA,SRID=4326;POINT(13.5 52.25)\nB,SRID=4326;POINT(-3.75 40.5)"}) {
            QVERIFY2(tourOf(text).places == expected, text);
            QCOMPARE(tourOf(text).unit, "km");
            QCOMPARE(tourOf(text).nameOf(1), "B");
        }
        const std::string unlabelled = "name,where\nA,\"52.25, 13.5\"\nB,\"40.5, -3.75\"";
        VERIFY_REFUSED(load(unlabelled), "latitude=#3 longitude=#4");
        QVERIFY(tourOf(unlabelled, {{"latitude", "#3"}, {"longitude", "#4"}}).places == expected);
        VERIFY_REFUSED(load(unlabelled + "\nC,"), "stops.csv:4: 'where' must hold two coordinates");
        VERIFY_REFUSED(load("A,POINT (1 2)\nB,POINT (3 4)"), "header=no");
    }

    void aWrongCountIsRefused() { VERIFY_REFUSED(load("3\n1 2\n3 4"), "it says 3 and 2 follow"); }

    void anExportedRouteKeepsItsColumnsWhenRoutedAgain()
    {
        const std::string once = writeRouteCsv(tourOf("order,lat,lon\n77,1°N,-3°42'\n78,2°N,-4°30'\n"), {0, 1});
        QVERIFY2(once.find("order,row,order,lat,lon,to_next_straight_km,from_start_straight_km\n1,1,77,") == 3,
                 once.c_str());
        QCOMPARE(writeRouteCsv(tourOf(once), {0, 1}), once);
    }

    void onlyFormulasGetAnApostrophe()
    {
        QCOMPARE(csvCell("-3,70"), "\"-3,70\"");
        QCOMPARE(csvCell("-1 200.5"), "-1 200.5");
        QCOMPARE(csvCell("+34 915 555"), "'+34 915 555");
        QCOMPARE(csvCell("-2+3"), "'-2+3");
    }

    void contentDecidesTheFormat()
    {
        QCOMPARE(readInput(scratchFile("a.txt", "DIMENSION: 1\nEDGE_WEIGHT_TYPE: EUC_2D")).format, "tsplib");
        QCOMPARE(readInput(scratchFile("a.txt", "x,y\n1,2")).format, "table");
    }

    void outputsBeginAtStartAndKeepNamesAsText()
    {
        const Path input = scratchFile("pacific.csv", "name,lat,lon,note\n<b>,10,170,a\nC,0,175,b\n=1+1,20,-170,c\n");
        const Outcome outcome = runProgram({"run", input, "--set", "start==1+1", "-o", "pacific.evo", "--best",
                                            "route.csv", "--json", "--generations", "1", "--device", "cpu"});
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors));
        const Table csv("route", readFile(scratchPath("route.csv")), {});
        QVERIFY(csv.cell(1, 1) == "3");
        QVERIFY(csv.cell(1, 2) == "'=1+1");
        QVERIFY(csv.cell(1, 5) == "c");
        double travelled = 0;
        for (int row = 1; row < csv.rows(); ++row) {
            QCOMPARE(parseReal(csv.cell(row, 7)).value(), travelled);
            travelled += parseReal(csv.cell(row, 6)).value();
        }
        QCOMPARE(travelled, outcome.number("best"));

        for (const char* name : {"route.gpx", "route.geojson", "route.tour"})
            QCOMPARE(runProgram({"export", "pacific.evo", "-o", name}).status, 0);
        QVERIFY(readFile(scratchPath("route.tour")).find("TOUR_SECTION\n3\n") != std::string::npos);
        QStringList names;
        for (QXmlStreamReader xml(QByteArray::fromStdString(readFile(scratchPath("route.gpx")))); !xml.atEnd();) {
            if (xml.readNext() == QXmlStreamReader::StartElement && xml.name() == u"name")
                names << xml.readElementText();
        }
        QCOMPARE(names.mid(1), QStringList({"=1+1", "<b>", "C", "=1+1"}));
        const Json features = Json::parse(readFile(scratchPath("route.geojson")))["features"];
        QVERIFY(features[1]["properties"]["name"] == "=1+1");
        QVERIFY(features[2]["properties"]["name"] == "<b>");
        QVERIFY(features[0]["geometry"]["coordinates"][0] == Json::parse("[[-170, 20], [-180, 15]]"));
        QVERIFY(features[0]["geometry"]["coordinates"][1][0] == Json::parse("[180, 15]"));
    }

    void aWarmStartOutlivesItsFile()
    {
        const Outcome first = runProgram({"run", "random:40", "-o", "first.evo", "--best", "first.tour", "--json"});
        for (const std::string source : {"first.tour", "first.evo"}) {
            const Outcome warm =
                runProgram({"run", "random:40", "--algorithm", "ga", "--set", "local_search=false", "--set",
                            "warm_start=" + source, "--generations", "1", "-o", "warm.evo", "--force", "--json"});
            QCOMPARE(warm.number("best"), first.number("best"));
            remove(scratchPath(source));
        }
        QCOMPARE(runProgram({"export", "warm.evo", "-o", "warm.toml"}).status, 0);
        QCOMPARE(runProgram({"run", "warm.toml", "--json"}).number("best"), first.number("best"));
        VERIFY_REFUSED(loadProblem(readInput("random:3"), {{"warm_start", scratchFile("a.tour", "1 2 3")}}),
                       "must list stop numbers");
        VERIFY_REFUSED(setupOf("random:3", {}, {{"warm_start", "1,2,2"}}), "twice");
    }
};

EVOSCOPE_SUITE("tables", TablesTest)

}

#include "tables_test.moc"
