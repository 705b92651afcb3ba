#pragma once

#include <optional>
#include <vector>

#include "analysis/facts/facts.h"
#include "analysis/feeds/erasure.h"
#include "analysis/feeds/feed.h"
#include "analysis/names/context.h"
#include "analysis/remedies/placement.h"

// The rows that a statement loads, and the tests on time that pick them.
namespace prunelint {

using ColumnList = std::vector<const Column*>;

// How the rows meet those that are stored.
struct Arrival {
  bool appends = false;  // Nothing has made room for them, and no key matches them.
  bool is_rebuild = false;
  bool is_incremental_model = false;
  bool follows_trim = false;  // A DELETE has just taken out a window that does not come from the batch.
  std::optional<TargetWindow> replaced;
};

// One side of an equality in ON.
struct KeyPart {
  const ast::Expr* test;
  const ast::Expr* sent;
  std::string_view name;
  bool matches_null = false;
};

struct TimeTest {
  const ast::Expr* test;
  const ast::Expr* tested;  // It is null for a list.
  const Relation* select;
  Scope* scope;
  ColumnList bases;
  std::string_view name;
  std::optional<End> from;
  bool has_end = false;

  const Anchor* anchor() const { return from ? from->point.anchor.get() : nullptr; }
};

struct LoadedRows {
  Context& context;
  const Relation& statement;
  const Source* target;  // It is set for a MERGE.
  Relation& rows;
  const Feed& feed;
  const KnownTable& table;
  const Placement& placement;
  const Arrival& arrival;

  Graph& graph() const { return context.graph; }
  std::vector<KeyPart> key() const;
  // Whether a clause sets a column from what the row holds already.
  bool adds_to_stored(const ast::MergeClause& clause) const;
  // Whether a MERGE writes the source's values over those of a matched row.
  bool replaces_matches() const;
  // Whether a row that comes a second time leaves the table as if it had come once.
  bool absorbs_repeats() const;
  // Whether it reads more of its own table than a watermark.
  bool reads_stored_rows() const;
  std::vector<TimeTest> time_tests() const;
  // Whether nothing that shapes the rows differs from one run to the next.
  bool ignores_the_run() const;
};

// The relation and all those whose rows flow into it, each once.
std::vector<Relation*> relations_under(Relation& top);
// WHERE and each ON, conjunct by conjunct.
std::vector<const ast::Expr*> conditions_of(const Scope& scope);
// A column whose table cannot be told counts as any other of its name.
bool share_a_column(const ColumnList& a, const ColumnList& b);
// The column that `column` only passes on or renames.
const Column& origin_of(Graph& graph, const Column& column);
// The value behind any names, with the scope to read it in.
std::pair<const ast::Expr*, Scope*> value_behind(Graph& graph, const ast::Expr& value, Scope& scope);
// The scope of an expression in the select list, HAVING or QUALIFY.
Scope& scope_of(const ast::Expr& value, const Relation& select);

}  // namespace prunelint
