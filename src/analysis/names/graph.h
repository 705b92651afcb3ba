#pragma once

#include <cstddef>
#include <forward_list>
#include <unordered_map>
#include <vector>

#include "analysis/names/relation.h"
#include "syntax/arena.h"
#include "text/input_limits.h"

namespace prunelint {

// Owns the relations of one statement, and counts the work spent on it.
class Graph {
 public:
  explicit Graph(ScriptState& script_state) : script(script_state) {}

  Relation& add_relation(Relation::Kind kind);
  Scope& add_scope(Relation& owner, Scope* outer);
  Source& add_source(Relation& relation);
  Column& add_column(Relation& owner, std::string_view name);

  // Tells a node from every other in the statement. Unlike its address, it is the same on every run.
  uint64_t number_of(const void* node) {
    return numbers_.try_emplace(node, numbers_.size() + 1).first->second;
  }

  // Throws LimitExceeded once the statement has taken too much work.
  void spend(size_t steps = 1) {
    work_ += steps;
    if (work_ > limits::kAnalysisSteps) refuse_work();
  }

  // A subquery in an expression. Its selects are those at [first_select, end_select) in `selects`.
  struct Subquery {
    Relation* relation;
    Scope* around;
    size_t first_select;
    size_t end_select;
  };

  ScriptState& script;
  std::vector<Relation*> scans;
  std::vector<Relation*> selects;
  std::vector<Relation*> results;  // the statement's own queries
  std::unordered_map<const ast::Query*, Subquery> subqueries;
  std::unordered_map<const ast::Expr*, Binding> bindings;

  // USING (x) stands for an equality whose two names each look at one side of the join.
  struct JoinSide {
    Scope* scope;
    size_t begin;
    size_t end;
  };
  Arena synthetic;
  std::unordered_map<const ast::Expr*, JoinSide> using_sides;

 private:
  friend class Descent;

  [[noreturn]] static void refuse_work();

  std::forward_list<Relation> relations_;
  std::forward_list<Scope> scopes_;
  std::forward_list<Source> sources_;
  std::forward_list<Column> columns_;
  std::unordered_map<const void*, uint64_t> numbers_;
  size_t work_ = 0;
  size_t descent_ = 0;
};

// Guards a walk that follows expressions from one relation into the next, where their depths add up.
class Descent {
 public:
  explicit Descent(Graph& graph);
  Descent(const Descent&) = delete;
  Descent& operator=(const Descent&) = delete;
  ~Descent() { --graph_.descent_; }

 private:
  Graph& graph_;
};

[[noreturn]] void refuse_chain();

// Whether the statement reads the relation at all, which it does not for an unused CTE.
bool is_live(Relation& relation);

}  // namespace prunelint
