#include "rules/rule.h"

#include <utility>

#include "text/ascii.h"

namespace prunelint::rules {
namespace {

std::string_view parts_of(const Read& read) { return read.layout->is_sharded() ? "shard" : "partition"; }

Severity cost_severity(const Check& check, const Read& read) {
  if (!read.caveat.empty() || check.is_small(read)) return Severity::kNote;
  const bool strict_shape =
      read.cost_rule == CostRule::kWrapped || read.cost_rule == CostRule::kLateFilter || read.cost_rule == CostRule::kJoinOnly;
  if (check.strict && strict_shape) return Severity::kWarning;
  if (read.verdict == Verdict::kUnknown || read.disputed) return Severity::kNote;
  if (read.verdict == Verdict::kRuntime && (read.rewrite.edits.empty() || read.cost_rule == CostRule::kJoinOnly))
    return Severity::kNote;
  return read.role == Role::kSource && !read.drives_load ? Severity::kNote : Severity::kWarning;
}

std::string price_of(const Read& read) {
  if (read.verdict == Verdict::kPruned && read.cost_rule != CostRule::kFullReload)
    return "this prunes today, but `--strict` takes only a bare column against a constant in ON or WHERE";
  const std::string price = formatted(
      "each run pays for the columns it uses in every {}, so the bill grows with the table's history",
      parts_of(read));
  return read.layout->layout_known() ? price : price + "; this holds whatever the partitioning";
}

std::string as_jinja_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : excerpt(text, text.size())) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

// dbt writes this statement anew on each run, so the place to mend it is the model's config.
void advise_for_dbt(const StatementFacts& facts, Rewrite& rewrite) {
  if (facts.framework != Framework::kNone || facts.target_alias != "DBT_INTERNAL_DEST" ||
      rewrite.predicate.empty())
    return;
  std::string predicate = rewrite.predicate;
  if (predicate.find(facts.target_alias) == std::string::npos) predicate.insert(0, facts.target_alias + ".");
  rewrite.advice =
      formatted("put `incremental_predicates=[{}]` in the model's config", as_jinja_string(predicate));
  rewrite.snippet = rewrite.declaration;
  if (!rewrite.declaration.empty()) rewrite.advice += ", and declare the variable in its `sql_header`";
  if (rewrite.edits.empty() && rewrite.condition.empty())
    rewrite.condition = "no row that the batch matches lies outside the bound";
}

}  // namespace

std::vector<const Read*> Check::reads_for(CostRule cost_rule) const {
  std::vector<const Read*> reads;
  for (const Read& read : facts.reads) {
    if (read.cost_rule == cost_rule) reads.push_back(&read);
  }
  return reads;
}

bool Check::is_small(const Read& read) const {
  return read.layout->bytes && min_table_bytes && *read.layout->bytes < *min_table_bytes;
}

std::string Check::scan_of(const Read& read) const {
  std::string subject = facts.kind == "query" ? "the query" : formatted("`{}`", upper_case(facts.kind));
  if (facts.has_destination) subject = "the query";
  if (facts.kind == "create" && facts.framework != Framework::kNone)
    subject = facts.framework == Framework::kDbt ? "the model" : "the action";
  switch (read.verdict) {
    case Verdict::kPruned:
      return formatted("{} relies on BigQuery to find the bound on `{}`", subject, read.table);
    case Verdict::kRuntime:
      return formatted("{} is planned over every {} of `{}` (clustering may save some bytes)", subject,
                       parts_of(read), read.table);
    case Verdict::kUnknown:
      return formatted("{} may read every {} of `{}`", subject, parts_of(read), read.table);
    default: break;
  }
  if (!read.layout->layout_known())
    return formatted("{} reads all of `{}`, whatever its partitioning", subject, read.table);
  return formatted("{} {} every {} of `{}`", subject, read.disputed ? "probably reads" : "reads",
                   parts_of(read), read.table);
}

Draft& Check::cost(const Read& read, std::string message, std::string label) const {
  if (!read.caveat.empty()) message += "; " + read.caveat;
  const bool has_cause_here = !read.span.empty() && lies_within(read.span, facts.source);
  Draft& draft = drafts.emplace_back(Draft{cost_severity(*this, read), has_cause_here ? read.span : read.name_span,
                                           std::move(message), std::move(label), price_of(read), &read});
  const std::optional<Partitioning>& layout = read.layout->partitioning;
  if (read.layout->layout_known() && layout->declared.file) {
    draft.declaration = {layout->declared, read.layout->partitions() != nullptr
                                               ? "partitioning declared here"
                                               : "declared here without partitions"};
  }
  draft.rewrite = read.rewrite;
  draft.cost = cost_of(read, pricing);
  // dbt's overwrite strategies ignore incremental_predicates.
  if (read.role == Role::kTarget && !facts.deletes_unmatched) advise_for_dbt(facts, *draft.rewrite);
  return draft;
}

Draft& Check::load(Severity severity, std::string_view at, std::string message, std::string label,
                   std::string advice) const {
  Draft& draft =
      drafts.emplace_back(Draft{severity, at, std::move(message), std::move(label), {}, facts.target()});
  draft.rewrite = {Safety::kManual, std::move(advice)};
  return draft;
}

Draft& Check::conflict(const WindowConflict& conflict, const std::string& message,
                       std::string_view verb) const {
  const std::string target = formatted("{} `{}` {}", verb, conflict.column, conflict.target_window);
  const std::string source = formatted("the source has `{}` {}", conflict.column, conflict.source_window);
  Draft& draft =
      load(Severity::kError, conflict.target_test,
           formatted("{}: the statement {}, but {}", message, target, source), "this " + target, {});
  draft.related = {{conflict.source_test, source}};
  draft.rewrite = conflict.rewrite;
  if (conflict.shape == WindowConflict::Shape::kKeyedMerge) advise_for_dbt(facts, *draft.rewrite);
  return draft;
}

void Check::config_faults(ConfigFault::Kind kind, Severity severity) const {
  for (const ConfigFault& fault : facts.faults) {
    if (fault.kind != kind) continue;
    drafts
        .emplace_back(
            Draft{fault.harmless ? Severity::kNote : severity, fault.at, fault.message, fault.label})
        .rewrite = fault.rewrite;
  }
}

void report_unbounded_target(const Check& check, std::string_view kind) {
  if (check.facts.kind != kind) return;
  for (const Read* read : check.reads_for(CostRule::kUnboundedTarget)) {
    std::string message = check.scan_of(*read);
    std::string label = read->column.empty()
                            ? "no column has a constant bound here"
                            : formatted("nothing here bounds `{}` by a constant", read->column);
    if (read->verdict == Verdict::kUnknown) message += ": " + (label = read->evidence->reason);
    Draft& draft = check.cost(*read, std::move(message), std::move(label));
    // With no layout and no date in sight, the table may well be small and unpartitioned.
    if (!read->layout->layout_known() && !check.facts.filters_on_time) draft.severity = Severity::kNote;
    // Rows of a certain age lie in every range of integers, so no bound could be added.
    if (kind == "delete" && read->layout->partition_type() == Type::kInt64 && check.facts.filters_on_time)
      draft.severity = Severity::kNote;
  }
}

}  // namespace prunelint::rules
