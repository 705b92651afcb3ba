// What the structure of a statement shows about whether a source row carries the same partition value as the
// stored row with its key.
#pragma once

#include "analysis/plan/match_key.h"
#include "analysis/remedies/remedies.h"

namespace prunelint {

// How the condition of a statement ties a column of the target to the source.
struct Match {
  const ast::Expr* equal_to = nullptr;
  const ast::Expr* own_side = nullptr;
  bool is_strict = false;   // NULL matches nothing.
  bool is_ordered = false;  // It is compared with the source, and need not be equal.
};
Match match_on(Context& context, const Relation& statement, const ColumnRef& column);
// The same for conditions in another scope, such as that of an EXISTS.
Match match_in(Context& context, Scope& scope, const ColumnRef& column);

// Gives nothing if the SQL shows no sign of a move. `claimed` is the source's window for the column.
std::optional<KeyMove> find_key_move(const BoundRequest& request, const ColumnRef& column,
                                     const ValueRange& claimed);
// `SELECT * FROM upstream` moves a key wherever that model does. That is enough to withhold an edit.
std::optional<KeyMove> find_key_move_in_any_model(const BoundRequest& request, const ColumnRef& column,
                                                  const ValueRange& claimed);

// Whether the value looks as if it could change for a key. That is enough to withhold a bound from the data.
bool may_move(const BoundRequest& request, const ColumnRef& column);

Remedy cluster_on_key(const BoundRequest& request, KeyMove move);

}  // namespace prunelint
