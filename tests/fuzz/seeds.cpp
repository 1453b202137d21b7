#include "tests/fuzz/seeds.h"

#include "app/service/remote/protocol.h"
#include "app/service/remote/wire.h"
#include "app/service/run.h"
#include "gpu/tasks/crowd.h"
#include "tests/fuzz/sample.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

Seeds fromStoredRuns(std::string (*read)(const Path&))
{
    Seeds seeds;
    for (const auto& entry : std::filesystem::directory_iterator(EVOSCOPE_SOURCE_DIR "/tests/app/run_files")) {
        writeFile("seed.evo", readFile(entry.path())); // SQLite may write to what it opens.
        seeds.push_back(read("seed.evo"));
    }
    return seeds;
}

}

Seeds stopsSeeds()
{
    using namespace std::string_literals;
    return {Sample::of({"population=4\nstart=A\npath=open\nend=#3", "name,x,y\nA,1.5,2\nB,-3,4.25\nC,1200,6\nD,0,0"}),
            Sample::of({"decimal=comma\nskip=1", "Stops;;\nWeek;12;\n;;\nName;X;Y\nA;1,5;2\nB;−3;4,25\nC;1.200,0;6"}),
            Sample::of({"x=b\ny=3\nname=none", "\xef\xbb\xbfsep=|\na|b|c\n\"A \"\"a\"\"\"|1 200|2\nTotal|1'200|2\r\n"}),
            Sample::of({"latitude=1\nlongitude=2\npopulation=4", "1°N\t10° E\n0°30'0\"S\tE10\n-0,5\t-170\n3\t170"}),
            Sample::of({"warm_start=2,1,3\noptimum=9\nseparator=space", "# stops\n1 1.5 2\n2  -3 4.25\n3 1200 6"}),
            Sample::of({"", "id,city,street,lat,lon\n1,M\xfcnchen,a,48.1,11.6\n2,\"B\nb\",c,52.5,13.4"}),
            Sample::of({"", "\xff\xfex\0,\0y\0\n\0001\0,\0002\0"s}),
            Sample::of({"goal=maximize\npopulation=4", "Minutes;;;\n;A;B;C\nA;-;1,5;2\nB;3;-;4\nC;5;6;-"}),
            Sample::of({"table=matrix\nheader=yes", ",1,2,3\n1,,5,6\n2,5,,7\n3,6,7,"}),
            Sample::of({"population=4", "0,1,2,3,4\n1,0,4,5,6\n2,4,0,7,8\n3,5,7,0,9\n4,6,8,9,0"}),
            Sample::of({"", "C,A,B\nA,2,0,1.5\nB,4,3,0\nC,0,5,6"})};
}

Seeds learningSeeds()
{
    std::string table = "id,size,price,colour,kind\n";
    for (int row = 1; row <= 24; ++row)
        table += fmt::format("{},{}.5,${},{},{}\n", row, row % 7, row * row, row % 3 ? "red" : "blue", row % 2);
    return {
        Sample::of({"label=kind\npopulation=4", table, "size,price,colour,kind\n1,NA,green,1\n,,,\n2,3%,red,7"}),
        Sample::of({"label=price\nignore=size\nkeep=id\nvalidation=0.5", table + "Total,1,2,,", "colour,id\nred,3"}),
        Sample::of({"label=#3\nlearn=classes\nheader=no", "1;2,5;a\n2;?;b\n4;1,5;A\n", "1;2\n3;4"}),
        Sample::of({"label=2\nlearn=values\nsplit=3\nnoise=0", ",0,1,2,3\n0,1,2,3,4\n1,5,6,7,8", "0,2,3\n1,2,3"})};
}

Seeds tsplibSeeds()
{
    Seeds seeds;
    for (const char* type : {"EUC_2D", "CEIL_2D", "MAN_2D", "ATT", "GEO", "MAX_3D", "XRAY1", "XRAY2"}) {
        const bool hasHeights = std::string_view(type).find_first_of("3Y") != std::string_view::npos;
        seeds.push_back(Sample::of({"population=4",
                                    fmt::format("NAME: a\nTYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: {0}\n"
                                                "NODE_COORD_SECTION\n1 0 0{1}\n2 3.5 4{1}\n3 -1 2e1{1}\n4 7 7{1}\n"
                                                "FIXED_EDGES_SECTION\n1 2\n-1\nEOF",
                                                type, hasHeights ? " 1" : ""),
                                    "TYPE : TOUR\nDIMENSION : 4\nTOUR_SECTION\n1\n2\n4\n3\n-1\nEOF"}));
    }
    for (const char* matrix :
         {"FULL_MATRIX\nEDGE_WEIGHT_SECTION\n0 1 2 3 0 4 5 6 0", "UPPER_ROW\nEDGE_WEIGHT_SECTION 1 2 3",
          "LOWER_DIAG_COL\nEDGE_WEIGHT_SECTION\n0 1.5 2 0 3 0"})
        seeds.push_back(Sample::of({"path=open\nstart=1\nend=2\ngoal=maximize",
                                    fmt::format("TYPE: ATSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\n"
                                                "EDGE_WEIGHT_FORMAT: {}\nDISPLAY_DATA_SECTION\n1 0 0\n2 1 1\n3 2 0",
                                                matrix),
                                    "1 3 2 1", "# zones\nAA\t+4230+00131\tHere/A_b\nBB\t-343600-0582700\tThere/C"}));
    return seeds;
}

Seeds fleetSeeds()
{
    const char* const settings = "population=2\nmoves=16\nbatch=4";
    return {
        Sample::of({"population=2\nrounding=tenths\nwarm_start=1: 1 2; 2: 3",
                    "TYPE: CVRP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_2D\nCAPACITY: 10\nDISTANCE: 30\nSERVICE_TIME: 1\n"
                    "NODE_COORD_SECTION\n1 0 0\n2 4 0.5\n3 4 3\n4 0 3\nDEMAND_SECTION\n1 0\n2 5\n3 5\n4 6\nEOF",
                    "Route #1: 1 2\nRoute #2: 3\nCost 18"}),
        Sample::of({settings,
                    "DIMENSION: 4\nVEHICLES: 2\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: LOWER_ROW\n"
                    "EDGE_WEIGHT_SECTION\n1 2 3 4 inf 6\nEDGE_DURATION_SECTION\n7 8 9 1 2 3\nDEPOT_SECTION\n1\n3\n-1\n"
                    "DEMAND_SECTION\n1 0 0\n2 1 2\n3 0 0\n4 1 1\nCAPACITY_SECTION\n1 3 4\n2 5 6\n"
                    "TIME_WINDOW_SECTION\n1 0 90\n2 10 20\n3 5 80\n4 0 inf\nPRIZE_SECTION\n1 0\n2 7\n3 0\n4 0\n"
                    "VEHICLES_DEPOT_SECTION\n1 1\n2 3\nVEHICLES_END_DEPOT_SECTION\n1 3\n2 0\nVEHICLES_SHIFT: 2 85\n"
                    "VEHICLES_MAX_DURATION: 60\nVEHICLES_FIXED_COST: 8\nVEHICLES_UNIT_DISTANCE_COST: 2.5",
                    "Route #1:\nRoute #2: 3 1"}),
        Sample::of({settings,
                    "T\nVEHICLE\nNUMBER CAPACITY\n2 10\nCUSTOMER\n"
                    "CUST NO. XCOORD. YCOORD. DEMAND READY TIME DUE DATE SERVICE TIME\n"
                    "0 0 0 0 0 100 0\n1 1 1 5 20 30 2\n2 1 3 4 0 10 3",
                    "Route 1 : 2 1"})};
}

Seeds sheetSeeds()
{
    const char* const fleet = "population=2\nvehicles=2\ncapacity=9\nshift=8-17\npins=B: 2\nbad_rows=skip\nend=#1";
    const auto odsRow = [](const std::string& cells) {
        return "<table-row><c><p>" + replaced(cells, ",", "</p></c><c><p>") + "</p></c></table-row>";
    };
    return {
        Sample::of({fleet, "name,lat,lon,kg,service (s),window,prize\nDepot,1,1,,,,\nB,1.01,1,2,0:10,2-4 "
                           "pm,\nC,1,1.02,3,5,by 9.30,7"}),
        Sample::of(
            {"population=4\ngroup=t\nspeed=5\nadded=[[\"1\",\"9\",\"a\"]]", "x (mm),y (mm),t\n1,2,a\n3,4,b\n5,1,a"}),
        Sample::of({"population=4",
                    R"({"type":"FeatureCollection","features":[{"geometry":{"type":"Point","coordinates":[1,2]},)"
                    R"("properties":{"name":"A"}},{"geometry":{"type":"MultiPoint","coordinates":[[3,4]]}}]})"}),
        Sample::of({"population=4",
                    R"(<gpx><wpt lat="1" lon="2"><name>A</name></wpt><rte><rtept lat="3" lon="4"/></rte></gpx>)"}),
        Sample::of(
            {"population=4",
             R"(<kml><Placemark><Data name="a"><value>b</value></Data><Point><coordinates>1,2</coordinates></Point></Placemark></kml>)"}),
        Sample::of(
            {"population=2\nvehicles=V\nmatrix=M\ncost=time", "content.xml",
             R"(<d><body><spreadsheet><table name="O">)" + odsRow("name,x,y,weight,from") + odsRow("A,0,0") +
                 R"(<table-row number-rows-repeated="1"><c><p>B<s c="2"/></p></c><c value="2.5" number-columns-repeated="3"/>)"
                 R"(<c time-value="PT09H30M00S"/><c date-value="2026-03-31T14:00:00"/></table-row></table><table name="V">)" +
                 odsRow("type,count,capacity,shift,start,fixed cost,max hours") + odsRow("Van,2,9,8-17,A,3,6") +
                 R"(</table><table name="M">)" + odsRow(",A,B") + odsRow("A,0,4") + odsRow("B,5,0") +
                 "</table></spreadsheet></body></d>"}),
        Sample::of(
            {"population=4", "xl/workbook.xml",
             R"(<w><workbookPr date1904="1"/><sheets><sheet name="S" r:id="a"/></sheets></w>)",
             "xl/_rels/workbook.xml.rels", R"(<r><r Id="a" Target="s"/><r Type="/sharedStrings" Target="/t"/></r>)",
             "t", "<s><si><t>x</t></si><si><r><t>y</t></r></si></s>", "xl/styles.xml",
             R"(<s><numFmts><numFmt numFmtId="164" formatCode="00.00"/></numFmts><cellXfs><xf numFmtId="164"/><xf numFmtId="22"/></cellXfs></s>)",
             "xl/s",
             R"(<w><sheetData><row r="1"><c r="A1" t="s"><v>0</v></c><c t="s"><v>1</v></c></row><row hidden="1"><c><f/><v>1.5</v></c><c><v>2</v></c><c r="D2" s="1"><v>46000.5</v></c></row></sheetData></w>)"})};
}

Seeds roadSeeds()
{
    std::string xml = R"(<osm version="0.6">)";
    for (int node = 1; node <= 6; ++node)
        xml += fmt::format(R"(<node id="{}" lon="0.00{}" lat="0.00{}">{}</node>)", node, node % 3, node / 4,
                           node == 6 ? R"(<tag k="barrier" v="gate"/>)" : "");
    xml +=
        R"(<way id="1"><nd ref="3"/><nd ref="1"/><tag k="highway" v="primary"/><tag k="maxspeed" v="30 mph"/></way>)"
        R"(<way id="2"><nd ref="1"/><nd ref="2"/><nd ref="5"/><tag k="highway" v="service"/><tag k="oneway" v="yes"/></way>)"
        R"(<way id="3"><nd ref="5"/><nd ref="4"/><nd ref="6"/><nd ref="1"/><nd ref="5"/><tag k="highway" v="residential"/><tag k="natural" v="water"/></way>)"
        R"(<relation id="1"><member type="way" ref="1" role="from"/><member type="way" ref="2" role="via"/><member type="way" ref="3" role="to"/>)"
        R"(<tag k="type" v="restriction"/><tag k="restriction" v="only_left_turn"/></relation></osm>)";
    return {Sample::of({"", xml}), Sample::of({"bike", replaced(xml, R"("way" ref="2")", R"("node" ref="1")")})};
}

Seeds settingsSeeds()
{
    return {
        Sample::of({"input = 'xor'\nalgorithm = 'es'\ngenerations = 5\ntarget = 'none'\n[settings]\nhidden = [2, 3]\n"
                    "population = 4\nrecurrent = true\n[[changes]]\nafter_generation = 2\nsigma = 0.5",
                    "seed=2", "population=4,6\nalgorithm=es,neat", "sigma=0.1:1:log\nseed=1:9:int"}),
        Sample::of({"input = \"random:9\"\nalgorithm = 'ga'\nseconds = 1.5\nevaluations = 1e3\npopulation = 6",
                    "warm_start=1 2 3 4 5 6 7 8 9\npath=open", "seed=1", "x=-1:1"}),
        Sample::of({"input = 'parity'\npopulation = 4\nactivations = ['tanh', 'relu']", "recurrent=on"}),
        Sample::of({"input = 'xor'\nalgorithm = 'cmaes'\npopulation = 4", "hidden=2"}),
        Sample::of({"input = 'program:python3 \"a b.py\" -x'\ntimeout = 3"})};
}

Seeds neatPythonSeeds()
{
    return {"[NEAT]\nfitness_criterion = max\nfitness_threshold = 3.9\npop_size = 6\nno_fitness_termination = False\n"
            "[DefaultGenome] # genes\nnum_inputs = 2\nnum_outputs: 1\nnum_hidden = 1\nfeed_forward = False\n"
            "initial_connection = partial_direct 0.5\nactivation_default = sin\nactivation_options = gauss cube\n"
            "enabled_mutate_rate = 0.1\nenabled_default = True\nweight_init_type = uniform\nweight_init_stdev = 1\n"
            "weight_max_value = 30\nweight_min_value = -30\nbias_mutate_power = 0.5\nconn_add_prob = 0.5\n"
            "node_delete_prob = 0.2\n[DefaultStagnation]\nspecies_fitness_func = max\nmax_stagnation = 2\n"
            "species_elitism = 1\nelitism = 2\nsurvival_threshold = 0.2\nmin_species_size = 2\n"
            "compatibility_threshold = 3"};
}

Seeds databaseSeeds()
{
    return fromStoredRuns(readFile);
}

Seeds runSeeds()
{
    return fromStoredRuns(Sample::ofRunFile);
}

Seeds remoteSeeds()
{
    Seeds seeds;
    for (const std::string& input : remoteInputs) {
        const Problem problem = makePlan({.input = input}).setup.problem;
        for (const Algorithm& algorithm : problem.family->algorithms) {
            if (!algorithm.suits(problem))
                continue;
            const Setup setup =
                makePlan({.input = input, .algorithm = algorithm.name, .settings = {{"population", "4"}}}).setup;
            Run run(setup, {"cpu", 1});
            const std::vector<Statistics> rows = run.advance(1).rows;
            const Snapshot snapshot = *run.rest({}).snapshots.rbegin()->second;
            remote::Update update{
                .manifest = run.manifest(), .rows = rows, .snapshot = archiveOf(snapshot), .status = RunStatus()};
            if (setup.problem.is<Task>())
                update.answer = {crowdQuestion(snapshot), setup.problem.answer(crowdQuestion(snapshot))};
            const Archive message = remote::encode(remote::ToViewer(update));
            std::vector<std::string> parts{input, algorithm.name};
            for (const auto& [name, array] : message)
                parts.insert(parts.end(), {name, array.bytes});
            Wire wire;
            wire.send(message);
            seeds.insert(seeds.end(), {Sample::of(parts), wire.output()});
        }
    }
    return seeds;
}

Seeds ownCodeSeeds()
{
    return {Sample::of({"task inputs=2 outputs=push,turn steps=100 solved=1.5 episodes=2 test_episodes=3 algorithm=es",
                        "step 1 0 nan -2e3", readFile(EVOSCOPE_SOURCE_DIR "/resources/tasks/template.cuh")}),
            Sample::of(
                {"task inputs=a outputs=1 steps=1", "step 0 1 2 3",
                 "namespace a::b { /* } */ class C : D { char e = '{'; static constexpr auto inputs = \"}\"; }; }"})};
}

}
