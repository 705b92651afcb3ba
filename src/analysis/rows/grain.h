#pragma once

#include <optional>
#include <vector>

#include "analysis/rows/loaded.h"

// Works out the sets of columns on which rows are unique, and whether a key is one of them.
namespace prunelint {

// A test that keeps the first rows of each group by a rank.
struct Pick {
  const ast::Expr* rank;
  const Relation* select;  // This one computes the rank.
  bool keeps_several = false;

  bool keeps_ties() const;
  ast::List<const ast::Expr*> terms() const;
};

// The picks that the select's own conditions make, on ranks of its own or of its inputs.
std::vector<Pick> picks_of(Graph& graph, const Relation& select);

// Sets the source's grain, and the step that leaves several rows for one key if there is one.
void compare_grain_with_key(const LoadedRows& loaded, RowFacts& facts);

}  // namespace prunelint
