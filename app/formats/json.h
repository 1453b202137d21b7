#pragma once

#include "gpu/core/text.h"

#include <nlohmann/json.hpp>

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

}
