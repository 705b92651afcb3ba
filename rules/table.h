#pragma once

#include <span>
#include <string_view>

#include "lint/finding.h"
#include "rules/rule.h"

namespace prunelint::rules {

template <typename Check>
using Rule = void (*)(const Check&);

struct Entry {
  std::string_view name;
  std::string_view group;
  Severity usual_severity;  // It is kOff for a rule that has to be asked for.
  std::variant<Rule<StatementCheck>, Rule<UnitCheck>, Rule<ProjectCheck>> check;
  bool foretells_failure = false;  // BigQuery or the framework refuses what it reports.

  // A rule answers to its name, to its group's, and to the empty name.
  bool answers_to(std::string_view given) const { return given.empty() || given == name || given == group; }
  // The Markdown beside the rule's source.
  std::string_view page() const;
  // The page's first paragraph.
  std::string_view summary() const;
};

std::span<const Entry> all();
std::span<const std::string_view> names();
std::span<const std::string_view> groups();
const Entry* named(std::string_view name);

}  // namespace prunelint::rules
