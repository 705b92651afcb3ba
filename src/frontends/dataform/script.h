// The one script that Dataform sends for an action whose table exists.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontends/body.h"
#include "frontends/dataform/config_text.h"
#include "frontends/dataform/filter.h"

namespace prunelint::dataform {

// A section's SQL, traced to its source, with `;` between its statements.
DerivedText text_of(const Graph& graph, const Action& action, Section section, const ConfigText& config);

struct Build {
  enum class Shape : uint8_t { kOther, kAppend, kMerge, kOverwrite };

  const Action& action;
  ConfigText config;
  Shape shape = Shape::kOther;
  DerivedText pre_operations;
  Body body;

  DerivedText filter;
  std::optional<PastingFault> fault;  // with one, the filter is left out of the statement
  bool judged = true;                 // false if Dataform refuses the config
  std::string alias;                  // of the target
  std::shared_ptr<SourceMap> map;

  // Each view is a view into `script`.
  const DerivedText* script = nullptr;
  std::string_view query;
  std::string_view main;
  std::string_view match;
  std::string_view pasted_filter;
  std::string_view plumbing;
  std::vector<std::string_view> predicates;
};

Build::Shape shape_of(const Action& action);

// Fills in the script and its views.
void write_script(const Graph& graph, Build& build);

}  // namespace prunelint::dataform
