#include "frontends/jinja/variant_search.h"

#include <utility>

#include "frontends/jinja/walk_guard.h"
#include "text/format.h"

namespace prunelint::jinja {

bool VariantSearch::decide(const Unknown& condition) {
  spend(answers_.size() / 8);
  for (const Answer& answer : answers_) {
    if (answer.label == condition.label) return answer.holds != condition.negated;
    // A value that equals one constant cannot equal another.
    if (answer.holds && !answer.compared.empty() && answer.compared == condition.compared)
      return condition.negated;
  }
  const bool is_planned = answers_.size() < planned_.size();
  const bool holds = is_planned ? planned_[answers_.size()] : usual_;
  if (!is_planned && plans_ == limits::kTemplateBranches) complete_ = false;
  if (!is_planned && complete_) {
    std::vector<bool>& plan = pending_.emplace_back();
    for (const Answer& answer : answers_) plan.push_back(answer.holds);
    plan.push_back(!holds);
    ++plans_;
  }
  answers_.push_back({condition.label, condition.compared, holds});
  return holds != condition.negated;
}

bool VariantSearch::next() {
  answers_.clear();
  planned_.clear();
  // Past the limit, one last variant takes every `else`, so that most of the text is seen once.
  if (pending_.empty()) return !complete_ && std::exchange(usual_, false);
  planned_ = std::move(pending_.front());
  pending_.pop_front();
  return true;
}

std::string VariantSearch::assumed() const {
  constexpr size_t kMostShown = 3;
  std::string words;
  for (size_t i = 0; i < answers_.size(); ++i) {
    if (i == kMostShown) return words + " and so on";
    std::string_view label = answers_[i].label;
    if (!answers_[i].compared.empty() && label.starts_with('(')) label = label.substr(1, label.size() - 2);
    words += formatted("{}`{}` is {}", i == 0 ? "" : " and ", label, answers_[i].holds);
  }
  return words;
}

}  // namespace prunelint::jinja
