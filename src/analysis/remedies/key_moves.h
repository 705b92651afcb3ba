// What the structure of a statement shows about whether a source row carries the same partition value as the
// stored row with its key.
#pragma once

#include "analysis/remedies/remedies.h"

namespace prunelint {

// How the condition of a statement ties a column of the target to the source.
struct Match {
  const ast::Expr* equal_to = nullptr;
  bool is_ordered = false;  // It is compared with the source, and need not be equal.
};
Match match_on(Context& context, const Relation& statement, const ColumnRef& column);

// Gives nothing if the SQL shows no sign of a move. `claimed` is the source's window for the column.
std::optional<KeyMove> find_key_move(const BoundRequest& request, const ColumnRef& column,
                                     const Window& claimed);

bool is_clustered_on_key(const BoundRequest& request);

}  // namespace prunelint
