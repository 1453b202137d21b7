#include "app/families/tours/tsplib.h"

#include "app/families/tours/forbidden_legs.h"
#include "app/families/tours/tsplib_words.h"

#include <array>
#include <fmt/format.h>
#include <map>
#include <numbers>
#include <set>

namespace evoscope {
namespace {

struct WeightType {
    Metric metric;
    int dimensions;
    bool isRounded = true;
};

const std::map<std::string, WeightType> weightTypes{
    {"EUC_2D", {Metric::Euclidean, 2}}, {"EUC_3D", {Metric::Euclidean, 3}},
    {"CEIL_2D", {Metric::Ceiling, 2}},  {"MAN_2D", {Metric::Manhattan, 2}},
    {"MAN_3D", {Metric::Manhattan, 3}}, {"MAX_2D", {Metric::Maximum, 2}},
    {"MAX_3D", {Metric::Maximum, 3}},   {"ATT", {Metric::Att, 2}},
    {"GEO", {Metric::Geo, 2}},          {"XRAY1", {Metric::Xray1, 3}},
    {"XRAY2", {Metric::Xray2, 3}},      {"EXPLICIT", {Metric::Matrix, 2}},
    {"GEOM", {Metric::Geom, 2}},        {"EXACT_2D", {Metric::Euclidean, 2, false}}};

/// TSPLIB writes degrees.minutes, and has a pi of its own.
double geoRadians(double value)
{
    const double degrees = std::trunc(value);
    return 3.141592 * (degrees + 5 * (value - degrees) / 3) / 180;
}

using Coordinates = std::vector<std::array<double, 3>>;

/// Why the coordinates do not seem to suit the weight type. Empty if they do.
std::string doubtAbout(const Coordinates& coordinates, const WeightType& type, double extent)
{
    const auto share = [&](auto holds) {
        return double(std::ranges::count_if(coordinates, holds)) / double(coordinates.size());
    };
    const auto fraction = [](double value) { return std::abs(value - std::trunc(value)); };
    if (type.metric == Metric::Geo || type.metric == Metric::Geom) {
        if (const auto odd = std::ranges::find_if(
                coordinates, [](const auto& city) { return std::abs(city[0]) > 90 || std::abs(city[1]) > 360; });
            odd != coordinates.end())
            return fmt::format("{} and {} are no latitude and longitude. If the cities lie in a plane, "
                               "EDGE_WEIGHT_TYPE should be EUC_2D.",
                               (*odd)[0], (*odd)[1]);
        if (type.metric == Metric::Geo &&
            share([&](const auto& city) { return std::max(fraction(city[0]), fraction(city[1])) > 0.605; }) > 0.3)
            return "GEO reads 52.30 as 52 degrees and 30 minutes, and many cities here have over 60 minutes. For "
                   "decimal degrees, EDGE_WEIGHT_TYPE should be GEOM.";
    } else if (type.isRounded && extent < 5 * std::sqrt(coordinates.size()) &&
               share([&](const auto& city) { return fraction(city[0]) > 0; }) > 0) {
        return "TSPLIB rounds each distance to a whole number, which swallows distances as short as these. Scale the "
               "coordinates up, or make the EDGE_WEIGHT_TYPE EXACT_2D.";
    }
    return {};
}

class TsplibReader {
public:
    TsplibReader(const std::string& name, std::string_view text, bool isLegacy, Declarations& declare,
                 std::vector<std::string>& warnings)
        : m_words(name, text), m_bytes(i64(text.size())), m_noRoad{.isLegacy = isLegacy}, m_declare(declare),
          m_warnings(warnings)
    {
    }

    TourProblem read()
    {
        const std::vector<Section> sections = readSpecification();
        const WordReader end = m_words;
        for (const Section& section : sections) {
            m_words = section.data;
            readSection(section.key);
            if (!atSectionEnd())
                refuse(uppercase(m_words.word()));
        }
        m_words = end;
        return assemble();
    }

private:
    struct Section {
        std::string key;
        WordReader data;
    };

    /// Sections are only found here, because the keywords that they depend on may come after them.
    std::vector<Section> readSpecification()
    {
        std::vector<Section> sections;
        bool awaitsData = false;
        for (std::string key; !(key = uppercase(m_words.word())).empty() && key != "EOF";) {
            if (key != "COMMENT" && !m_seen.insert(key).second)
                m_words.fail(key + " appears twice.");
            m_words.skipColon();
            if (key.ends_with("_SECTION")) {
                sections.push_back({key, m_words});
                awaitsData = true;
            } else {
                readEntry(key);
            }
            if (awaitsData)
                sections.back().data = m_words;
            if (awaitsData && !atSectionEnd()) {
                while (!atSectionEnd())
                    m_words.word();
                awaitsData = false;
            }
        }
        if (!m_words.word().empty())
            m_words.fail("there is more text after EOF.");
        return sections;
    }

    void readEntry(const std::string& key)
    {
        if (key == "NAME" || key == "COMMENT" || key == "NODE_COORD_TYPE" || key == "DISPLAY_DATA_TYPE")
            m_words.restOfLine();
        else if (key == "TYPE")
            m_problem.isAsymmetric = lookUpWord<bool>(m_words, key, {{"TSP", false}, {"ATSP", true}});
        else if (key == "DIMENSION")
            m_cities = m_words.integer(key, 1, mostCities);
        else if (key == "EDGE_WEIGHT_TYPE")
            m_type = lookUpWord(m_words, key, weightTypes);
        else if (key == "EDGE_WEIGHT_FORMAT")
            m_layout = lookUpWord(m_words, key, weightLayouts);
        else
            refuse(key);
    }

    void readSection(const std::string& key)
    {
        if (key == "NODE_COORD_SECTION")
            m_coordinates = readCoordinates(key, weightType(key).dimensions);
        else if (key == "DISPLAY_DATA_SECTION")
            m_display = readCoordinates(key, 2);
        else if (key == "EDGE_WEIGHT_SECTION")
            readMatrix(key);
        else if (key == "FIXED_EDGES_SECTION")
            readFixedEdges(key);
        else
            m_words.fail(inQuotes(key) + " is not supported, and leaving it out would change the problem.");
    }

    [[noreturn]] void refuse(const std::string& word) const
    {
        if (parseReal(word) && m_cities > 0)
            m_words.fail(fmt::format("there are more numbers than a DIMENSION of {} calls for.", m_cities));
        m_words.fail(inQuotes(word) + " is not a TSPLIB keyword, such as NAME, DIMENSION or NODE_COORD_SECTION.");
    }

    void warn(const std::string& cause) { m_warnings.push_back(m_words.name() + ": " + cause); }

    WeightType weightType(const std::string& section) const
    {
        if (!m_type)
            m_words.fail(section + " needs an EDGE_WEIGHT_TYPE, such as EUC_2D or EXPLICIT.");
        return *m_type;
    }

    int cityCount(const std::string& section) const
    {
        if (m_cities == 0)
            m_words.fail(section + " needs a DIMENSION, which is the number of cities.");
        return m_cities;
    }

    bool atSectionEnd() const
    {
        const std::string_view next = m_words.peek();
        if (next.empty() || next.front() < 'A')
            return next.empty();
        const std::string word = uppercase(next);
        return word == "EOF" || word == "NAME" || word == "COMMENT" || word == "TYPE" || word == "DIMENSION" ||
               word.find('_') != std::string::npos;
    }

    Coordinates readCoordinates(const std::string& section, int dimensions)
    {
        std::map<int, std::array<double, 3>> byId;
        while (int(byId.size()) < cityCount(section)) {
            if (atSectionEnd())
                m_words.fail(fmt::format("DIMENSION is {}, but {} holds {} cities.", m_cities, section, byId.size()));
            const int id =
                m_words.integer("a city's number", byId.contains(m_cities) ? 1 : 0, m_cities - byId.contains(0));
            if (byId.contains(id))
                m_words.fail(fmt::format("city {} appears twice.", id));
            int found = 0;
            for (; found < dimensions && !m_words.atLineEnd(); ++found)
                byId[id][found] = m_words.real("a coordinate");
            if (!m_type.value_or(WeightType()).isRounded && std::abs(byId[id][0]) + std::abs(byId[id][1]) >= 1e100)
                m_words.fail("a coordinate must be below 1e100.");
            if (found < dimensions || !m_words.atLineEnd())
                m_words.fail(fmt::format("a city's line must hold its number and {} coordinates.", dimensions));
        }
        m_countsFromZero |= byId.contains(0);
        Coordinates coordinates;
        for (const auto& entry : byId)
            coordinates.push_back(entry.second);
        return coordinates;
    }

    void readMatrix(const std::string& section)
    {
        const i64 cities = cityCount(section);
        if (weightType(section).metric != Metric::Matrix)
            m_words.fail(section + " needs the EDGE_WEIGHT_TYPE EXPLICIT.");
        if (!m_layout.lower && !m_layout.upper)
            m_words.fail(section + " needs an EDGE_WEIGHT_FORMAT, such as FULL_MATRIX.");
        if (cities > mostMatrixCities)
            m_words.fail(fmt::format("a matrix may have at most {} cities, not {}.", mostMatrixCities, cities));
        const i64 count = m_layout.cellCount(cities);
        const std::string shortfall =
            fmt::format("a DIMENSION of {} calls for {} weights, and the file holds fewer.", cities, count);
        if (2 * count > m_bytes)
            m_words.fail(shortfall);

        m_noRoad.declare(m_declare);
        m_weights.resize(cities * cities);
        m_layout.forEachCell(cities, [&](i64 row, i64 column) {
            if (atSectionEnd())
                m_words.fail(shortfall);
            const double weight = m_weights[row * cities + column] = readWeight();
            double& mirror = m_weights[column * cities + row];
            if (!m_layout.isFull())
                mirror = weight;
            else if (column < row && mirror != weight && !m_problem.isAsymmetric)
                m_words.fail(fmt::format("{} to {} costs {}, and the way back {}. For that, TYPE must be ATSP.",
                                         row + 1, column + 1, weight, mirror));
        });
    }

    double readWeight()
    {
        if (const std::string_view next = m_words.peek();
            std::isdigit(u8(next.back())) != 0 || !m_noRoad.isWordFor(next))
            return m_words.real("a weight");
        m_words.word();
        return INFINITY;
    }

    /// As the file numbers them, which is known only when all sections are read.
    void readFixedEdges(const std::string& section)
    {
        while (m_words.peek() != "-1" && !atSectionEnd()) {
            if (m_problem.fixedEdges.size() > 2 * std::size_t(mostCities))
                m_words.fail("there are more fixed edges than a route can use.");
            const int from = m_words.integer("a fixed edge's city", 0, cityCount(section));
            m_problem.fixedEdges.emplace_back(from, m_words.integer("a fixed edge's city", 0, m_cities));
        }
        if (m_words.peek() == "-1")
            m_words.word();
    }

    void numberCities()
    {
        const int first = m_countsFromZero ? 0 : 1;
        for (auto& [from, to] : m_problem.fixedEdges) {
            from -= first;
            to -= first;
            if (std::min(from, to) < 0 || std::max(from, to) >= m_cities)
                m_words.fail(fmt::format("a fixed edge's city must be from {} to {}.", first, m_cities - 1 + first));
        }
        if (!m_countsFromZero)
            return;
        for (int city = 0; city < m_cities; ++city)
            m_problem.names.push_back(std::to_string(city));
        warn("the cities count from 0, and keep those numbers as their names. Tour files count them from 1.");
    }

    TourProblem assemble()
    {
        if (m_seen.empty())
            m_words.fail("the file is empty.");
        const bool isMatrix = m_type && m_type->metric == Metric::Matrix;
        if (!m_type || (isMatrix ? m_weights.empty() : m_coordinates.empty()))
            m_words.fail(isMatrix ? "the file has no EDGE_WEIGHT_SECTION." : "the file has no NODE_COORD_SECTION.");

        numberCities();
        Distances<Host>& distances = m_problem.distances;
        distances.metric = m_type->metric;
        constexpr double radians = std::numbers::pi / 180;
        for (const auto& [x, y, z] : m_coordinates) {
            if (distances.metric == Metric::Geo)
                m_problem.addOnSphere(geoRadians(x), geoRadians(y));
            else if (distances.metric == Metric::Geom)
                m_problem.addOnSphere(x * radians, y * radians);
            else
                m_problem.places.push_back({x, y});
            if (m_type->dimensions == 3)
                distances.heights.push_back(z);
        }
        distances.cities = m_cities;
        if (!m_type->isRounded)
            m_problem.setPlane(m_problem.places);
        else if (!isMatrix && !m_problem.isGeographic)
            distances.points = m_problem.places;
        if (!m_display.empty()) {
            m_problem.places.clear();
            m_problem.isGeographic = false;
            for (const auto& [x, y, z] : m_display)
                m_problem.places.push_back({x, y});
        }
        if (isMatrix) {
            markForbiddenLegs(m_cities, m_weights, m_problem.names, m_noRoad,
                              [&](int, const std::string& cause) { warn(cause); });
            m_problem.setMatrix(m_cities, std::move(m_weights));
            return std::move(m_problem);
        }
        if (const std::string doubt = doubtAbout(m_coordinates, *m_type, m_problem.costBound()); !doubt.empty())
            warn(doubt);
        if (m_type->isRounded && !(m_problem.costBound() < double(largestCost)))
            m_words.fail(
                fmt::format("TSPLIB's whole distances must stay below {}. Scale the coordinates down.", largestCost));
        return std::move(m_problem);
    }

    WordReader m_words;
    i64 m_bytes;
    NoRoad m_noRoad;
    Declarations& m_declare;
    std::vector<std::string>& m_warnings;
    std::set<std::string> m_seen;
    int m_cities = 0;
    bool m_countsFromZero = false;
    std::optional<WeightType> m_type;
    WeightLayout m_layout{};
    Coordinates m_coordinates;
    Coordinates m_display;
    std::vector<double> m_weights;
    TourProblem m_problem;
};

}

TourProblem readTsplib(const std::string& name, std::string_view text, bool isLegacy, Declarations& declare,
                       std::vector<std::string>& warnings)
{
    return TsplibReader(name, text, isLegacy, declare, warnings).read();
}

}
