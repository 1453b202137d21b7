#include "app/families/roads/extract.h"

#include "app/families/roads/road_rules.h"
#include "app/io/packing.h"
#include "gpu/core/activity.h"
#include "gpu/core/text.h"

#include <fmt/format.h>
#include <osmium/area/assembler.hpp>
#include <osmium/area/multipolygon_manager.hpp>
#include <osmium/handler/node_locations_for_ways.hpp>
#include <osmium/index/map/sparse_mem_array.hpp>
#include <osmium/io/gzip_compression.hpp>
#include <osmium/io/pbf_input.hpp>
#include <osmium/io/xml_input.hpp>
#include <osmium/visitor.hpp>
#include <span>
#include <unordered_map>

namespace evoscope {
namespace {

OsmTags tagsOf(const osmium::OSMObject& object)
{
    return [&object](const char* key) { return std::string_view(object.tags().get_value_by_key(key, "")); };
}

Location locationOf(const osmium::NodeRef& node)
{
    return {node.x(), node.y()};
}

/// Calls `use` for each stretch of a way that has two or more nodes within the extract.
void forEachStretch(const osmium::NodeRefList& nodes, const auto& use)
{
    const auto isKnown = [](const osmium::NodeRef& node) { return node.location().valid(); };
    for (const osmium::NodeRef* end = nodes.begin(); end != nodes.end();) {
        const osmium::NodeRef* const first = std::find_if(end, nodes.end(), isKnown);
        end = std::find_if_not(first, nodes.end(), isKnown);
        if (end - first > 1)
            use(std::span(first, end));
    }
}

class NetworkCollector : public osmium::handler::Handler {
public:
    explicit NetworkCollector(TravelMode mode) : m_mode(mode) {}

    void node(const osmium::Node& node)
    {
        if (const float delay = node.tags().empty() ? 0 : delayOf(tagsOf(node), m_mode); delay > 0)
            m_delays[node.id()] = delay;
    }

    void way(const osmium::Way& way)
    {
        if (const auto feature = lineFeatureOf(tagsOf(way)))
            draw(*feature, way.nodes());
        std::optional<Road> road = roadOf(tagsOf(way), m_mode);
        if (!road)
            return;
        road->way = way.id();
        forEachStretch(way.nodes(), [&](std::span<const osmium::NodeRef> stretch) {
            for (const osmium::NodeRef& node : stretch) {
                const auto [known, isNew] = m_indices.try_emplace(node.ref(), int(network.nodes.size()));
                if (isNew)
                    network.nodes.push_back(
                        {locationOf(node), m_delays.contains(node.ref()) ? m_delays[node.ref()] : 0});
                network.paths.values.push_back(known->second);
            }
            network.paths.ends.push_back(std::ssize(network.paths.values));
            network.roads.push_back(*road);
        });
    }

    void relation(const osmium::Relation& relation)
    {
        const std::optional<bool> isOnly = turnRuleOf(tagsOf(relation), m_mode);
        if (!isOnly)
            return;
        std::map<std::string_view, std::vector<i64>> ways;
        TurnRule rule{.isOnly = int(*isOnly)};
        for (const osmium::RelationMember& member : relation.members()) {
            if (member.type() == osmium::item_type::way)
                ways[member.role()].push_back(member.ref());
            else if (std::string_view(member.role()) == "via" && m_indices.contains(member.ref()))
                rule.via = m_indices[member.ref()];
        }
        if ((rule.via < 0) == ways["via"].empty() || ways["from"].size() * ways["to"].size() + ways["via"].size() > 50)
            return;
        for (const i64 from : ways["from"]) {
            for (const i64 to : ways["to"]) {
                std::vector<i64> chain = ways["via"];
                chain.insert(chain.begin(), from);
                chain.push_back(to);
                network.rules.push_back(rule);
                appendRow(network.ruleWays, chain);
            }
        }
    }

    void area(const osmium::Area& area)
    {
        const std::optional<MapFeature> feature = areaFeatureOf(tagsOf(area));
        if (!feature)
            return;
        for (const osmium::OuterRing& ring : area.outer_rings()) {
            draw(*feature, ring);
            for (const osmium::InnerRing& hole : area.inner_rings(ring)) {
                if (feature == MapFeature::Water)
                    draw(MapFeature::Island, hole);
            }
        }
    }

    RoadNetwork network;

private:
    void draw(MapFeature feature, const osmium::NodeRefList& nodes)
    {
        forEachStretch(nodes, [&](std::span<const osmium::NodeRef> stretch) {
            std::vector<Location> shape(stretch.size());
            std::ranges::transform(stretch, shape.begin(), locationOf);
            network.map.add(feature, shape);
        });
    }

    TravelMode m_mode;
    std::unordered_map<i64, float> m_delays;
    std::unordered_map<i64, int> m_indices;
};

RoadNetwork collectNetwork(const osmium::io::File& file, TravelMode mode)
{
    osmium::TagsFilter filter(false);
    for (const char* key : {"natural", "landuse", "leisure", "waterway"})
        filter.add_rule(true, key);
    osmium::area::MultipolygonManager<osmium::area::Assembler> areas({}, filter);
    osmium::relations::read_relations(file, areas);

    using Index = osmium::index::map::SparseMemArray<osmium::unsigned_object_id_type, osmium::Location>;
    Index published;
    Index drafted; // Editors number new nodes below zero.
    osmium::handler::NodeLocationsForWays<Index, Index> locations(published, drafted);
    locations.ignore_errors(); // An extract cuts ways off at its edge.
    NetworkCollector collector(mode);
    auto& assembler = areas.handler([&](osmium::memory::Buffer&& buffer) { osmium::apply(buffer, collector); });
    osmium::io::Reader reader(file, osmium::io::read_meta::no);
    while (osmium::memory::Buffer buffer = reader.read()) {
        throwIfCancelled();
        osmium::apply(buffer, locations, collector, assembler);
    }
    reader.close();
    return std::move(collector.network);
}

}

RoadNetwork readExtract(const Path& path, TravelMode mode)
{
    if (std::error_code ignored; !is_regular_file(path, ignored))
        throw InputError(path, 0,
                         "there is no such file. roads must name an .osm.pbf file, or a server as http://HOST:PORT.");
    const Activity activity("Reading the roads");
    RoadNetwork network;
    try {
        // The library would download a name that looks like a URL, but not an absolute one.
        const bool isXml = extensionOf(withoutGz(path)) == ".osm";
        network = collectNetwork(osmium::io::File(absolute(path), !isXml                       ? "pbf"
                                                                  : extensionOf(path) == ".gz" ? "osm.gz"
                                                                                               : "osm"),
                                 mode);
    } catch (const Cancelled&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw InputError(path, 0,
                         "this computer has too little memory for it. Cut a smaller extract with `osmium extract`.");
    } catch (const osmium::out_of_order_error&) {
        throw InputError(path, 0, "its contents are not in order. Sort them with `osmium sort`.");
    } catch (const std::exception& error) {
        throw InputError(path, 0,
                         "this is not a whole extract of OpenStreetMap (" + abbreviated(error.what(), 100) + ").");
    }
    if (network.roads.empty())
        throw InputError(path, 0, "the extract has no road for this way of travelling.");
    return network;
}

RoadNetwork cachedExtract(const Path& path, TravelMode mode)
{
    constexpr int edition = 1; // Of the rules and of the layout.
    std::error_code ignored;
    const Path folder = userFolder("XDG_CACHE_HOME", ".cache") / "evoscope/roads";
    const Path file =
        folder / sha256(fmt::format("{} {}", weakly_canonical(path, ignored).string(), int(mode))).substr(0, 32);
    const std::string stamp = fmt::format("{} {} {}\n", edition, file_size(path, ignored),
                                          last_write_time(path, ignored).time_since_epoch().count());
    try {
        const std::string bytes = readFile(file);
        const std::string_view frame = std::string_view(bytes).substr(bytes.find('\n', stamp.size()) + 1);
        if (bytes.starts_with(fmt::format("{}{}\n", stamp, checksumOf({frame}))))
            return loaded<RoadNetwork>(unflattened(decompressed(frame, 1L << 36)), "network");
    } catch (const InputError&) { // NOLINT(bugprone-empty-catch): there is none yet.
    }
    RoadNetwork network = readExtract(path, mode);
    try {
        Archive archive;
        store(archive, "network", network);
        const std::string frame = compressed(flattened(archive));
        create_directories(folder, ignored);
        writeFile(file, fmt::format("{}{}\n", stamp, checksumOf({frame})) + frame);
    } catch (const std::runtime_error&) { // NOLINT(bugprone-empty-catch): the cache only saves time.
    }
    return network;
}

}
