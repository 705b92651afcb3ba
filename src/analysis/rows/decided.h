#pragma once

#include <unordered_map>
#include <unordered_set>

#include "analysis/rows/loaded.h"

namespace prunelint {

// The columns that have one value for each value of a key. In doubt a column counts as such, which keeps
// rules quiet.
class Decided {
 public:
  explicit Decided(Graph& graph) : graph_(graph) {}

  // The key is computed from each column behind the value.
  void hold(const ast::Expr& value, Scope& scope);
  // A column that equals a decided value is decided too.
  void follow_equalities(Scope& scope);

  bool decides(const ast::Expr& value, Scope& scope);
  bool holds_name(std::string_view name) const { return names_.contains(name); }
  ColumnList held_columns_of(const Relation& relation) const;
  // Whether the key may come from an element of one of the scope's arrays, or from its offset.
  bool may_hold_an_element(const Scope& scope) const;
  // Whether the key is made in a way that hides its columns.
  bool is_in_doubt() const { return is_in_doubt_; }

 private:
  bool decides(const Column& column);

  Graph& graph_;
  std::unordered_set<const Column*> held_;
  std::unordered_map<const Relation*, ColumnList> by_owner_;
  std::unordered_set<std::string_view, NameHash, NameEqual> names_;
  std::unordered_map<const Column*, bool> known_;
  bool is_in_doubt_ = false;
};

}  // namespace prunelint
