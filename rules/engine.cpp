#include "rules/engine.h"

#include <algorithm>
#include <utility>

#include "text/files.h"
#include "text/suggest.h"

namespace prunelint::rules {
namespace {

bool lists(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

void Selection::validate() const {
  for (const std::vector<std::string>* list : {&select, &ignore}) {
    for (const std::string& name : *list) {
      if (named(name) != nullptr || std::ranges::find(all(), name, &Entry::group) != all().end()) continue;
      throw InputError(formatted("unknown rule `{}`; the nearest is `{}`", name, nearest(name, names())));
    }
  }
}

bool Selection::admits(std::string_view rule) const {
  const Entry* entry = named(rule);
  const std::string_view group = entry != nullptr ? entry->group : "";
  // What could not be checked is reported whatever is selected.
  return !lists(ignore, rule) && !lists(ignore, group) &&
         (select.empty() || lists(select, rule) || lists(select, group) || group == "tool");
}

bool Engine::may_have_run(std::string_view name) const {
  if (named(name) != nullptr)
    return std::ranges::any_of(active_, [name](const Active& each) { return each.rule->name == name; });
  return std::ranges::all_of(all(), [&](const Entry& rule) {
    return (!name.empty() && rule.group != name) || selection_.admits(rule.name);
  });
}

Engine::Engine(const Selection& selection, const Config& config)
    : selection_(selection),
      strict_(selection.strict),
      min_table_bytes_(config.min_table_bytes),
      pricing_(config.pricing) {
  for (const Entry& rule : all()) {
    const auto configured = config.rules.find(rule.name);
    std::optional<Severity> severity =
        configured == config.rules.end() ? std::nullopt : std::optional(configured->second);
    const bool by_name = lists(selection.select, rule.name);
    const bool switched_on =
        severity ? severity != Severity::kOff : rule.usual_severity != Severity::kOff || selection.strict;
    if (!selection.admits(rule.name) || (!by_name && !switched_on)) continue;
    if (severity == Severity::kOff) severity.reset();
    active_.push_back({&rule, severity});
  }
}

Pricing Engine::pricing_for(const StatementFacts& facts) const {
  return {pricing_.price_per_tib, facts.schedule ? facts.schedule->runs_per_month : pricing_.runs_per_month};
}

void Engine::check(const StatementFacts& facts, const SourceMap& map, std::vector<Finding>& findings) const {
  std::vector<Draft> drafts;
  for (const auto& [rule, severity] : active_) {
    rule->check({facts, strict_, min_table_bytes_, pricing_for(facts), drafts});
    for (Draft& draft : drafts) {
      draft.severity = severity.value_or(draft.severity);
      findings.push_back(place(std::move(draft), rule->name, facts.keyword, map));
    }
    drafts.clear();
  }
}

}  // namespace prunelint::rules
