#include "app/families/roads/road_rules.h"

#include "gpu/core/text.h"

#include <charconv>
#include <map>
#include <span>

namespace evoscope {
namespace {

bool isAmong(std::string_view word, std::initializer_list<std::string_view> words)
{
    return std::ranges::find(words, word) != words.end();
}

/// Of a value such as "30 mph"; 0 if it begins with none.
double leadingNumber(std::string_view text)
{
    double number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number > 0 && number < 1000 ? number : 0;
}

/// From the most specific to the most general.
std::span<const char* const> accessKeys(TravelMode mode)
{
    static const std::array<std::vector<const char*>, 3> keys{
        {{"motorcar", "motor_vehicle", "vehicle", "access"}, {"bicycle", "vehicle", "access"}, {"foot", "access"}}};
    return keys[int(mode)];
}

enum class RoadAccess { Unsaid, Open, Private, Closed };

/// `suffix` may name a direction.
RoadAccess accessOf(const OsmTags& tags, TravelMode mode, const std::string& suffix = {})
{
    for (const char* key : accessKeys(mode)) {
        const std::string_view value = suffix.empty() ? tags(key) : tags((key + suffix).c_str());
        if (value.empty())
            continue;
        RoadAccess access = RoadAccess::Closed;
        for (const std::string& word : split(value, ';')) {
            if (isAmong(trimmed(word),
                        {"yes", "permissive", "designated", "hov", "dismount", "use_sidepath", "discouraged"}))
                access = RoadAccess::Open;
            if (isAmong(trimmed(word),
                        {"private", "delivery", "destination", "customers", "permit", "residents", "unknown"}))
                access = std::min(access, RoadAccess::Private);
        }
        return access;
    }
    return RoadAccess::Unsaid;
}

/// In km/h, by car, by bike and on foot. 0 where a way of that kind is closed unless its tags open it.
float usualSpeed(std::string_view highway, TravelMode mode)
{
    static const std::map<std::string_view, std::array<float, 3>> speeds{
        {"motorway", {90, 0, 0}},       {"motorway_link", {45, 0, 0}},   {"trunk", {85, 0, 0}},
        {"trunk_link", {40, 0, 0}},     {"primary", {65, 15, 5}},        {"primary_link", {30, 15, 5}},
        {"secondary", {55, 15, 5}},     {"secondary_link", {25, 15, 5}}, {"tertiary", {40, 15, 5}},
        {"tertiary_link", {20, 15, 5}}, {"unclassified", {25, 15, 5}},   {"residential", {25, 15, 5}},
        {"living_street", {10, 12, 5}}, {"service", {15, 15, 5}},        {"road", {0, 15, 5}},
        {"track", {0, 12, 5}},          {"cycleway", {0, 15, 5}},        {"path", {0, 12, 5}},
        {"pedestrian", {0, 5, 5}},      {"footway", {0, 5, 5}},          {"steps", {0, 0, 3}},
        {"bridleway", {0, 0, 0}}};
    const auto found = speeds.find(highway);
    return found == speeds.end() ? -1 : found->second[int(mode)];
}

double speedLimit(const OsmTags& tags, const char* directed)
{
    for (const char* key : {"maxspeed:advisory", directed, "maxspeed", "source:maxspeed", "maxspeed:type"}) {
        const std::string_view value = tags(key);
        if (const double number = leadingNumber(value); number > 0)
            return value.ends_with("mph") ? 1.609 * number : number;
        for (const auto& [zone, limit] : {std::pair(":urban", 50),
                                          {":rural", 90},
                                          {":trunk", 110},
                                          {":motorway", 130},
                                          {"none", 140},
                                          {"nsl_single", 96},
                                          {"nsl_dual", 112},
                                          {"walk", 7},
                                          {":living_street", 7}}) {
            if (value.ends_with(zone))
                return limit;
        }
    }
    return 0;
}

/// The most that a car does on it.
float surfaceSpeed(const OsmTags& tags)
{
    static const std::map<std::string_view, float> speeds{
        {"compacted", 80},    {"fine_gravel", 80},  {"paving_stones", 60}, {"bricks", 60},   {"sett", 40},
        {"gravel", 40},       {"unpaved", 40},      {"ground", 40},        {"dirt", 40},     {"grass", 40},
        {"wood", 40},         {"pebblestone", 40},  {"cobblestone", 30},   {"earth", 20},    {"sand", 20},
        {"mud", 10},          {"grade1", 60},       {"grade2", 40},        {"grade3", 30},   {"grade4", 25},
        {"grade5", 20},       {"intermediate", 80}, {"bad", 40},           {"very_bad", 20}, {"horrible", 10},
        {"very_horrible", 5}, {"impassable", 0}};
    float speed = 200;
    for (const char* key : {"surface", "tracktype", "smoothness"}) {
        if (const auto found = speeds.find(tags(key)); found != speeds.end())
            speed = std::min(speed, found->second);
    }
    return speed;
}

/// 1 along the way's nodes, -1 against them, and 0 for both.
int directionOf(const OsmTags& tags, TravelMode mode)
{
    std::string_view oneway;
    for (const char* key : accessKeys(mode))
        oneway = oneway.empty() ? tags(("oneway:" + std::string(key)).c_str()) : oneway;
    const bool hasContraflow = std::ranges::any_of(std::array{"cycleway", "cycleway:left", "cycleway:right"},
                                                   [&](const char* key) { return tags(key).starts_with("opposite"); });
    if (oneway.empty() && (mode == TravelMode::Foot || (mode == TravelMode::Bike && hasContraflow)))
        return 0;
    oneway = oneway.empty() ? tags("oneway") : oneway;
    if (oneway.empty())
        return int(isAmong(tags("junction"), {"roundabout", "circular"}) || tags("highway") == "motorway");
    return oneway == "-1" ? -1 : int(isAmong(oneway, {"yes", "1", "true"}));
}

bool isTooSmallForCars(const OsmTags& tags)
{
    return std::ranges::any_of(
        std::array{std::pair("maxheight", 2.0), std::pair("maxwidth", 1.9), std::pair("maxweight", 2.0)},
        [&](const auto& need) {
            const double limit = leadingNumber(tags(need.first));
            return limit > 0 && limit < need.second;
        });
}

float reluctanceOf(const OsmTags& tags, bool isTwoWay)
{
    const double width = leadingNumber(tags("width"));
    const bool isNarrow = isTwoWay && (leadingNumber(tags("lanes")) == 1 || (width > 0 && width <= 3));
    if (isNarrow || isAmong(tags("service"), {"alley", "parking", "parking_aisle", "driveway", "drive-through"}))
        return 2;
    return isTwoWay && ((width > 0 && width < 6) || tags("lane_markings") == "no") ? 1.3f : 1;
}

}

std::optional<Road> roadOf(const OsmTags& tags, TravelMode mode)
{
    const bool isFerry = tags("route") == "ferry";
    float speed = isFerry ? 0 : usualSpeed(tags("highway"), mode);
    const RoadAccess access = speed < 0 ? RoadAccess::Closed : accessOf(tags, mode);
    const bool isCar = mode == TravelMode::Car;
    const bool hasRoadworks =
        mode != TravelMode::Foot && !isAmong(tags("construction"), {"", "no", "minor", "widening"});
    if (access == RoadAccess::Closed || hasRoadworks || tags("oneway") == "reversible" || tags("impassable") == "yes" ||
        (isCar && (tags("area") == "yes" || tags("service") == "emergency_access" || isTooSmallForCars(tags))))
        return std::nullopt;
    // access=yes does not make a footway a road, nor a motorway a footway.
    const bool isInvited =
        access == RoadAccess::Open && (!tags(accessKeys(mode)[0]).empty() || (isCar && !tags("motor_vehicle").empty()));
    if (isInvited && mode == TravelMode::Bike)
        speed = std::max(speed, 12.f);
    if (speed == 0 && (isInvited || (isFerry && !isCar)))
        speed = mode == TravelMode::Foot && !isFerry ? 5 : 10;
    if (speed == 0 || (isCar && tags("highway") == "steps"))
        return std::nullopt;

    const int direction = directionOf(tags, mode);
    Road road{.reluctance = isCar ? reluctanceOf(tags, direction == 0) : 1,
              .isPrivate = u16(access == RoadAccess::Private),
              .isFerry = u16(isFerry)};
    for (const int side : {0, 1}) {
        const double limit = isCar ? speedLimit(tags, side == 0 ? "maxspeed:forward" : "maxspeed:backward") : 0;
        const bool isClosed = direction == (side == 0 ? -1 : 1) ||
                              accessOf(tags, mode, side == 0 ? ":forward" : ":backward") == RoadAccess::Closed;
        road.speeds[side] = isClosed ? 0 : std::min(limit > 0 ? float(0.8 * limit) : speed, surfaceSpeed(tags));
    }
    return road.speeds[0] + road.speeds[1] > 0 ? std::optional(road) : std::nullopt;
}

float delayOf(const OsmTags& tags, TravelMode mode)
{
    const std::string_view barrier = tags("barrier");
    const RoadAccess access = accessOf(tags, mode);
    if (access == RoadAccess::Closed)
        return INFINITY;
    if (access != RoadAccess::Unsaid || barrier.empty())
        return tags("highway") == "traffic_signals" ? 2 : 0;
    if (mode != TravelMode::Car)
        return isAmong(barrier, {"wall", "fence", "hedge"}) ||
                       (mode == TravelMode::Bike && isAmong(barrier, {"stile", "turnstile"}))
                   ? INFINITY
                   : 0;
    if (isAmong(barrier, {"gate", "lift_gate"}))
        return 60;
    const bool isPassable = isAmong(barrier, {"no", "entrance", "arch", "cattle_grid", "border_control", "toll_booth",
                                              "sally_port", "height_restrictor"}) ||
                            tags("bollard") == "rising" || isAmong(tags("kerb"), {"lowered", "flush"}) ||
                            (barrier == "kerb" && tags("highway") == "crossing");
    return isPassable && !isTooSmallForCars(tags) ? 0 : INFINITY;
}

std::optional<bool> turnRuleOf(const OsmTags& tags, TravelMode mode)
{
    if (mode == TravelMode::Foot || !tags("type").starts_with("restriction"))
        return std::nullopt;
    std::string_view rule;
    for (const char* key : accessKeys(mode)) {
        rule = rule.empty() ? tags(("restriction:" + std::string(key)).c_str()) : rule;
        for (const std::string& exempt : split(tags("except"), ';')) {
            if (trimmed(exempt) == key)
                return std::nullopt;
        }
    }
    rule = rule.empty() ? tags("restriction") : rule;
    if (rule.ends_with("_on_red") || !(rule.starts_with("only_") || rule.starts_with("no_")))
        return std::nullopt;
    return rule.starts_with("only_");
}

double turnSeconds(double angle, TravelMode mode)
{
    const double share = angle / std::numbers::pi;
    // Next to nothing for a slight bend, about four seconds for a right angle, and twice that for a sharp turn.
    return mode == TravelMode::Foot ? 0 : (mode == TravelMode::Car ? 8.5 : 4) / (1 + std::exp(6.5 - 13 * share));
}

std::optional<MapFeature> lineFeatureOf(const OsmTags& tags)
{
    const std::string_view highway = tags("highway");
    if (tags("natural") == "coastline" ||
        (isAmong(tags("waterway"), {"river", "canal", "stream"}) && tags("tunnel").empty()))
        return MapFeature::Stream;
    if (isAmong(highway, {"motorway", "trunk", "primary", "secondary"}))
        return MapFeature::MainRoad;
    if (usualSpeed(highway, TravelMode::Car) < 0 || tags("footway") == "sidewalk" || tags("footway") == "crossing" ||
        tags("area") == "yes")
        return std::nullopt;
    return (usualSpeed(highway, TravelMode::Car) > 0 && highway != "service") || highway == "pedestrian"
               ? MapFeature::Street
               : MapFeature::Path;
}

std::optional<MapFeature> areaFeatureOf(const OsmTags& tags)
{
    if (tags("natural") == "water" || tags("waterway") == "riverbank" ||
        isAmong(tags("landuse"), {"reservoir", "basin"}))
        return MapFeature::Water;
    if (isAmong(tags("leisure"), {"park", "garden"}) || tags("natural") == "wood" ||
        isAmong(tags("landuse"), {"forest", "grass", "cemetery", "recreation_ground", "village_green"}))
        return MapFeature::Park;
    return std::nullopt;
}

}
