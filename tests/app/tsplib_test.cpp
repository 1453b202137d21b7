#include "app/families/tours/tour_file.h"
#include "gpu/core/text.h"
#include "tests/support.h"

#include <QStringEncoder>

namespace evoscope {

class TsplibTest : public QObject {
    Q_OBJECT

    static LoadedProblem load(const std::string& bytes, const Settings& settings = {})
    {
        return loadProblem({"x.tsp", "tsplib", bytes}, settings);
    }
    static TourProblem read(const std::string& bytes) { return load(bytes).problem.as<TourProblem>(); }

    static std::string withCoordinates(const std::string& type, int cities, const std::string& lines)
    {
        return "TYPE: TSP\nDIMENSION: " + std::to_string(cities) + "\nEDGE_WEIGHT_TYPE: " + type +
               "\nNODE_COORD_SECTION\n" + lines;
    }

    static std::string withMatrix(const std::string& layout, int cities, const std::string& weights)
    {
        return "DIMENSION: " + std::to_string(cities) + "\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: " + layout +
               "\nEDGE_WEIGHT_SECTION\n" + weights;
    }

private Q_SLOTS:
    void optimalToursScoreTheirPublishedLengths()
    {
        REQUIRE_REFERENCE_DATA();
        int scored = 0;
        for (const std::string& line : split(trimmed(readFile(referenceData("tsplib/optima.csv"))), '\n')) {
            const std::vector<std::string> cells = split(line, ',');
            if (cells[0] == "name")
                continue;
            const std::string stem = referenceData("tsplib/" + cells[0]);
            const LoadedProblem loaded = load(readFile(stem + (exists(Path(stem + ".tsp")) ? ".tsp" : ".atsp")));
            const TourProblem& problem = loaded.problem.as<TourProblem>();
            for (const std::string& warning : loaded.warnings)
                QVERIFY2(warning.find(" is 0,") != std::string::npos, (cells[0] + warning).c_str());
            QCOMPARE(std::to_string(problem.size()), cells[1]);
            if (exists(Path(stem + ".opt.tour"))) {
                QCOMPARE(toText(problem.length(readTour(stem, readFile(stem + ".opt.tour"), problem.size()))),
                         cells[3]);
                ++scored;
            }
        }
        QCOMPARE(scored, 27);
    }

    void fileOrderScoresTheDocumentedLengths()
    {
        REQUIRE_REFERENCE_DATA();
        for (const auto& [name, length] :
             {std::pair("pcb442", 221440), std::pair("att532", 309636), std::pair("gr666", 423710)}) {
            const TourProblem problem = read(readFile(referenceData(std::string("tsplib/") + name + ".tsp")));
            std::vector<int> route(problem.size());
            std::iota(route.begin(), route.end(), 0);
            QCOMPARE(problem.length(route), length);
        }
    }

    void everyWeightType()
    {
        const std::map<std::string, double> plane{
            {"EUC_2D", 5}, {"CEIL_2D", 6}, {"MAN_2D", 7}, {"MAX_2D", 4}, {"ATT", 2}};
        for (const auto& [type, length] : plane)
            QCOMPARE(read(withCoordinates(type, 2, "1 0 0\n2 3 4.1")).legLength(0, 1), length);
        const std::map<std::string, double> space{
            {"EUC_3D", 13}, {"MAN_3D", 19}, {"MAX_3D", 12}, {"XRAY1", 1200}, {"XRAY2", 1043}};
        for (const auto& [type, length] : space)
            QCOMPARE(read(withCoordinates(type, 2, "1 0 0 0\n2 3 4 12")).legLength(0, 1), length);
        // Ninety minutes are a degree and a half.
        QCOMPARE(read(withCoordinates("GEO", 2, "1 0 0\n2 0.90 0")).legLength(0, 1), 167);
        QCOMPARE(read(withCoordinates("GEO", 2, "1 -1.30 0\n2 0 0")).legLength(0, 1), 167);
    }

    void everyLayoutGivesTheSameMatrix()
    {
        const std::map<std::string, std::string> layouts{{"FULL_MATRIX", "0 1 2 3 1 0 4 5 2 4 0 6 3 5 6 0"},
                                                         {"UPPER_ROW", "1 2 3\n4 5\n6"},
                                                         {"LOWER_ROW", "1 2 4 3 5 6"},
                                                         {"UPPER_DIAG_ROW", "0 1 2 3 0 4 5 0 6 0"},
                                                         {"LOWER_DIAG_ROW", "0 1 0 2 4 0 3 5 6 0"},
                                                         {"UPPER_COL", "1 2 4 3 5 6"},
                                                         {"LOWER_COL", "1 2 3 4 5 6"},
                                                         {"UPPER_DIAG_COL", "0 1 0 2 4 0 3 5 6 0"},
                                                         {"LOWER_DIAG_COL", "0 1 2 3 0 4 5 0 6 0"}};
        for (const auto& [layout, weights] : layouts)
            QCOMPARE(read(withMatrix(layout, 4, weights)).distances.matrix,
                     (std::vector<Cost>{0, 1, 2, 3, 1, 0, 4, 5, 2, 4, 0, 6, 3, 5, 6, 0}));
    }

    void aMatrixGetsAFaithfulPicture()
    {
        const TourProblem truth = randomCities(60, 1);
        std::vector<double> costs;
        costs.reserve(3600);
        for (int cell = 0; cell < 3600; ++cell)
            costs.push_back(truth.legLength(cell / 60, cell % 60));
        TourProblem problem;
        problem.setMatrix(60, costs);
        const auto stretch = [&](int a, int b) {
            return std::hypot(problem.places[a].x - problem.places[b].x, problem.places[a].y - problem.places[b].y) /
                   truth.legLength(a, b);
        };
        for (int city = 2; city < 60; ++city)
            QVERIFY(truth.legLength(0, city) < 3e5 || std::abs(stretch(0, city) / stretch(0, 1) - 1) < 0.15);
    }

    void untidyFilesReadLikeCleanOnes()
    {
        const QString clean = "NAME: x\nTYPE: TSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 "
                              "0\n2 30 0\n3 0 40\nEOF\n";
        const auto changed = [&](const QString& from, const QString& to) {
            return QString(clean).replace(from, to).toStdString();
        };
        const QByteArray utf16 = QStringEncoder(QStringEncoder::Utf16, QStringEncoder::Flag::WriteBom)(clean);
        for (const std::string& variant :
             {changed("\n", "\r\n"), changed("\n", "\r"), changed("\n", " \t\n\n"), changed(": ", ":"),
              changed(": ", " "), changed(" ", "\t"), changed("SECTION", "SECTION :"), changed("\nEOF\n", ""),
              changed("30", "3.0e+01"), changed("NAME: x", "COMMENT: a: b\nCOMMENT: caf\u00e9"),
              changed("1 0 0\n2 30 0", "2 30 0\n1 0 0"), "\xef\xbb\xbf" + clean.toStdString(),
              clean.toLower().toStdString(), utf16.toStdString()})
            QVERIFY2(read(variant).places == (std::vector<Point>{{0, 0}, {30, 0}, {0, 40}}), variant.c_str());
    }

    void keywordsComeInAnyOrder()
    {
        std::vector<std::string> parts{"DIMENSION: 2\n", "EDGE_WEIGHT_FORMAT: FULL_MATRIX\n",
                                       "EDGE_WEIGHT_SECTION\n0 3\n4 0\n", "EDGE_WEIGHT_TYPE: EXPLICIT\n",
                                       "TYPE: ATSP\n"};
        do
            QCOMPARE(read(joined(parts, "")).distances.matrix, (std::vector<Cost>{0, 3, 4, 0}));
        while (std::ranges::next_permutation(parts).found);
    }

    void citiesMayCountFromZero()
    {
        const std::string text = "FIXED_EDGES_SECTION\n0 2\n-1\n" + withCoordinates("EUC_2D", 3, "0 0 0\n1 3 0\n2 0 4");
        const auto tour = load(text, {{"start", "1"}}).problem.share<TourProblem>();
        QCOMPARE(tour->fixedEdges, (std::vector{std::pair(0, 2)}));
        QCOMPARE(tour->places[*tour->start].x, 3);
        VERIFY_REFUSED(read(withCoordinates("EUC_2D", 2, "0 0 0\n2 1 1")), "from 0 to 1, not '2'");
        VERIFY_REFUSED(read(withCoordinates("EUC_2D", 2, "1 0 0\n2 1 1\nFIXED_EDGES_SECTION 0 1")), "from 1 to 2");
    }

    void otherSolversWeightTypes()
    {
        QCOMPARE(read(withCoordinates("EXACT_2D", 2, "1 0 0\n2 0.3 0.4")).legLength(0, 1), 0.5);
        // A degree and a half of a circle of radius 6,378,388 m is 166,985.8 m.
        QCOMPARE(read(withCoordinates("GEOM", 2, "1 0 0\n2 0 1.5")).legLength(0, 1), 166'986);
        QVERIFY(joined(load(withCoordinates("GEO", 2, "1 52.75 13.4\n2 48.1 11.9")).warnings).ends_with("GEOM."));
    }

    void aMatrixMayForbidLegs()
    {
        QVERIFY(read(withMatrix("UPPER_ROW", 4, "1 INF 3 4 5 6")).isForbidden(2, 0));
        QVERIFY(read(withMatrix("UPPER_ROW", 4, "1 1e30 3 4 5 6")).isForbidden(2, 0));
        QVERIFY(!read(withMatrix("UPPER_ROW", 4, "1 9999 3 4 5 6")).isForbidden(2, 0));
        QVERIFY(load(withMatrix("UPPER_ROW", 4, "1 9999 3 4 5 6"), {{"no_road", "9999"}})
                    .problem.as<TourProblem>()
                    .isForbidden(2, 0));
        VERIFY_REFUSED(read(withMatrix("UPPER_ROW", 4, "1 inf 3 4 5 6 FIXED_EDGES_SECTION 1 3")), "has no road");
    }

    void badFilesNameTheLineAndTheCause()
    {
        const std::vector<std::pair<std::string, const char*>> cases{
            {"", "x.tsp:1: the file is empty"},
            {withCoordinates("EUC_2D", 3, "1 0 0\n2 1 1\nEOF"),
             "x.tsp:6: DIMENSION is 3, but NODE_COORD_SECTION holds 2"},
            {withCoordinates("EUC_2D", 200'000, "1 0 0"), "holds 1"},
            {withCoordinates("EUC_2D", 2'000'000'000, "1 0 0"), "x.tsp:2: DIMENSION must be"},
            {withCoordinates("EUC_2D", 1, "1 0 0\n2 1 1"), "x.tsp:6: there are more numbers"},
            {withCoordinates("EUC_2D", 2, "1 0 0\n2 one 1"), "x.tsp:6: a coordinate must be a finite number"},
            {withCoordinates("EUC_2D", 2, "1 0 nan\n2 1 1"), "x.tsp:5: a coordinate"},
            {withCoordinates("EUC_2D", 2, "1 0 1,5\n2 1 1"), "not '1,5'"},
            {withCoordinates("EUC_2D", 2, "1 0\n2 1 1"), "x.tsp:5: a city's line"},
            {withCoordinates("EUC_2D", 2, "1 0 0\n1 1 1"), "x.tsp:6: city 1 appears twice"},
            {withCoordinates("EUC_2D", 2, "1 0 0\n2 1e300 1"), "Scale the coordinates down"},
            {withCoordinates("EUC_2D", 1, "1 0 0\nDEMAND_SECTION\n1 5"), "x.tsp:6: 'DEMAND_SECTION' is not supported"},
            {withCoordinates("SPECIAL", 1, "1 0 0"), "x.tsp:3: EDGE_WEIGHT_TYPE must be one of"},
            {"TYPE: SOP", "TYPE must be one of ATSP, TSP"},
            {withMatrix("FULL_MATRIX", 9000, "0 1"), "calls for 81000000 weights"},
            {withMatrix("FULL_MATRIX", 2, "0 1\n2 0"), "x.tsp:6: 2 to 1 costs 2, and the way back 1"}};
        for (const auto& entry : cases)
            VERIFY_REFUSED(read(entry.first), entry.second);
    }

    void toursAreChecked()
    {
        QCOMPARE(readTour("t", "TOUR_SECTION\n2 3\n1 -1\nEOF", 3), (std::vector{1, 2, 0}));
        QCOMPARE(readTour("t", "2\n3\n1\n2", 3), (std::vector{1, 2, 0}));
        VERIFY_REFUSED(readTour("t", "TOUR_SECTION\n1\n1\n2", 3), "t:3: city 1 appears twice");
        VERIFY_REFUSED(readTour("t", "1 3 -1", 3), "2 is missing");
        VERIFY_REFUSED(readTour("t", "0 1 2", 3), "from 1 to 3");
    }

    void theWorldHasRealDistances()
    {
        const auto world = setupOf("world").problem.share<TourProblem>();
        const auto city = [&](const char* name) {
            return int(std::ranges::find(world->names, name) - world->names.begin());
        };
        QVERIFY(world->size() > 300);
        QVERIFY(std::abs(world->legLength(city("London"), city("New York")) - 5570) < 10);
    }
};

EVOSCOPE_SUITE("tsplib", TsplibTest)

}

#include "tsplib_test.moc"
