// Reads constant JSON as BigQuery does. The result is empty if the JSON or the path is not understood.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "analysis/state/scalar.h"

namespace prunelint {

// Evaluates JSON_VALUE for a path such as `$.a.b`.
std::optional<Scalar> scalar_in_json(const Scalar& json, std::string_view path);

// Evaluates a field access such as `json.a.b`, whose result is JSON again.
std::optional<Scalar> member_of_json(const Scalar& json, std::span<const std::string_view> keys);

}  // namespace prunelint
