#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/facts/facts.h"
#include "catalog/catalog.h"
#include "text/source_map.h"

namespace prunelint {

// What kept a file, or a part of it, from becoming a script.
struct Problem {
  std::string message;
  std::string_view at;
  bool is_syntax_error = false;
};

// What a model's config suppresses.
struct IgnoredRules {
  std::vector<std::string> names;
  std::string_view at;
  bool is_shared = false;  // with other models
};

// The script that BigQuery would receive, and the way back to what the user wrote.
struct Unit {
  std::shared_ptr<SourceMap> map;
  std::string_view script;
  std::string model;
  std::vector<Problem> problems;
  std::vector<ConfigFault> faults;
  TableFinder tables;
  // Adds what the framework knows to a statement's facts, and turns their rewrites into its own terms.
  // Returns false for a statement that is only the framework's plumbing.
  std::function<bool(StatementFacts&)> interpret;
  bool may_edit = true;
  // The part of its file that counts as one statement for a suppression. Without one, each statement does.
  std::optional<std::string_view> extent;
  std::vector<IgnoredRules> ignored;
  std::shared_ptr<const Schedule> schedule;
  // The table that a framework says it builds, and those that it refers to, even where the script hides them.
  std::string output;
  std::vector<std::string> inputs;
  std::string assumed;  // of a template's unknown conditions, in words
};

using Edits = std::vector<Rewrite::Edit>;

// One file or model: a unit for each way through its template.
using Variants = std::vector<Unit>;

// A unit that has nothing but a problem. `at` is a view into the file, or else its start is meant.
Unit problem_unit(SourcePtr file, Problem problem);

// For a template with more ways through it than are followed: says so, and withholds every edit.
void note_unexplored(Variants& units, std::string_view at);

// Turns a syntax error into a statement that was not analysed.
void blame_template(StatementFacts& facts);

struct TemplateValue {
  enum class Kind : uint8_t { kText, kBool, kNumber, kList };

  Kind kind = Kind::kText;
  std::string text;
  std::vector<TemplateValue> items;
};

// By their dotted names.
using TemplateValues = std::map<std::string, TemplateValue, std::less<>>;

}  // namespace prunelint
