#include "app/families/fleets/fleet_readers.h"
#include "app/families/fleets/vrplib_fields.h"
#include "app/families/tours/forbidden_legs.h"

#include <set>

namespace evoscope {
namespace {

constexpr std::string_view vrplibKeys[]{"NAME",
                                        "TYPE",
                                        "DIMENSION",
                                        "EDGE_WEIGHT_TYPE",
                                        "EDGE_WEIGHT_FORMAT",
                                        "NODE_COORD_TYPE",
                                        "DISPLAY_DATA_TYPE",
                                        "SCALE",
                                        "DEMAND_DIMENSION",
                                        "NODE_COORD_SECTION",
                                        "DISPLAY_DATA_SECTION",
                                        "EDGE_WEIGHT_SECTION",
                                        "EDGE_DURATION_SECTION",
                                        "DEPOT_SECTION",
                                        "DEMAND_SECTION",
                                        "SERVICE_TIME",
                                        "SERVICE_TIME_SECTION",
                                        "TIME_WINDOW_SECTION",
                                        "PRIZE_SECTION",
                                        "VEHICLES",
                                        "SALESMEN",
                                        "DISTANCE",
                                        "CAPACITY",
                                        "CAPACITY_SECTION",
                                        "VEHICLES_DEPOT_SECTION",
                                        "VEHICLES_END_DEPOT_SECTION",
                                        "VEHICLES_SHIFT",
                                        "VEHICLES_SHIFT_SECTION",
                                        "VEHICLES_MAX_DURATION",
                                        "VEHICLES_MAX_DURATION_SECTION",
                                        "VEHICLES_MAX_DISTANCE",
                                        "VEHICLES_MAX_DISTANCE_SECTION",
                                        "VEHICLES_FIXED_COST",
                                        "VEHICLES_FIXED_COST_SECTION",
                                        "VEHICLES_UNIT_DISTANCE_COST",
                                        "VEHICLES_UNIT_DISTANCE_COST_SECTION"};

/// Whether routes end at their last stop. Other types have constraints or objectives that no keyword shows.
const std::map<std::string, bool> fleetKinds{
    {"VRP", false},    {"CVRP", false},    {"ACVRP", false},   {"DCVRP", false}, {"ADCVRP", false}, {"VRPTW", false},
    {"CVRPTW", false}, {"MDVRP", false},   {"MDVRPTW", false}, {"HFVRP", false}, {"HVRP", false},   {"HFVRPTW", false},
    {"PCVRP", false},  {"PCVRPTW", false}, {"OVRP", true},     {"OVRPTW", true}};

enum class LegKind { Euclidean, Exact, Floor, Ceiling, Explicit };

const std::map<std::string, LegKind> legKinds{{"EUC_2D", LegKind::Euclidean},
                                              {"EXACT_2D", LegKind::Exact},
                                              {"FLOOR_2D", LegKind::Floor},
                                              {"CEIL_2D", LegKind::Ceiling},
                                              {"EXPLICIT", LegKind::Explicit}};

class VrplibReader {
public:
    explicit VrplibReader(const Reading& reading)
        : m_reading(reading), m_text(reading.input.text()), m_fields(reading.input.name, m_text, vrplibKeys),
          m_size(m_fields.integer("DIMENSION", 2, mostStops + mostDepots)),
          m_isOpen(m_fields.has("TYPE") && choice("TYPE", fleetKinds)), m_legs(choice("EDGE_WEIGHT_TYPE", legKinds))
    {
    }

    FleetProblem read()
    {
        for (int site = 0; site < m_size; ++site)
            m_problem.sites.push_back({std::to_string(site + 1)});
        readDepots();
        readStops();
        readVehicles();
        readLegs();
        m_problem.rounding = usualRounding();
        return std::move(m_problem);
    }

private:
    using Row = VrplibFields::Row;

    template <class Value>
    Value choice(const std::string& key, const std::map<std::string, Value>& table) const
    {
        WordReader words = m_fields.at(key);
        return lookUpWord(words, key, table);
    }

    [[noreturn]] void fail(const Row& row, const std::string& cause) const
    {
        throw InputError(m_fields.name(), row.line, cause);
    }

    TimeWindow windowOf(const Row& row) const
    {
        if (std::isinf(row.cells[0]) || row.cells[1] < row.cells[0])
            fail(row, fmt::format("this window closes at {}, before it opens at {}.", row.cells[1], row.cells[0]));
        return {row.cells[0], row.cells[1]};
    }

    void readDepots()
    {
        if (m_fields.has("DEPOT_SECTION")) {
            WordReader words = m_fields.at("DEPOT_SECTION");
            while (!VrplibFields::atFieldEnd(words) && words.peek() != "-1" && std::ssize(m_depots) < mostDepots)
                m_depots.insert(words.integer("a depot's number", 1, m_size) - 1);
            if (words.peek() == "-1")
                words.word();
            VrplibFields::requireEnd(words,
                                     fmt::format("DEPOT_SECTION lists at most {} depots, and ends at -1.", mostDepots));
        }
        if (m_depots.empty())
            m_depots.insert(0);
        for (const int depot : m_depots)
            m_problem.sites[depot].isDepot = true;
        if (const int stops = m_problem.stopCount(); stops < 1 || stops > mostStops)
            m_fields.at("DIMENSION")
                .fail(fmt::format("there must be from 1 to {} stops beside the depots, not {}.", mostStops, stops));
    }

    void forEachSite(const std::string& key, VrplibFields::Shape shape, const auto& use)
    {
        shape.rows = m_size;
        shape.countKey = "DIMENSION";
        for (int site = 0; const Row& row : m_fields.table(key, shape))
            use(m_problem.sites[site++], row);
    }

    void readStops()
    {
        const auto refuseAtDepot = [&](const Site& site, const Row& row, const char* what) {
            if (site.isDepot && std::ranges::max(row.cells) > 0)
                fail(row, fmt::format("node {} is a depot, and {} there is not supported.", site.name, what));
        };
        forEachSite("DEMAND", {.mostColumns = mostMeasures}, [&](Site& site, const Row& row) {
            refuseAtDepot(site, row, "a demand");
            std::ranges::copy(row.cells, site.demand.begin());
            m_problem.measures = int(row.cells.size());
        });
        forEachSite("SERVICE_TIME", {}, [&](Site& site, const Row& row) {
            if (!m_fields.has("SERVICE_TIME"))
                refuseAtDepot(site, row, "a service time");
            site.service = site.isDepot ? 0 : row.cells[0];
        });
        forEachSite("TIME_WINDOW", {.fewestColumns = 2, .mostColumns = 2, .allowsInfinity = true},
                    [&](Site& site, const Row& row) { site.window = windowOf(row); });
        forEachSite("PRIZE", {}, [&](Site& site, const Row& row) {
            if (row.cells[0] > 0 && !site.isDepot)
                site.prize = row.cells[0];
        });
        if (m_fields.has("DEMAND_DIMENSION") &&
            m_fields.integer("DEMAND_DIMENSION", 1, mostMeasures) != m_problem.measures)
            m_fields.at("DEMAND_DIMENSION")
                .fail(fmt::format("each demand has {} values, which is not this.", m_problem.measures));
    }

    void readVehicles()
    {
        const char* const countKey = m_fields.has("VEHICLES") || !m_fields.has("SALESMEN") ? "VEHICLES" : "SALESMEN";
        const bool isCounted = m_fields.has(countKey);
        std::vector<VehicleType> vehicles(isCounted ? m_fields.integer(countKey, 1, mostVehicles) : 1,
                                          {.start = *m_depots.begin()});
        const auto forEachVehicle = [&](const std::string& key, VrplibFields::Shape shape, const auto& use) {
            if (!isCounted && m_fields.has(key + "_SECTION"))
                m_fields.at(key + "_SECTION").fail(key + "_SECTION needs VEHICLES, which is the number of its lines.");
            shape.rows = int(vehicles.size());
            shape.countKey = countKey;
            for (int index = 0; const Row& row : m_fields.table(key, shape))
                use(vehicles[index++], row);
        };
        const auto readEach = [&](const std::string& key, double VehicleType::* member, bool allowsInfinity) {
            forEachVehicle(key, {.allowsInfinity = allowsInfinity},
                           [&](VehicleType& type, const Row& row) { type.*member = row.cells[0]; });
        };
        const auto depotOf = [&](const Row& row) {
            if (row.cells[0] > m_size || row.cells[0] != int(row.cells[0]) || !m_depots.contains(int(row.cells[0]) - 1))
                fail(row, fmt::format("node {} is not in DEPOT_SECTION.", row.cells[0]));
            return int(row.cells[0]) - 1;
        };

        if (m_fields.has("DEMAND_SECTION") != (m_fields.has("CAPACITY") || m_fields.has("CAPACITY_SECTION")))
            fail({}, m_fields.has("DEMAND_SECTION") ? "the file has demands, but no CAPACITY."
                                                    : "the file has a CAPACITY, but no DEMAND_SECTION.");
        const int measures = m_problem.measures;
        forEachVehicle("CAPACITY", {.fewestColumns = measures, .mostColumns = measures, .allowsInfinity = true},
                       [](VehicleType& type, const Row& row) { std::ranges::copy(row.cells, type.capacity.begin()); });
        forEachVehicle("VEHICLES_DEPOT", {}, [&](VehicleType& type, const Row& row) { type.start = depotOf(row); });
        for (VehicleType& type : vehicles)
            type.end = m_isOpen ? std::nullopt : std::optional(type.start);
        forEachVehicle("VEHICLES_END_DEPOT", {}, [&](VehicleType& type, const Row& row) {
            type.end = row.cells[0] == 0 ? std::nullopt : std::optional(depotOf(row));
        });
        forEachVehicle("VEHICLES_SHIFT", {.fewestColumns = 2, .mostColumns = 2, .allowsInfinity = true},
                       [&](VehicleType& type, const Row& row) { type.shift = windowOf(row); });
        readEach("VEHICLES_MAX_DURATION", &VehicleType::longestDuration, true);
        readEach("VEHICLES_MAX_DISTANCE", &VehicleType::longestDistance, true);
        readEach("VEHICLES_FIXED_COST", &VehicleType::fixedCost, false);
        readEach("VEHICLES_UNIT_DISTANCE_COST", &VehicleType::distanceCost, false);
        // In CVRPLIB and LKH-3, this limit counts the service times too.
        const bool isDuration = std::ranges::any_of(m_problem.sites, [](const Site& site) { return site.service > 0; });
        forEachVehicle("DISTANCE", {.allowsInfinity = true}, [&](VehicleType& type, const Row& row) {
            double& limit = isDuration ? type.longestDuration : type.longestDistance;
            limit = row.cells[0] > 0 ? std::min(limit, row.cells[0]) : limit;
        });

        if (m_depots.size() > 1 && !m_fields.has("VEHICLES_DEPOT_SECTION"))
            m_reading.warnings.push_back(
                fmt::format("{}: there is no VEHICLES_DEPOT_SECTION, so all vehicles start at node {}.",
                            m_fields.name(), *m_depots.begin() + 1));
        for (VehicleType& type : vehicles) {
            type.shift = m_problem.shiftWithinDepots(type);
            m_problem.addVehicles(type, isCounted ? 1 : m_problem.stopCount());
            if (std::ssize(m_problem.types) > mostVehicleTypes)
                m_fields.at(countKey).fail(fmt::format("there may be at most {} types of vehicle.", mostVehicleTypes));
        }
    }

    void readLegs()
    {
        const auto readPlaces = [&](const std::string& key) {
            forEachSite(key, {.fewestColumns = 2, .mostColumns = 2, .least = -largestFleetNumber},
                        [](Site& site, const Row& row) { site.place = {row.cells[0], row.cells[1]}; });
        };
        readPlaces("NODE_COORD");
        if (m_fields.has("EDGE_DURATION_SECTION"))
            m_problem.times = readMatrix("EDGE_DURATION_SECTION");
        if (m_legs != LegKind::Explicit) {
            m_fields.at("NODE_COORD_SECTION");
            if (m_fields.has("EDGE_WEIGHT_SECTION"))
                m_fields.at("EDGE_WEIGHT_SECTION").fail("EDGE_WEIGHT_SECTION needs the EDGE_WEIGHT_TYPE EXPLICIT.");
            return;
        }

        readPlaces("DISPLAY_DATA");
        std::vector<double>& distances = m_problem.distances = readMatrix("EDGE_WEIGHT_SECTION");
        NoRoad noRoad;
        noRoad.declare(m_reading.declare);
        markForbiddenLegs(m_size, distances, {}, noRoad, [&](int, const std::string& cause) {
            m_reading.warnings.push_back(m_fields.name() + ": " + cause);
        });
        if (std::ranges::min(distances) < 0 || (!m_problem.times.empty() && std::ranges::min(m_problem.times) < 0))
            fail({}, "a leg is negative. If that marks a leg without a road, set no_road to it.");
        m_problem.arePlacesEstimated = !m_fields.has("NODE_COORD_SECTION") && !m_fields.has("DISPLAY_DATA_SECTION");
        if (m_problem.arePlacesEstimated) {
            const auto leg = [&](int from, int to) { return m_problem.distance(from, to); };
            for (int site = 0; const Point place : estimatePlaces(m_size, std::isinf(std::ranges::max(distances)), leg))
                m_problem.sites[site++].place = place;
        }
    }

    std::vector<double> readMatrix(const std::string& section) const
    {
        WordReader words = m_fields.at(section);
        const WeightLayout layout = choice("EDGE_WEIGHT_FORMAT", weightLayouts);
        const i64 size = m_size;
        if (!layout.lower && !layout.upper)
            words.fail(section + " needs an EDGE_WEIGHT_FORMAT, such as FULL_MATRIX.");
        if (size > mostMatrixSites)
            words.fail(fmt::format("a matrix may have at most {} nodes, not {}.", mostMatrixSites, size));
        const std::string need = fmt::format("a DIMENSION of {} calls for {} numbers in {}, and there are ", size,
                                             layout.cellCount(size), section);
        if (2 * layout.cellCount(size) > std::ssize(m_text))
            words.fail(need + "fewer.");

        const std::string what = "a leg";
        const double least = section == "EDGE_WEIGHT_SECTION" ? -largestFleetNumber : 0; // For marks of no road.
        std::vector<double> matrix(size * size);
        layout.forEachCell(size, [&](i64 row, i64 column) {
            if (VrplibFields::atFieldEnd(words))
                words.fail(need + "fewer.");
            const bool hasRoad = std::isalpha(u8(words.peek().front())) == 0;
            const double leg = hasRoad ? readAmount(words, what, least) : (words.word(), INFINITY);
            matrix[row * size + column] = row == column ? 0 : leg;
            if (!layout.isFull())
                matrix[column * size + row] = matrix[row * size + column];
        });
        VrplibFields::requireEnd(words, need + "more.");
        return matrix;
    }

    LegRounding usualRounding() const
    {
        using enum LegRounding::Mode;
        const int scale = m_fields.has("SCALE") ? m_fields.integer("SCALE", 1, 1'000'000) : 1;
        if (m_legs == LegKind::Floor || m_legs == LegKind::Ceiling)
            return {m_legs == LegKind::Floor ? Down : Up, scale};
        // Christofides', Golden's and Li's sets are exact, and show it by writing their coordinates with decimals.
        const auto hasDecimals = [&] {
            WordReader words = m_fields.at("NODE_COORD_SECTION");
            while (!VrplibFields::atFieldEnd(words)) {
                if (!parseInteger(words.word()))
                    return true;
            }
            return false;
        };
        const VehicleType& first = m_problem.types.front();
        if (m_legs != LegKind::Euclidean || m_isOpen || m_depots.size() > 1 || m_problem.types.size() > 1 ||
            first.fixedCost > 0 || m_fields.has("DISTANCE") || !m_problem.times.empty() || hasDecimals())
            return {};
        return m_fields.has("TIME_WINDOW_SECTION") && scale == 1 ? LegRounding{Down, 10} : LegRounding{Nearest, scale};
    }

    const Reading& m_reading;
    std::string m_text;
    VrplibFields m_fields;
    int m_size;
    bool m_isOpen;
    LegKind m_legs;
    std::set<int> m_depots;
    FleetProblem m_problem;
};

}

bool isVrplib(std::string_view start)
{
    bool hasVehicles = false;
    for (const std::string& text : split(uppercase(start), '\n')) {
        const std::string_view line = trimmed(text);
        if (line.starts_with("TYPE") && std::min(line.find("VRP"), line.find("TSP")) != std::string_view::npos)
            return line.find("VRP") < line.find("TSP");
        hasVehicles |=
            line.starts_with("CAPACITY") || line.starts_with("VEHICLES") || line.starts_with("DEMAND_SECTION");
    }
    return hasVehicles;
}

FleetProblem readVrplib(const Reading& reading)
{
    return VrplibReader(reading).read();
}

}
