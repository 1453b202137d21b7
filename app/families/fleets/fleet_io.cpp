#include "app/families/fleets/fleet_readers.h"
#include "app/families/fleets/solution_file.h"
#include "app/families/roads/example_city.h"
#include "app/families/routes/itinerary_files.h"
#include "app/families/routes/map_files.h"
#include "app/families/run_reader.h"
#include "gpu/fleets/audit.h"
#include "gpu/fleets/family.h"
#include "gpu/fleets/plan_tables.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

void declareRounding(LegRounding& rounding, Declarations& declare)
{
    using enum LegRounding::Mode;
    const std::vector<std::string> names{"auto", "nearest", "tenths", "none"};
    const std::array<LegRounding, 4> kinds{rounding, {Nearest}, {Down, 10}, {}};
    int choice = 0;
    declare.choice("rounding", choice, names,
                   "Of each leg: to the nearest whole number, down to tenths, or not at all. auto follows the custom "
                   "for such a file.");
    if (const auto* usual = std::find(kinds.begin() + 1, kinds.end(), rounding); usual != kinds.end())
        declare.noteDetected("rounding", names[usual - kinds.begin()]);
    rounding = kinds[choice];
}

template <auto read>
Problem readFleet(const Reading& reading)
{
    FleetProblem fleet = read(reading);
    std::string optimum;
    std::string warmStart;
    if (!fleet.travel)
        declareRounding(fleet.rounding, reading.declare);
    reading.declare.text("optimum", optimum, "The best known cost, if there is one. The plots show the gap.");
    reading.declare.text("warm_start", warmStart, "A plan to begin from: a .sol file or an earlier run.");
    fleet.optimum = parseReal(optimum);
    if (!optimum.empty() && !fleet.optimum)
        throw SettingError("optimum", "optimum must be a number, not " + inQuotes(optimum) + ".");
    fleet.warmStart = readPlanText(warmStart, fleet);
    return problemOf(reading.input.title(), std::move(fleet));
}

FleetProblem generateFleet(const Reading& reading)
{
    const std::string& name = reading.input.name;
    const Parameter size{.key = "The N of fleet:N", .type = Parameter::Type::Integer, .low = 1, .high = mostStops};
    i64 instance = 1;
    reading.declare.integer("instance", instance, 0, 1'000'000'000, "Which set of stops. The seed does not move them.");
    return exampleFleet(std::stoi(size.canonical(name.substr(name.find(':') + 1))), instance);
}

FleetPlan championPlan(const Snapshot& snapshot)
{
    return snapshot.as<FleetSnapshot>().plan();
}

/// From a .sol file, or a run's champion.
FleetPlan readPlan(const Path& path, const Problem& problem)
{
    const FleetProblem& fleet = problem.as<FleetProblem>();
    if (!isRunPath(path))
        return readSolution(path, decodeText(path, readFile(path)), fleet);
    RunReader reader(path);
    const Problem& stored = reader.setup().problem;
    if (!stored.is<FleetProblem>() || stored.as<FleetProblem>().size() != fleet.size())
        throw InputError(path, 0, fmt::format("its champion is not a plan for {} stops.", fleet.stopCount()));
    return readSolution(path, writeSolution(stored.as<FleetProblem>(), championPlan(*reader.champion())), fleet);
}

Json auditKeys(const FleetProblem& fleet, const PlanAudit& audit, bool listsStops)
{
    Json unserved = Json::array();
    for (const UnservedStop& stop : audit.unserved)
        unserved.push_back({{"stop", fleet.nameOf(stop.site)}, {"required", stop.isRequired}, {"reason", stop.why()}});
    return {{"feasible", audit.isFeasible()},
            {"routes", audit.routes.size()},
            {"unserved", listsStops ? unserved : Json(unserved.size())}};
}

/// A sentence for each reason for which stops are left out.
std::vector<std::string> describeMissing(const FleetProblem& fleet, const PlanAudit& audit)
{
    constexpr std::size_t mostNames = 20;
    std::map<std::string, std::vector<std::string>> byReason;
    for (const UnservedStop& stop : audit.unserved) {
        if (stop.isRequired || !fleet.records.empty()) // A benchmark leaves out hundreds on purpose.
            byReason[stop.why()].push_back(fleet.nameOf(stop.site));
    }
    std::vector<std::string> sentences;
    for (auto& [reason, names] : byReason) {
        const std::size_t count = names.size();
        names.resize(std::min(count, mostNames));
        sentences.push_back(fmt::format("{} {}{} {} not served ({}).", count == 1 ? "Stop" : "Stops", joined(names),
                                        count > mostNames ? fmt::format(" and {} more", count - mostNames) : "",
                                        count == 1 ? "is" : "are", reason));
    }
    return sentences;
}

std::vector<std::string> reviewPlan(const Problem& problem, const Snapshot& snapshot)
{
    return describeMissing(problem.as<FleetProblem>(), auditPlan(problem.as<FleetProblem>(), championPlan(snapshot)));
}

void requireKeptLimits(const Problem& problem, const Snapshot& snapshot)
{
    if (const PlanAudit audit = auditPlan(problem.as<FleetProblem>(), championPlan(snapshot)); !audit.faults.empty())
        throw InputError("The best plan is no solution. " + audit.faults.front());
}

Json summarisePlan(const Problem& problem, const Snapshot& snapshot, bool asJson)
{
    const PlanAudit audit = auditPlan(problem.as<FleetProblem>(), championPlan(snapshot));
    Json keys = auditKeys(problem.as<FleetProblem>(), audit, asJson);
    keys.update(travelKeysOf(itineraryOf(problem.as<FleetProblem>(), championPlan(snapshot))));
    keys["best"] = numberOf(audit.cost); // Without the penalties that steer the search.
    return keys;
}

Json scorePlan(const Scoring& scoring, const Setup& setup)
{
    const FleetProblem& fleet = setup.problem.as<FleetProblem>();
    const PlanAudit audit = auditPlan(fleet, readPlan(scoring.solution, setup.problem));
    std::vector<std::string> broken = audit.faults;
    for (const UnservedStop& stop : audit.unserved) {
        if (stop.isRequired)
            broken.push_back("Stop " + fleet.nameOf(stop.site) + " is not served.");
    }
    std::ranges::for_each(broken, scoring.warn);
    Json result{{"score", numberOf(audit.cost)}};
    result.update(auditKeys(fleet, audit, true));
    result["broken"] = broken;
    return result;
}

Json planAsGenome(const Problem&, const Snapshot& snapshot)
{
    Json routes = Json::array();
    for (FleetRoute& route : championPlan(snapshot)) {
        for (int& stop : route.stops)
            ++stop;
        routes.push_back({{"vehicle", route.vehicle + 1}, {"stops", route.stops}});
    }
    return {{"routes", routes}};
}

std::string exportSolution(const ExportSource& source)
{
    return writeSolution(source.setup.problem.as<FleetProblem>(), championPlan(source.snapshot));
}

bool hasDegrees(const Problem& problem)
{
    return problem.as<FleetProblem>().isGeographic;
}

bool asksForFleet(const Input&, const Settings& settings)
{
    return std::ranges::any_of(std::array{"vehicles", "capacity"},
                               [&](const char* key) { return settings.contains(key) && !settings.at(key).empty(); });
}

}

FamilyIo fleetIo()
{
    const auto isExample = [](const Input& input, const Settings&) { return input.name.starts_with("fleet:"); };
    const auto isExampleDay = [](const Input& input, const Settings&) { return input.name == "deliveries"; };
    constexpr const char* degrees = "latitudes and longitudes";
    const auto hasVehicles = [](const Input& input, const Settings&) {
        return isVrplib(decodeText(input.name, std::string_view(input.content).substr(0, 1 << 16)));
    };
    return {
        .family = &fleetFamily(),
        .builtIns = {{"fleet:N", "A day's deliveries to N stops, by vans with capacities and time windows"},
                     {"deliveries", "Ninety orders for five vans, on the roads of an invented town", formats::builtIn,
                      exampleOrders}},
        .typicalProblem = "fleet:60",
        .formats = {{.name = formats::builtIn, .read = readFleet<generateFleet>, .claims = isExample},
                    {.name = formats::builtIn, .read = readFleet<readExampleOrders>, .claims = isExampleDay},
                    {.name = formats::table, .read = readFleet<readOrders>, .claims = asksForFleet},
                    {"tsplib", readFleet<readVrplib>, {".vrp"}, {"demand_section"}, hasVehicles},
                    {"solomon", readFleet<readSolomon>, {}, {"customercustno.xcoord."}}},
        .exports = {{".xlsx", "Plan as a workbook", writeItineraryWorkbook},
                    {".csv", "Plan as a table", writeItineraryCsv},
                    {".geojson", "Plan as GeoJSON", writeGeoJson, true, hasDegrees, degrees},
                    {".gpx", "Plan as GPX", writeGpx, true, hasDegrees, degrees},
                    {".sol", "Plan for VRPLIB", exportSolution}},
        .score = scorePlan,
        .genomeOf = planAsGenome,
        .warmStartOf = [](const Problem&, const Snapshot& snapshot) { return planTextOf(championPlan(snapshot)); },
        .summarise = summarisePlan,
        .review = reviewPlan,
        .requireSolution = requireKeptLimits,
        .isWarmStartText = isPlanText,
        .readWarmStart = [](const Path& path, const Problem& problem) { return planTextOf(readPlan(path, problem)); }};
}

}
