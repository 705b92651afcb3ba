#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "analysis/names/graph.h"
#include "syntax/statement.h"

namespace prunelint {

// Builds the graph of one statement. Columns are resolved later, and only when something asks.
class Binder {
 public:
  // To see how rows were made, a table that the script has just filled can be read as the query behind it.
  // With kFollowModels, so can a table that a framework rebuilds.
  // The last also follows models that have a key or are incremental, whose query gives only a batch.
  enum class Staged : uint8_t { kScan, kFollow, kFollowModels, kFollowAllModels };

  explicit Binder(Graph& graph, Staged staged = Staged::kScan);

  // The relation that stands for the statement itself. Its scope has no sources unless it is DML.
  Relation& statement() { return statement_; }

  // Views that lie deeper than this are taken for tables.
  void follow_views_to(size_t depth) { view_levels_left_ = depth; }

  Relation& bind_result(const ast::Query& query);
  void bind_value(const ast::Expr* value) { bind_subqueries(value, *statement_.scope); }
  // These return the target, which is the first source of the statement.
  Source& bind_target(const ast::FromItem& target);
  Source& bind_change(const ast::Change& change);
  Source& bind_merge(const ast::Merge& merge);

 private:
  Relation& bind_query(const ast::Query& query, Scope* outer);
  Relation& bind_body(const ast::Query& query, Scope* outer);
  Relation& bind_select(const ast::Select& select, Scope* outer);
  void bind_from(ast::List<ast::FromItem> items, Scope& scope);
  Relation& bind_item(const ast::FromItem& item, Scope& scope);
  Relation& bind_table(const ast::TableName& name);
  Relation& bind_scan(const ast::TableName& name, const KnownTable& table);
  Relation* bind_view(const ast::TableName& name, const View& view, const Table* names);
  void bind_subqueries(const ast::Expr* expr, Scope& scope, Relation* reader = nullptr);
  void add_join(const ast::FromItem& item, Scope& scope, size_t begin, size_t middle);
  const ast::Expr* using_equality(std::string_view column, Scope& scope, const JoinCondition& join);
  Source& add_source(Scope& scope, Relation& relation, std::string_view alias);
  Relation& behind_opaque(Relation& input);

  Graph& graph_;
  Staged staged_;
  Relation& statement_;
  NameMap<std::vector<Relation*>> ctes_;  // The innermost CTE of each name comes last.
  std::unordered_map<const void*, Relation*> views_;
  const ast::TableName* view_ = nullptr;  // The outermost view that is being bound.
  size_t nesting_ = 0;
  size_t models_followed_ = 0;
  size_t view_levels_left_ = SIZE_MAX;
};

// The scope that a WHEN clause's condition and values are read in.
Scope& clause_scope(const Relation& merge, const ast::MergeClause& clause);

}  // namespace prunelint
