// A finding as a rule words it, before it is placed in the user's file.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/facts/facts.h"
#include "lint/finding.h"
#include "text/source_map.h"

namespace prunelint {

struct Draft {
  Severity severity = Severity::kWarning;
  std::string_view at;
  std::string message;
  std::string label;
  std::string consequence;
  const Read* read = nullptr;
  std::vector<std::pair<std::string_view, std::string>> related;
  std::optional<Label> declaration;
  std::optional<Rewrite> rewrite;
  std::optional<ReadCost> cost;
};

// `fallback` is the place to use if the draft's own lies outside the file.
Finding place(Draft draft, std::string_view rule, std::string_view fallback, const SourceMap& map);

}  // namespace prunelint
