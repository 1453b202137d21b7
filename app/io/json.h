#pragma once

#include "gpu/core/archive.h"
#include "gpu/core/text.h"

#include <nlohmann/json.hpp>
#include <utility>

namespace evoscope {

/// Keeps its keys in the order of writing. NaN becomes null.
using Json = nlohmann::ordered_json;

/// A whole number is written without a fraction.
inline Json numberOf(double value)
{
    return value == std::trunc(value) && std::abs(value) < 0x1p53 ? Json(i64(value)) : Json(value);
}

/// A file name need not be UTF-8, so what is not is replaced.
inline std::string toText(const Json& json, int indent = -1)
{
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// Reads an integer only from a number that it can hold. The library would cast any.
template <class Value, class = void>
struct CheckedReading : nlohmann::adl_serializer<Value> {};

template <class Value>
    requires std::same_as<Value, int> || std::same_as<Value, i64>
struct CheckedReading<Value> : nlohmann::adl_serializer<Value> {
    static void from_json(const auto& json, Value& value) // NOLINT(readability-identifier-naming)
    {
        const auto number = parseInteger(json.is_number() ? json.dump() : "");
        requireSound(number && std::in_range<Value>(*number), "a whole number");
        value = Value(*number);
    }
};

/// For reading files. A Json takes quadratic time over many keys, and copies deep values by recursion.
using StoredJson =
    nlohmann::basic_json<std::map, std::vector, std::string, bool, i64, u64, double, std::allocator, CheckedReading>;

/// What `read` makes of the parsed `text`. Any damage is an InputError about `what`.
auto readJson(std::string_view text, const std::string& what, const auto& read)
{
    try {
        return read(StoredJson::parse(text));
    } catch (const StoredJson::exception& error) {
        throw InputError(what + " is damaged (" + std::string(error.what()).substr(0, 200) + ")");
    }
}

/// For a number that may have been written as null.
inline double numberOr(const StoredJson& value, double otherwise)
{
    return value.is_null() ? otherwise : value.get<double>();
}

}
