// Finds the rows that a MERGE, UPDATE or DELETE is matched with, and the partition value that each carries.
#pragma once

#include "analysis/remedies/key_moves.h"

namespace prunelint {

struct Batch {
  const ast::FromItem* item = nullptr;  // It is null unless the statement is matched with one source.
  const Source* source = nullptr;
  Scope* scope = nullptr;  // This is the statement's own scope, or that of its EXISTS or IN subquery.
  Match match;
  const ast::Expr* value = nullptr;  // At most one of these two gives a source row's partition value.
  Column* column = nullptr;
};

Batch batch_of(const BoundRequest& request);

std::optional<Pairing> pairing_of(const BoundRequest& request);

}  // namespace prunelint
