// Values that are fixed while a statement runs.
#pragma once

#include <optional>
#include <string_view>

#include "analysis/names/context.h"

namespace prunelint {

// The expression must not depend on a row. What is not understood is an anchor of its own.
Point evaluate(Context& context, const ast::Expr& expr, Scope& scope);

// The same for one side of a comparison with a value of `type` (and `format`, if that is text that
// spells a time), with the SQL to repeat it. Empty if it depends on a row or is no such value.
std::optional<Point> bound_value(Context& context, const ast::Expr& expr, Scope& scope, Type type,
                                 std::string_view format = {});

// The same for an element of a list, where a template hole may stand for several.
std::optional<Point> listed_value(Context& context, const ast::Expr& expr, Scope& scope, Type type,
                                  std::string_view format = {});

std::optional<int64_t> integer_value(Context& context, const ast::Expr& expr, Scope& scope);

// The value of one column of a subquery that gives one row.
Point column_value(Context& context, const Column& column);

}  // namespace prunelint
