// Works out the window of values that a condition allows a column.
#pragma once

#include <vector>

#include "analysis/names/context.h"

namespace prunelint {

// Says whether `a.day = b.day` passes the window of one column on to the other.
enum class Joins : uint8_t { kIgnore, kFollow };

ValueRange window_under(Context& context, const ast::Expr& condition, Scope& scope,
                        const TrackedColumn& subject, Joins joins, bool negated = false);

// Whether a window on the column of that name is one of dates or times.
bool is_about_time(const ValueRange& window, std::string_view column);

// The date and time columns that a condition bounds.
std::vector<TimeFilter> time_filters_in(Context& context, const ast::Expr* condition, Scope& scope);

// Returns the time filters that every row of the scope meets.
const std::vector<TimeFilter>& time_filters(Context& context, Scope& scope);

}  // namespace prunelint
