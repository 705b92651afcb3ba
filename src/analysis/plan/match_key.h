// The key by which a MERGE, an UPDATE or a DELETE matches stored rows with those of its source.
#pragma once

#include <vector>

#include "analysis/names/graph.h"
#include "syntax/statement.h"

namespace prunelint {

// One equality between the target and the source.
struct KeyPart {
  const ast::Expr* test;
  const ast::Expr* stored;
  const ast::Expr* sent;
  std::string_view name;  // It is that of the target's column.
  bool matches_null = false;
};

// `scope` holds the condition. It is the statement's own, or that of its EXISTS.
std::vector<KeyPart> key_of(Graph& graph, Scope& scope, const Source& target);

// `SET valid_to = ... WHERE valid_to IS NULL` ends a stored version, which began before the source's row.
// `tests` are those that a matched row has met.
bool ends_a_version(Graph& graph, const ast::Assignment& update, const std::vector<const ast::Expr*>& tests,
                    Scope& scope, const Source& target);

// The equality that a conjunct stands for, also in its null-safe spellings. It is null for any other.
const ast::Expr* equality_in(const ast::Expr& conjunct);

}  // namespace prunelint
