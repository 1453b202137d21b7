#include "app/families/roads/example_city.h"

#include "gpu/core/random.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

constexpr int avenues = 33; ///< They run north.
constexpr int streets = 23;
constexpr int southBank = 11; ///< The river runs between this street and the next.

/// In blocks, from the south-western corner.
Location onPlan(double east, double north)
{
    const double bend = 1.1 * std::sin(east / 4.5) * std::exp(-std::pow((north - southBank - 0.5) / 9, 2));
    const double x = 210 * (east + 0.55 * std::sin(north / 3.7) + 0.02 * north);
    const double y = 190 * (north + bend);
    return Location::of({-20 + x / 78'600, 45 + y / 111'195});
}

struct CityPark {
    int east, north, width, height;
};

constexpr CityPark cityParks[]{{5, 15, 4, 3}, {21, 3, 3, 4}, {25, 16, 3, 2}, {10, 4, 2, 2}, {17, 13, 2, 1}};

bool isInPark(double east, double north)
{
    return std::ranges::any_of(cityParks, [&](const CityPark& park) {
        return east > park.east && east < park.east + park.width && north > park.north &&
               north < park.north + park.height;
    });
}

bool isMainLine(int line, bool runsEast)
{
    return runsEast ? line % 6 == 2 : line % 8 == 4;
}

/// The road from a corner to the next one to the east or to the north.
bool hasRoad(int east, int north, bool runsEast)
{
    const double x = east + (runsEast ? 0.5 : 0);
    const double y = north + (runsEast ? 0 : 0.5);
    if (x > avenues - 1 || y > streets - 1)
        return false;
    if (isMainLine(runsEast ? north : east, runsEast))
        return true;
    const double remoteness = std::hypot(x / (avenues - 1) - 0.5, y / (streets - 1) - 0.5);
    return !isInPark(x, y) && y != southBank + 0.5 && remoteness < 0.56 &&
           Random(1, east, 2 * north + int(runsEast), Purpose::Cities).below(100) >= 40 * remoteness * remoteness + 3;
}

void drawArea(StreetMap& map, MapFeature feature, double west, double south, double width, double height)
{
    std::vector<Location> outline;
    const int steps = int(4 * width);
    for (int step = 0; step <= steps; ++step)
        outline.push_back(onPlan(west + width * step / steps, south));
    for (int step = steps; step >= 0; --step)
        outline.push_back(onPlan(west + width * step / steps, south + height));
    map.add(feature, outline);
}

void addCityRoad(RoadNetwork& city, int east, int north, bool runsEast, TravelMode mode)
{
    const int line = runsEast ? north : east;
    const bool isMain = isMainLine(line, runsEast);
    const float speed = std::array{isMain ? 36.f : 20.f, 15.f, 5.f}[int(mode)];
    Road road{.way = std::ssize(city.roads), .speeds = {speed, speed}};
    if (!isMain && mode == TravelMode::Car && std::abs(east - avenues / 2) < 7 && std::abs(north - streets / 2) < 6)
        road.speeds[line % 2] = 0;
    const std::array ends{north * avenues + east, north * avenues + east + (runsEast ? 1 : avenues)};
    city.roads.push_back(road);
    appendRow(city.paths, ends);
    city.map.add(isMain ? MapFeature::MainRoad : MapFeature::Street,
                 std::array{city.nodes[ends[0]].place, city.nodes[ends[1]].place});
}

}

RoadNetwork exampleCity(TravelMode mode)
{
    RoadNetwork city;
    for (int north = 0; north < streets; ++north) {
        for (int east = 0; east < avenues; ++east)
            city.nodes.push_back({onPlan(east, north)});
    }
    for (int corner = 0; corner < streets * avenues; ++corner) {
        for (const bool runsEast : {true, false}) {
            if (hasRoad(corner % avenues, corner / avenues, runsEast))
                addCityRoad(city, corner % avenues, corner / avenues, runsEast, mode);
        }
    }
    drawArea(city.map, MapFeature::Water, -20, southBank + 0.18, avenues + 40, 0.64);
    for (const CityPark& park : cityParks)
        drawArea(city.map, MapFeature::Park, park.east + 0.08, park.north + 0.08, park.width - 0.16,
                 park.height - 0.16);
    return city;
}

std::string exampleOrders()
{
    constexpr std::array kinds{"Bakery", "Café", "Grocer", "School", "Hotel", "Clinic", "Kiosk", "Office"};
    constexpr std::array windows{"08:00-10:00", "09:00-12:00", "10:00-13:00", "after 11:00"};
    constexpr std::array notes{"Ring at the side door", "Call ten minutes ahead", "Collect the empty crates"};
    const auto coordinates = [](double east, double north) {
        const Point place = onPlan(east, north).degrees();
        return fmt::format("{:.5f},{:.5f}", place.y, place.x);
    };
    std::string text = "Name,Address,Latitude,Longitude,Weight (kg),Service (min),Window,Notes\n"
                       "Depot,1200 Street 9," +
                       coordinates(12.5, 8) + ",,,,\n";
    Random random(1, 0, 0, Purpose::Cities);
    int east = 0;
    int north = 0;
    for (int order = 1; order <= 90; ++order) {
        for (bool isPlaced = order % 30 == 0; !isPlaced;) { // A few orders share an address.
            east = 2 + random.below(avenues - 5);
            north = 2 + random.below(streets - 4);
            isPlaced = hasRoad(east, north, true);
        }
        const int weight = 10 + 5 * random.below(12);
        const unsigned window = random.below(10);
        const unsigned note = random.below(12);
        text += fmt::format("{} {},{} Street {},{},{},{},{},{}\n", kinds[random.below(kinds.size())], order,
                            100 * east + 50, north + 1, coordinates(east + 0.5, north), weight, 4 + weight / 10,
                            window < windows.size() ? windows[window] : "", note < notes.size() ? notes[note] : "");
    }
    return text;
}

}
