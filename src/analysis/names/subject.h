// A subject is the table column under analysis. A carrier is that column as an alias or function shows it.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "analysis/names/graph.h"

namespace prunelint {

// A function or operator around the column.
struct Layer {
  const ast::Expr* expr = nullptr;
  size_t operand = 0;  // The index of the child that holds the column.
  Scope* scope = nullptr;
};

struct WrappedColumn {
  ColumnRef ref;
  Type type = Type::kUnknown;  // The type of the column itself, before any layer.
  std::vector<Layer> layers;   // The innermost layer comes first.
};

struct TrackedColumn {
  const Source* source = nullptr;
  std::vector<WrappedColumn> carriers;
  bool clustered = false;
  bool sharded = false;
};

TrackedColumn subject_for(Graph& graph, const ColumnRef& ref);

// How the expression wraps the subject, if it holds it outside aggregates and subqueries.
std::optional<WrappedColumn> trace(Graph& graph, const ast::Expr& expr, Scope& scope,
                                   const TrackedColumn& subject);

// Finds the operands of an AND or OR that can bear on a subject, without a pass over all of them each time.
class JunctionIndex {
 public:
  std::vector<const ast::Expr*> operands_about(Graph& graph, const ast::Expr& junction, Scope& scope,
                                               const TrackedColumn& subject);

 private:
  struct Entry {
    std::unordered_map<const Column*, std::vector<size_t>> by_column;
    std::vector<size_t> about_anything;
  };

  std::unordered_map<const ast::Expr*, Entry> entries_;
};

// Whether a template hole in this test may stand for a column or a predicate, rather than for a value.
bool hole_hides_test(Graph& graph, const ast::Expr& test, Scope& scope);

ast::Compare flipped(ast::Compare compare);
ast::Compare negation(ast::Compare compare);

}  // namespace prunelint
