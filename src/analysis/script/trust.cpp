#include <algorithm>
#include "analysis/facts/evidence.h"
#include "analysis/script/pending_facts.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint {
namespace {

bool is_users_slip(const StatementFacts& facts, SyntaxTrust trust, const SourceMap& map) {
  if (trust == SyntaxTrust::kAtWrittenTokens) return map.is_copied(facts.problem->at);
  return trust == SyntaxTrust::kInWrittenStatements ? map.is_copied(facts.source)
                                                    : trust == SyntaxTrust::kAll;
}

void judge_load(StatementFacts& facts, const Regions& regions, const SourceMap& map) {
  Read& target = facts.reads[0];
  // The user cannot take away a harmless wrapper that the framework writes.
  if (target.verdict == Verdict::kPruned && !target.wrapper.empty() &&
      !lies_within(target.wrapper, regions.match) && !map.is_copied(target.wrapper.substr(0, 1)))
    target.cost_rule = CostRule::kNone;
  if (lies_within(regions.match, target.span)) target.span = regions.match;
  const auto settle = [&target](Verdict verdict, const Evidence& why) {
    target = {.table = std::move(target.table),
              .role = target.role,
              .name_span = target.name_span,
              .layout = target.layout,
              .verdict = verdict,
              .cause = Cause::kNone,
              .evidence = &why,
              .column = std::move(target.column),
              .remedy = std::move(target.remedy)};
  };
  const LoadTrust trust = regions.load_trust;
  if (facts.load) {
    facts.load->is_written_by_package = trust == LoadTrust::kForeignMerge;
    facts.load->keeps_history = facts.load->keeps_history || regions.keeps_history;
  }
  if (trust == LoadTrust::kForeignMerge) settle(Verdict::kUnknown, evidence::kForeignStatement);
  if (trust == LoadTrust::kRefusedFilter) settle(Verdict::kUnknown, evidence::kRefusedFilter);
  if (trust == LoadTrust::kEscapingFilter) settle(Verdict::kFull, evidence::kOrBranch);
  if (trust == LoadTrust::kUnknown ||
      (trust == LoadTrust::kMayLackBound && target.cost_rule != CostRule::kNone)) {
    settle(Verdict::kUnknown, evidence::kForeignStatement);
    facts.distrust = evidence::kForeignStatement.reason;
  } else if (trust == LoadTrust::kCopyJobs) {
    settle(Verdict::kNotRead, evidence::kCopyJobs);
    facts.kind = StatementKind::kCopyJobs;
    facts.verb = "copy";
    std::erase_if(facts.reads, [](const Read& read) { return read.staging; });
  }
}

}  // namespace

StatementFacts within_trust(StatementFacts facts, const Regions& regions, const SourceMap& map) {
  if (facts.problem && facts.problem->is_syntax_error && !is_users_slip(facts, regions.syntax_trust, map))
    facts.problem = {formatted("a template shapes this statement ({})", facts.problem->message),
                     facts.problem->at};
  if (facts.problem) return facts;
  if (regions.appends_are_guarded && facts.load) facts.load->later.drops_copies = true;
  facts.is_models_load = lies_within(facts.keyword, regions.load) && facts.target() != nullptr;
  if (facts.is_models_load) judge_load(facts, regions, map);
  facts.is_doubted =
      regions.body_trust < Trust::kWhole && (facts.is_models_load || lies_within(regions.body, facts.source));
  if (!facts.is_doubted) return facts;
  if (facts.distrust.empty()) facts.distrust = "a part of its query is only known when it runs";
  for (Read& read : facts.reads) {
    read.accepted = Acceptance::kUnsure;
    read.drives_load = false;
  }
  return facts;
}

}  // namespace prunelint
