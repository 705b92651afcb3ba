#pragma once

#include <optional>
#include <string_view>

#include "analysis/facts/evidence.h"
#include "analysis/names/relation.h"
#include "catalog/calendar.h"

namespace prunelint {

// Says whether a condition prunes one read, and why. The default is a full scan with no bound.
struct Judgement {
  Verdict verdict = Verdict::kFull;
  Cause cause = Cause::kNoBound;
  const Evidence* evidence = &evidence::kNoTest;
  Acceptance accepted = Acceptance::kRefused;
  std::string_view span;

  // The test that the cause is about.
  const ast::Expr* test = nullptr;
  Scope* scope = nullptr;
  const ast::Expr* value = nullptr;    // The side of the test opposite the column.
  const ast::Expr* wrapper = nullptr;  // the layer around the column that matters most
  bool negated = false;
  bool wrapper_prunes = false;
  bool time_wrapper = false;
  bool null_test = false;
  bool up_to_now = false;      // It only leaves out the future.
  bool constant_test = false;  // A test such as `@day IS NULL`, which a planner might fold.

  // It is set if only a start that never moves prunes the read. The cause is then that of any other test.
  std::optional<Micros> fixed_start;

  bool prunes() const { return verdict <= Verdict::kPruned; }
  bool is_blocked_by_wrapper() const { return evidence->topic == Evidence::Topic::kBlockingWrapper; }
  bool has_disputed_wrapper() const { return evidence->topic == Evidence::Topic::kDisputedWrapper; }
  bool has_unbounded_by_source() const { return evidence->topic == Evidence::Topic::kBySource; }
  bool has_keyed_by_source() const { return evidence->topic == Evidence::Topic::kKeyedBySource; }
  bool takes_full_outer_join() const { return evidence->topic == Evidence::Topic::kFullOuterJoin; }
  bool has_null_safe_key() const { return evidence->topic == Evidence::Topic::kNullSafeKey; }
  bool tests_column() const { return cause != Cause::kNoBound; }
};

Judgement undecided(const Evidence& evidence, std::string_view span = {});
Judgement not_read(const Evidence& evidence);

// Combines two conditions that both hold, taking the better verdict and the more specific cause.
Judgement both(const Judgement& a, const Judgement& b);

// The worse of two paths by which rows are read.
Judgement worse(const Judgement& a, const Judgement& b);

}  // namespace prunelint
