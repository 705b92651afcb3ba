// What a rule is given, and the wording that several rules share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/facts/facts.h"
#include "lint/draft.h"
#include "text/format.h"

namespace prunelint::rules {

struct Check {
  const StatementFacts& facts;
  bool strict;
  std::optional<int64_t> min_table_bytes;
  Pricing pricing;
  std::vector<Draft>& drafts;

  // The reads that the analysis has given to a cost rule.
  std::vector<const Read*> reads_for(CostRule cost_rule) const;

  // Whether its table is known to be under `min_table_bytes`.
  bool is_small(const Read& read) const;

  // A cost finding with what they all have: the severity, the layout's declaration, the price and the fix.
  Draft& cost(const Read& read, std::string message, std::string label) const;

  // A finding on the rows that the statement loads.
  Draft& load(Severity severity, std::string_view at, std::string message, std::string label,
              std::string advice) const;

  // An error on two windows that disagree, showing both.
  Draft& conflict(const WindowConflict& conflict, const std::string& message, std::string_view verb) const;

  // A finding for each fault of that kind in a framework's config.
  void config_faults(ConfigFault::Kind kind, Severity severity) const;

  // "`MERGE` reads every partition of `t`", with as much doubt as the verdict has.
  std::string scan_of(const Read& read) const;
};

// The finding of the three `unbounded-*` rules, for the statements of one kind.
void report_unbounded_target(const Check& check, std::string_view kind);

using Rule = void (*)(const Check&);

}  // namespace prunelint::rules
