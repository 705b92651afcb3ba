#include "analysis/refresh/tally.h"

#include <algorithm>

#include "catalog/table_name.h"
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
    return other.words == condition.words || (other.kind == condition.kind && other.kind == Condition::Kind::kLimit);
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
  if (likeness_ > Likeness::kConditional) return {likeness_, reason_};
  std::vector<std::string> words;
  for (const Condition& each : std::span(conditions_).first(std::min(own_conditions_, conditions_.size())))
    words.push_back(each.words);
  if (words.size() < conditions_.size()) words.emplace_back("the next run is right");
  return {likeness_, words.empty() ? std::string(outcome) : formatted("{} if {}", outcome, joined(words, ", and if ")), conditions_};
}

Condition agreement_of(const TimeColumn& one, const TimeColumn& other) {
  return {Condition::Kind::kAgreement, formatted("a row's `{}` always goes with its `{}`", one.name, other.name), 0, {one, other}};
}

std::string name_of(const LoadInput& input) { return formatted("`{}`", last_part(input.table)); }

std::string group_of(const Split& split) {
  constexpr size_t kMostKeysNamed = 3;
  if (split.step == Split::Step::kUnit) return "one partition";
  if (split.keys.empty() || split.keys.size() > kMostKeysNamed) return "one group";
  return formatted("one `{}`", joined(split.keys, "` and `"));
}

}  // namespace prunelint::refresh
