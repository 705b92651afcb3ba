#include "rules/checks.h"
#include "text/format.h"

namespace prunelint::rules {
namespace {

// What leaves several rows, and what to do about it.
std::pair<std::string, std::string> words_for(const SplitKey& split) {
  const std::string finer = listed(split.finer);
  const std::string add_them = formatted("add {} to the key", finer);
  switch (split.step) {
    using enum SplitKey::Step;
    case kDedup:
      return {formatted("this keeps a row for each {} too", finer),
              add_them + ", or pick one row for each key"};
    case kTies: return {"this keeps all the rows that tie", "pick with `ROW_NUMBER`, which keeps one"};
    case kSeveral:
      return {"this keeps more than the first row", "keep the first row only, or add the rank to the key"};
    case kGroup:
      return {formatted("this groups by {} too", finer),
              add_them + ", or aggregate instead of grouping by it"};
    case kDeclared:
      return {formatted("`{}` has a row for each {} too", split.table, finer),
              add_them + ", or pick one row for each key"};
    case kUnnest:
      return {"this gives a row for each element",
              "add the element or its offset to the key, or aggregate the elements"};
    default:
      return {"a row may pass both this filter and the one before it",
              "use one select with OR, or `UNION DISTINCT`"};
  }
}

}  // namespace

void duplicate_source_key(const StatementCheck& check) {
  if (!check.rows.split_key) return;
  const SplitKey& split = *check.rows.split_key;
  const auto [label, advice] = words_for(split);
  Draft& draft = check.on_rows(
      Severity::kWarning, split.at,
      formatted("the source of `{}` can hold several rows for one {}{}", shown(*check.facts.target()),
                check.rows.key.size() > 2 ? "key" : listed(check.rows.key),
                split.is_joined ? ", through a join" : ""),
      label, advice);
  draft.consequence = "a new key is inserted twice, and a stored one makes the MERGE fail";
  draft.basis = split.basis;
  if (split.function.empty() || !lies_within(split.function, check.facts.source)) return;
  // The edit needs a rank by the whole key, so that the rows which tie are copies of one key.
  auto& step = std::get<remedy::Advice>(draft.remedy->action);
  step.condition = "any one of the rows that tie will do";
  step.edits = {{split.function, keyword("ROW_NUMBER", split.function[0] >= 'a')}};
}

}  // namespace prunelint::rules
