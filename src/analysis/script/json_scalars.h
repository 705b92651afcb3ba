// BigQuery's reading of constant JSON. The result is empty for JSON or a path that is not understood.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "analysis/state/scalar.h"

namespace prunelint {

// As JSON_VALUE, for a path such as `$.a.b`.
std::optional<Scalar> scalar_in_json(const Scalar& json, std::string_view path);

// As `json.a.b`, which is JSON again.
std::optional<Scalar> member_of_json(const Scalar& json, std::span<const std::string_view> keys);

}  // namespace prunelint
