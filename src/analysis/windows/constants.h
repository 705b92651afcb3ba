// Evaluates expressions whose value is fixed while a statement runs.
#pragma once

#include <optional>
#include <string_view>

#include "analysis/names/context.h"
#include "analysis/values/transform.h"

namespace prunelint {

// The expression must not depend on a row. Any part that is not understood becomes an opaque anchor.
Point evaluate(Context& context, const ast::Expr& expr, Scope& scope);

// Evaluates a value that is compared with one of `type` (and `format`, for a time held as text), and keeps
// SQL that repeats it. Returns nothing if it depends on a row or cannot be such a value.
std::optional<Point> bound_value(Context& context, const ast::Expr& expr, Scope& scope, Type type,
                                 std::string_view format = {});

// Works like `bound_value` for an element of a list, where a template hole may stand for several.
std::optional<Point> listed_value(Context& context, const ast::Expr& expr, Scope& scope, Type type,
                                  std::string_view format = {});

std::optional<int64_t> integer_value(Context& context, const ast::Expr& expr, Scope& scope);

// The value of one column of a subquery that gives one row.
Point column_value(Context& context, const Column& column);

// Returns the index of the child that a date function or a sum works on.
size_t main_operand(const ast::Expr& expr);

// Returns nothing unless the layer keeps order and all its other arguments are constants.
std::optional<Transforms> transforms_of(Context& context, const Layer& layer, Type input);
std::optional<Transforms> transforms_of(Context& context, const WrappedColumn& carrier);

}  // namespace prunelint
