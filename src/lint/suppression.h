// `prunelint: ignore rule-a, rule-b -- reason`, in a comment of SQL, Jinja, JavaScript or YAML.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "text/edits.h"
#include "text/source_file.h"
#include "text/source_map.h"

namespace prunelint {

struct Suppression {
  Location where;
  std::vector<std::string> rules;  // It may name groups too. An empty list covers every rule.
  bool whole_file = false;
  std::string model;       // It is set for one in a model's config, which covers that model.
  bool is_shared = false;  // Other models have it too, so this one need not use it.
};

bool may_hold_suppressions(const SourceFile& file);
std::vector<Suppression> suppressions_in(std::string_view text, const SourceMap& map,
                                         std::vector<Span> statements = {});

// The statements among `scopes` that a comment stands in, behind on the same line, or above.
std::vector<Span> covered_scopes(const Suppression& comment, const std::vector<Span>& scopes);

// A comment on a line of its own above the line where a statement or model starts.
TextEdit suppressing_edit(const Location& scope, std::string_view rule);

// A YAML comment covers its own line, or else the entry below it.
Span covered_lines(const Suppression& comment);

// The comments of SQL, Jinja, JavaScript or YAML, which the users' files mix freely. A string is text, unless
// it holds one of `statements`, as that of an EXECUTE IMMEDIATE does.
std::vector<std::string_view> comments_in(std::string_view text, const std::vector<Span>& statements);

}  // namespace prunelint
