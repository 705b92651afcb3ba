#include "analysis/refresh/tally.h"

#include <algorithm>

#include "catalog/table_name.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint::refresh {

void Tally::note(Likeness likeness, std::string reason) {
  if (likeness <= likeness_) return;
  likeness_ = likeness;
  reason_ = std::move(reason);
}

void Tally::needs(Condition condition) {
  note(Likeness::kConditional, {});
  const auto is_alike = [&condition](const Condition& other) {
    return other.words == condition.words ||
           (other.kind == condition.kind && other.kind == Condition::Kind::kLimit);
  };
  const auto known = std::ranges::find_if(conditions_, is_alike);
  if (known == conditions_.end()) {
    conditions_.push_back(std::move(condition));
  } else if (condition.length < known->length) {
    *known = std::move(condition);
  }
}

void Tally::include(const Tally& other, std::string_view reason) {
  own_conditions_ = conditions_.size();
  note(other.likeness_, other.likeness_ == Likeness::kDiffers ? std::string(reason) : other.reason_);
  for (const Condition& condition : other.conditions_) needs(condition);
}

ScenarioVerdict Tally::verdict(std::string_view outcome) const {
  constexpr size_t kMostConditionsSaid = 3;
  if (likeness_ > Likeness::kConditional) return {likeness_, reason_};
  std::vector<std::string> words;
  for (const Condition& each : std::span(conditions_).first(std::min(own_conditions_, conditions_.size())))
    words.push_back(each.words);
  const bool rests_on_next_run = words.size() < conditions_.size();
  if (words.size() > kMostConditionsSaid) {
    const size_t more = words.size() - (kMostConditionsSaid - 1);
    words.resize(kMostConditionsSaid);
    words.back() = formatted("{} more conditions hold, which `--format json` lists", more);
  }
  if (rests_on_next_run) words.emplace_back("the next run's conditions hold");
  return {likeness_,
          words.empty() ? std::string(outcome) : formatted("{} if {}", outcome, joined(words, ", and if ")),
          conditions_};
}

Condition agreement_of(const TimeColumn& one, const TimeColumn& other) {
  // One name stands for two values after `MIN(day) AS day`, or where two tables have it.
  return {Condition::Kind::kAgreement,
          same_name(one.name, other.name)
              ? formatted("the rows that are taken together have the same `{}`", one.name)
              : formatted("`{}` and `{}` always fall on the same day", one.name, other.name),
          0,
          {one, other}};
}

std::string name_of(const LoadInput& input) {
  // A placeholder has no name that the user would know.
  return input.table.empty() || last_part(input.table).find('}') != std::string_view::npos
             ? "its source"
             : formatted("`{}`", last_part(input.table));
}

std::string group_of(const Split& split) {
  constexpr size_t kMostKeysNamed = 3;
  if (split.step == Split::Step::kUnit) return "one partition";
  if (split.keys.empty()) return "the one group";
  if (split.keys.size() > kMostKeysNamed)
    return formatted("one `{}`, `{}` and so on", split.keys[0], split.keys[1]);
  return formatted("one `{}`", joined(split.keys, "` and `"));
}

}  // namespace prunelint::refresh
