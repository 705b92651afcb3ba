#pragma once

#include <span>
#include <string_view>

#include "lint/finding.h"
#include "rules/rule.h"

namespace prunelint::rules {

struct Entry {
  std::string_view name;
  std::string_view group;
  Severity usual_severity;  // kOff for a rule that has to be asked for
  Rule check;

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
