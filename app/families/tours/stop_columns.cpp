#include "app/families/tours/stop_columns.h"

#include "app/families/tours/coordinate_pairs.h"
#include "gpu/core/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace evoscope {
namespace {

enum class Role { None, X, Y, Latitude, Longitude, Name, Id, Address };

Role roleOfWord(const std::string& word)
{
    static const std::map<std::string, Role> roles = [] {
        std::map<std::string, Role> all;
        for (const auto& [role, words] : std::initializer_list<std::pair<Role, const char*>>{
                 {Role::X, "x xcoord xcoordinate coordx xpos posx easting rechtswert"},
                 {Role::Y, "y ycoord ycoordinate coordy ypos posy northing hochwert"},
                 {Role::Latitude, "lat latitude latitud latitudine breite breitengrad breedtegraad"},
                 {Role::Longitude, "lon lng long longitude longitud longitudine länge laenge längengrad lengtegraad"},
                 {Role::Name, "name nom nombre nome naam label title stop city town place location site customer "
                              "station ort stadt ville ciudad"},
                 {Role::Id, "id no nr number node index code"},
                 {Role::Address, "address addr street postcode zip adresse straße strasse plz"}}) {
            for (const std::string& known : split(words, ' '))
                all[known] = role;
        }
        return all;
    }();
    return roles.contains(word) ? roles.at(word) : Role::None;
}

/// "stop_lat", "decimalLatitude" and "X (m)" say what they hold in one of their words.
Role roleOf(std::string_view heading)
{
    std::string spaced;
    char before = ' ';
    for (const char letter : heading.substr(0, 80)) {
        const bool isUpper = letter >= 'A' && letter <= 'Z';
        if (isUpper && before >= 'a' && before <= 'z')
            spaced += ' ';
        spaced += isUpper || (letter >= 'a' && letter <= 'z') || u8(letter) >= 0x80 ? letter : ' ';
        before = letter;
    }
    std::vector<Role> roles;
    for (const std::string& word : split(lowercase(spaced), ' '))
        roles.push_back(roleOfWord(word));
    const auto has = [&](Role role) { return std::ranges::count(roles, role) > 0; };
    if ((has(Role::Latitude) && has(Role::Longitude)) || (has(Role::X) && has(Role::Y)))
        return Role::None;
    if (has(Role::Name) && lowercase(heading).find("name") != std::string::npos)
        return Role::Name;
    for (const Role role : {Role::Latitude, Role::Longitude, Role::X, Role::Y, Role::Id, Role::Name, Role::Address}) {
        if (has(role))
            return role;
    }
    return Role::None;
}

std::vector<int> columnsWith(const Table& table, Role role)
{
    std::vector<int> columns;
    for (int column = 0; column < int(table.header().size()); ++column) {
        if (roleOf(table.header()[column]) == role)
            columns.push_back(column);
    }
    return columns;
}

/// Those with numbers, or else text, in at least half of their first rows.
std::vector<int> columnsHolding(const Table& table, bool wantsNumbers)
{
    const int sampled = std::min(table.rows(), 100);
    std::vector<int> columns;
    for (int column = 0; column < table.columns(); ++column) {
        int count = 0;
        for (int row = 0; row < sampled; ++row) {
            const std::string_view cell = table.cell(row, column);
            count += !cell.empty() && (isNumber(cell) || cell.find("°") != std::string_view::npos) == wantsNumbers;
        }
        if (2 * count >= sampled)
            columns.push_back(column);
    }
    return columns;
}

bool countsRows(const Table& table, int column)
{
    const auto first = parseInteger(table.cell(0, column));
    for (int row = 0; row < table.rows(); ++row) {
        if ((first != 0 && first != 1) || parseInteger(table.cell(row, column)) != *first + row)
            return false;
    }
    return true;
}

int coordinateColumn(const Table& table, Role role, const std::string& key, const std::string& given)
{
    if (!given.empty())
        return table.findColumn(key, given);
    const std::vector<int> columns = columnsWith(table, role);
    if (columns.size() > 1)
        table.doubt(-1, fmt::format("both {} and {} may be the {}. Choose one, as in {}=#{}.",
                                    table.titleOf(columns[0]), table.titleOf(columns[1]), key, key, columns[0] + 1));
    return columns.empty() ? -1 : columns.front();
}

int nameColumn(const Table& table, const std::string& given, std::optional<int> pairs = {})
{
    if (!given.empty())
        return lowercase(given) == "none" ? -1 : table.findColumn("name", given);
    std::vector<int> named = columnsWith(table, Role::Name);
    std::vector<int> texts = columnsHolding(table, false);
    std::erase(named, pairs);
    std::erase(texts, pairs);
    for (const int column : named) {
        if (lowercase(table.header()[column]).find("name") != std::string::npos)
            return column;
    }
    for (const std::vector<int>& columns : {named, texts, columnsWith(table, Role::Id)}) {
        if (!columns.empty())
            return columns.front();
    }
    return -1;
}

StopColumns guessColumns(const Table& table)
{
    std::vector<int> numbers = columnsHolding(table, true);
    if (numbers.size() < 2 ||
        (!columnsWith(table, Role::Address).empty() &&
         std::ranges::all_of(numbers, [&](int column) { return roleOf(table.header()[column]) != Role::None; })))
        throw table.error(-1, "the table has no two columns of coordinates. Addresses are not looked up: add latitude "
                              "and longitude with a geocoder, or x and y, each in a column of its own. To learn to "
                              "predict a column instead, set label.");
    if (numbers.size() == 3 && countsRows(table, numbers.front()))
        numbers.erase(numbers.begin());
    if (numbers.size() > 2 || !table.header().empty())
        table.doubt(-1, fmt::format("{} which columns hold the coordinates. Set x and y, or latitude and longitude, as "
                                    "in x=#{} y=#{}. To learn to predict a column instead, set label.",
                                    table.header().empty() ? "no header says" : "the headings do not say",
                                    numbers[0] + 1, numbers[1] + 1));
    return {.across = numbers[0], .up = numbers[1]};
}

/// Whether the keys, the headings or the numbers point to coordinates in columns of their own.
bool hasCoordinateColumns(const Table& table, const StopKeys& keys)
{
    for (const std::string& key : {keys.x, keys.y, keys.latitude, keys.longitude}) {
        if (!key.empty())
            return !table.columnsCalled(key).empty() ||
                   parseOrdinal(key).value_or(table.columns() + 1) <= table.columns();
    }
    const auto has = [&](Role role) { return !columnsWith(table, role).empty(); };
    if (table.header().empty())
        return columnsHolding(table, true).size() >= 2;
    return (has(Role::X) && has(Role::Y)) || (has(Role::Latitude) && has(Role::Longitude));
}

/// The two that splitPairs() has made of the column `pairs`.
StopColumns columnsOfPairs(Table& table, int pairs, PairOrder order)
{
    const int first = table.columns() - 2;
    const std::string halves = fmt::format("{} holds both coordinates, which are now columns {} and {}",
                                           table.titleOf(pairs), first + 1, first + 2);
    if (order == PairOrder::Unknown)
        table.doubt(-1, fmt::format("{0}. Say what they are, as in latitude=#{1} longitude=#{2}, or x=#{1} y=#{2}.",
                                    halves, first + 1, first + 2));
    const bool isTurned = order == PairOrder::LatitudeFirst;
    if (order != PairOrder::XY)
        table.warn(-1,
                   fmt::format("{}: {}. If they are not degrees, set x=#{} y=#{}.", halves,
                               isTurned ? "latitude and longitude" : "longitude and latitude", first + 1, first + 2));
    return {.across = first + isTurned, .up = first + !isTurned, .isGeographic = order != PairOrder::XY};
}

StopColumns coordinateColumns(const Table& table, const StopKeys& keys)
{
    const bool saysPlane = !(keys.x + keys.y).empty();
    const bool saysEarth = !(keys.latitude + keys.longitude).empty();
    if (saysPlane && saysEarth)
        throw InputError("Set x and y, or latitude and longitude, but not both.");

    StopColumns plane;
    StopColumns earth{.isGeographic = true};
    if (!saysEarth) {
        plane.across = coordinateColumn(table, Role::X, "x", keys.x);
        plane.up = coordinateColumn(table, Role::Y, "y", keys.y);
    }
    if (!saysPlane) {
        earth.across = coordinateColumn(table, Role::Longitude, "longitude", keys.longitude);
        earth.up = coordinateColumn(table, Role::Latitude, "latitude", keys.latitude);
    }
    const auto isWhole = [](const StopColumns& pair) { return pair.across >= 0 && pair.up >= 0; };
    if (isWhole(plane) && isWhole(earth))
        table.doubt(-1, fmt::format("the table has x and y as well as latitude and longitude. Choose, with x=#{} or "
                                    "latitude=#{}.",
                                    plane.across + 1, earth.up + 1));
    if (keys.namesCoordinates() && !isWhole(plane) && !isWhole(earth))
        table.doubt(-1, saysPlane ? "set both x and y." : "set both latitude and longitude.");

    StopColumns columns = isWhole(earth) ? earth : isWhole(plane) ? plane : guessColumns(table);
    if (columns.across == columns.up)
        table.doubt(-1, table.titleOf(columns.up) + " cannot be both coordinates.");
    columns.isChosen = keys.namesCoordinates();
    return columns;
}

}

void StopKeys::declare(Declarations& declare)
{
    declare.text("x", x, "The heading or number of the column of x. Empty finds it.");
    declare.text("y", y, "The heading or number of the column of y. Empty finds it.");
    declare.text("latitude", latitude, "The heading or number of the column of latitudes. Empty finds it.");
    declare.text("longitude", longitude, "The heading or number of the column of longitudes. Empty finds it.");
    declare.text("name", name, "The heading or number of the column of names, or none. Empty finds it.");
    declare.text("row", row, "The column that exports give as each stop's row. Empty counts the rows.");
}

StopColumns findStopColumns(Table& table, const StopKeys& keys)
{
    table.findHeader([&](std::string_view cell) {
        const Role role = roleOf(cell);
        return (role != Role::None && role <= Role::Longitude) ||
               (!cell.empty() && !isNumber(cell) &&
                (cell == keys.x || cell == keys.y || cell == keys.latitude || cell == keys.longitude));
    });
    const auto pairs = hasCoordinateColumns(table, keys) ? std::nullopt : findPairColumn(table);
    const PairOrder order = pairs ? splitPairs(table, *pairs) : PairOrder::Unknown;
    StopColumns columns =
        pairs && !keys.namesCoordinates() ? columnsOfPairs(table, *pairs, order) : coordinateColumns(table, keys);
    if (!keys.row.empty())
        columns.row = table.findColumn("row", keys.row);
    columns.name = nameColumn(table, keys.name, pairs);
    return columns;
}

void suggestColumns(const Table& table, TablePreview& preview)
{
    std::vector<int> numbers = columnsHolding(table, true);
    if (numbers.size() > 2 && countsRows(table, numbers.front()))
        numbers.erase(numbers.begin());
    numbers.insert(numbers.end(), {0, 1});
    const auto firstWith = [&](Role role, int otherwise) {
        const std::vector<int> columns = columnsWith(table, role);
        return columns.empty() ? otherwise : columns.front();
    };
    preview.isGeographic = firstWith(Role::Latitude, -1) >= 0;
    preview.isLearnt = !preview.isGeographic && firstWith(Role::X, -1) < 0 && columnsHolding(table, true).size() >= 4;
    preview.across = firstWith(preview.isGeographic ? Role::Longitude : Role::X, numbers[0]);
    preview.up = firstWith(preview.isGeographic ? Role::Latitude : Role::Y, numbers[1]);
    preview.name = nameColumn(table, {});
}

}
