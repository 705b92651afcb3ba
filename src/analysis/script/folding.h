// Works out the constants that steer a script: its options, and the conditions on them.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "analysis/names/context.h"
#include "analysis/state/scalar.h"

namespace prunelint {

// Returns the expression's value, or nothing unless that is certain.
std::optional<Scalar> folded(Context& context, const ast::Expr& expr, Scope& scope);

// Compares as SQL's `=` does. Returns nothing if either side is unknown.
std::optional<Scalar> equality_of(const std::optional<Scalar>& a, const std::optional<Scalar>& b);

// Whether the expression is JSON that holds `"run_mode": "full"`, whatever its other members are.
bool asks_for_full_run(Context& context, const ast::Expr& expr, Scope& scope);

// Evaluates JSON_VALUE for a path such as `$.a.b`.
std::optional<Scalar> scalar_in_json(const Scalar& json, std::string_view path);

// Evaluates a field access such as `json.a.b`, whose result is JSON again.
std::optional<Scalar> member_of_json(const Scalar& json, std::span<const std::string_view> keys);

}  // namespace prunelint
