#pragma once

#include <optional>
#include <vector>

#include "analysis/facts/facts.h"
#include "analysis/feeds/erasure.h"
#include "analysis/feeds/feed.h"
#include "analysis/names/context.h"
#include "analysis/plan/match_key.h"
#include "analysis/plan/time_tests.h"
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

struct LoadedRows {
  Context& context;
  const Relation& statement;
  const Source* target;  // It is set for a MERGE.
  Relation& rows;
  const Feed& feed;
  const KnownTable& table;
  const Placement& placement;
  const Arrival& arrival;
  mutable std::optional<plan::Plan> made_plan;

  Graph& graph() const { return context.graph; }
  plan::Plan& plan() const { return made_plan ? *made_plan : made_plan.emplace(graph(), rows); }
  std::vector<KeyPart> key() const;
  // Whether a MERGE writes the value over the stored one.
  bool updates_with(const plan::Term& value) const;
  // Whether a clause sets a column from what the row holds already.
  bool adds_to_stored(const ast::MergeClause& clause) const;
  // Whether a MERGE writes the source's values over those of a matched row.
  bool replaces_matches() const;
  // Whether a row that comes a second time leaves the table as if it had come once.
  bool absorbs_repeats() const;
  // Whether it reads more of its own table than a watermark.
  bool reads_stored_rows() const;
  std::vector<TimeTest> time_tests() const { return time_tests_of(context, plan()); }
  // It is set if nothing that shapes the rows differs from one run to the next, and unknown if a test may
  // pick the rows that wait.
  std::optional<Basis> ignores_the_run() const;
};

// WHERE and each ON, conjunct by conjunct.
std::vector<const ast::Expr*> conditions_of(const Scope& scope);
}  // namespace prunelint
