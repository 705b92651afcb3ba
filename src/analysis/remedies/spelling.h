// From windows back to SQL.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "analysis/names/context.h"

namespace prunelint {

// The same values with ends of that type, if they can be had exactly.
std::optional<ValueRange> retyped(ValueRange window, Type type);

// Widened to whole partitions, and by one more where the clock was read in an earlier statement.
// An upper end that cannot be kept is dropped.
std::optional<ValueRange> rounded_outward(ValueRange window, const Partitioning& partitions, Type type);

struct Predicate {
  std::string sql;
  bool compound = false;  // has an AND outside parentheses
};

// Empty if an end cannot be spelled. An OR comes in parentheses.
std::optional<Predicate> spell(const ValueRange& window, const std::string& column_sql, bool lower_case);

// The predicate, with the expressions that the ends of its window are spelled from.
Bound bound_from(const Predicate& predicate, const ValueRange& window);

// Whether each variable in the window's spelling still has that value, and no column of `table` or `scope`
// hides it.
bool means_the_same(Context& context, const ValueRange& window, uint32_t variables_version,
                    const Table& table, Scope* scope);

// Whether a table in the scope, or in one around it, may have columns that nothing lists. Any of them would
// hide a variable of its name.
bool may_have_other_columns(Graph& graph, const Scope& scope);

// What has to hold for the window's ends to be written in `scope`, or with a null one in a DELETE from
// `table`.
std::vector<Assumption> assumptions_of_copy(Graph& graph, const ValueRange& window, const Table& table,
                                            const Scope* scope);

// Replacing such text would lose a comment.
bool holds_comment(std::string_view sql);

}  // namespace prunelint
