// `prunelint: ignore rule-a, rule-b -- reason`, in a comment of SQL, Jinja, JavaScript or YAML.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "text/edits.h"

namespace prunelint {

struct Suppression {
  Location where;
  std::vector<std::string> rules;  // or groups; empty for all
  bool whole_file = false;
  std::string model;       // of one in a model's config, which covers that model
  bool is_shared = false;  // with other models, so that it need not be used by this one
};

bool may_hold_suppressions(const SourceFile& file);
std::vector<Suppression> suppressions_in(const SourcePtr& file);

// The statements among `scopes` that a comment stands in, behind on the same line, or above.
std::vector<Span> covered_scopes(const Suppression& comment, const std::vector<Span>& scopes);

// A comment on a line of its own above the line where a statement or model starts.
TextEdit suppressing_edit(const Location& scope, std::string_view rule);

// In YAML: its own line, or else the entry below it.
Span covered_lines(const Suppression& comment);

}  // namespace prunelint
