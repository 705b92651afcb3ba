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

// An append that is picked by a time of change stores each version of a row.
void report_versions(const StatementCheck& check) {
  const Load& load = check.load;
  const auto by_change = [](const BatchFilter& filter) {
    return filter.time.role == TimeColumn::Role::kChange;
  };
  const auto filter = std::ranges::find_if(load.batch, by_change);

  if (load.mode != WriteMode::kAppend || load.replaced || load.tested_key.empty() ||
      filter == load.batch.end() || load.later.drops_copies || load.later.clears || load.reads_stored_rows ||
      !load.unseen.empty() || load.key_holds_batch_time)
    return;
  Draft& draft =
      check.on_rows(Severity::kWarning, filter->test,
                    formatted("{} of `{}` is meant to be unique, but each change of a row is appended",
                              listed(load.tested_key), shown(*check.facts.target())),
                    "this takes a row again when it changes", "merge on that key instead of appending");
  draft.basis = filter->time.role_basis;
  draft.consequence = "the key is stored twice, which its test forbids";
  draft.example = "the key 7 is stored on 14 March 2026, and again when it changes on 15 March";
  draft.data_probe = stored_copies_probe(*check.facts.target(), load.tested_key);
}

}  // namespace

void duplicate_source_key(const StatementCheck& check) {
  const Load& load = check.load;
  // Without an UPDATE, a match on part of the grain is a way to skip what has been loaded.
  const bool updates = load.updates_matches;
  if (!load.split_key || (!updates && (!load.key.empty() || !load.absent_key.empty())))
    return report_versions(check);
  const SplitKey& split = *load.split_key;
  const std::vector<std::string>& key = updates ? load.key : load.tested_key;
  const auto [label, advice] = words_for(split);
  Draft& draft = check.on_rows(
      Severity::kWarning, split.at,
      formatted("the source of `{}` can hold several rows for one {}{}", shown(*check.facts.target()),
                key.size() > 2 ? "key" : listed(key), split.is_joined ? ", through a join" : ""),
      label, advice);
  draft.consequence = updates ? "a new key is inserted twice, and a stored one makes the MERGE fail"
                              : "the key is stored twice, which its test forbids";
  const std::string_view one_key = key.size() == 1 ? "the key 7" : "one and the same key";
  draft.example =
      split.finer.empty()
          ? formatted("two rows with {} both reach the table", one_key)
          : formatted("{0} gets one row with the `{1}` A, and one with the `{1}` B", one_key, split.finer[0]);
  draft.data_probe = stored_copies_probe(*check.facts.target(), key);
  draft.basis = split.basis;
  if (split.function.empty() || !lies_within(split.function, check.facts.source)) return;
  // The edit needs a rank by the whole key, so that the rows which tie are copies of one key.
  auto& step = std::get<remedy::Advice>(draft.remedy->action);
  step.condition = "any one of the rows that tie will do";
  step.edits = {{split.function, keyword("ROW_NUMBER", split.function[0] >= 'a')}};
}

}  // namespace prunelint::rules
