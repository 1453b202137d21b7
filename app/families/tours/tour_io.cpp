#include "app/families/family_io.h"
#include "app/families/routes/itinerary_files.h"
#include "app/families/routes/map_files.h"
#include "app/families/run_reader.h"
#include "app/families/tours/edited_spec.h"
#include "app/families/tours/route_files.h"
#include "app/families/tours/route_options.h"
#include "app/families/tours/table_problem.h"
#include "app/families/tours/time_zones.h"
#include "app/families/tours/tour_file.h"
#include "app/families/tours/tsplib.h"
#include "app/io/pattern.h"
#include "gpu/tours/family.h"

namespace evoscope {
namespace {

Problem tourProblemOf(TourProblem tour, const Reading& reading)
{
    shapeRoute(tour, reading.declare, reading.warnings);
    return problemOf(reading.input.title(), std::move(tour));
}

Problem readRandomCities(const Reading& reading)
{
    const std::string& name = reading.input.name;
    const Parameter size{.key = "The N of random:N", .type = Parameter::Type::Integer, .low = 1, .high = mostCities};
    const int cities = std::stoi(size.canonical(name.substr(name.find(':') + 1)));
    i64 instance = 1;
    reading.declare.integer("instance", instance, 0, 1'000'000'000,
                            "Which set of random cities. The seed does not move them.");
    return tourProblemOf(randomCities(cities, instance), reading);
}

Problem readWorld(const Reading& reading)
{
    return tourProblemOf(readTimeZones(timeZoneTable, reading.input.text()), reading);
}

Problem readTsplibFile(const Reading& reading)
{
    const Input& input = reading.input;
    return tourProblemOf(readTsplib(input.name, input.text(), input.isLegacy(), reading.declare, reading.warnings),
                         reading);
}

Problem readTourTable(const Reading& reading)
{
    return problemOf(reading.input.title(), readTableProblem(reading));
}

std::string timeZoneText()
{
    if (std::error_code ignored; !exists(Path(timeZoneTable), ignored))
        throw InputError(timeZoneTable, 0, "this table is missing. Install the package tzdata.");
    return readFile(timeZoneTable);
}

/// From a tour file, an exported table, or a run's champion.
std::vector<int> readRoute(const Path& path, const Problem& problem)
{
    const int cities = problem.as<TourProblem>().size();
    if (!isRunPath(path)) {
        const std::string text = decodeText(path, readFile(path));
        const bool isTable = extensionOf(path) == ".csv" && Pattern(R"(^[^\n]*\b[Rr]ow\b)").find(text);
        return isTable ? readRouteCsv(path, text, problem.as<TourProblem>()) : readTour(path, text, cities);
    }
    std::vector<int> route = storedChampion<TourProblem, TourSnapshot>(path).route;
    if (int(route.size()) != cities)
        throw InputError(path, 0, "its champion is not a route through " + std::to_string(cities) + " cities.");
    return route;
}

std::string exportRouteCsv(const ExportSource& source)
{
    const TourProblem& tour = source.setup.problem.as<TourProblem>();
    return tour.travel ? writeItineraryCsv(source) : writeRouteCsv(tour, source.snapshot.as<TourSnapshot>().route);
}

std::string exportTourFile(const ExportSource& source)
{
    const Problem& problem = source.setup.problem;
    return writeTour(problem.name, problem.as<TourProblem>(), source.snapshot.as<TourSnapshot>().route);
}

Json summariseRoute(const Problem& problem, const Snapshot& snapshot, bool)
{
    const TourProblem& tour = problem.as<TourProblem>();
    return tour.travel || !tour.columns.leftOut.empty()
               ? travelKeysOf(itineraryOf(tour, snapshot.as<TourSnapshot>().route))
               : Json::object();
}

bool isOnEarth(const Problem& problem)
{
    return problem.as<TourProblem>().isGeographic;
}

Json routeAsGenome(const Problem&, const Snapshot& snapshot)
{
    Json stops = Json::array();
    for (const int stop : snapshot.as<TourSnapshot>().route)
        stops.push_back(stop + 1);
    return {{"stops", stops}};
}

Json scoreRoute(const Scoring& scoring, const Setup& setup)
{
    const TourProblem& tour = setup.problem.as<TourProblem>();
    const std::vector<int> route = readRoute(scoring.solution, setup.problem);
    requireAllowed(scoring.solution, tour, route);
    return {{"score", numberOf(tour.length(route))}};
}

}

FamilyIo tourIo()
{
    constexpr const char* degrees = "latitudes and longitudes";
    return {
        .family = &tourFamily(),
        .builtIns = {{"world", "A tour of the cities that time zones are named after", "time-zones", timeZoneText},
                     {"random:N", "A tour of N cities spread over a square", "random"}},
        .typicalProblem = "random:100",
        .formats =
            {{"random", readRandomCities},
             {"time-zones", readWorld},
             {"tsplib", readTsplibFile, {".tsp", ".atsp"}, {"edge_weight_type", "node_coord_section", "tour_section"}},
             {formats::table, readTourTable}},
        .exports = {{".csv", "Route as a table", exportRouteCsv},
                    {".xlsx", "Route as a workbook", writeItineraryWorkbook},
                    {".tour", "Route for TSPLIB", exportTourFile},
                    {".geojson", "Route as GeoJSON", writeGeoJson, true, isOnEarth, degrees},
                    {".gpx", "Route as GPX", writeGpx, true, isOnEarth, degrees}},
        .score = scoreRoute,
        .genomeOf = routeAsGenome,
        .warmStartOf = [](const Problem&,
                          const Snapshot& snapshot) { return stopListOf(snapshot.as<TourSnapshot>().route); },
        .summarise = summariseRoute,
        .requireSolution =
            [](const Problem& problem, const Snapshot& snapshot) {
                requirePassable(problem.as<TourProblem>(), snapshot.as<TourSnapshot>().route);
            },
        .isWarmStartText = isStopList,
        .readWarmStart = [](const Path& path, const Problem& problem) { return stopListOf(readRoute(path, problem)); },
        .specOfDraft = [](const Setup& setup,
                          const std::any& draft) { return editedSpec(setup, std::any_cast<const TourDraft&>(draft)); }};
}

}
