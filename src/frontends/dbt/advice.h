// The analysis's rewrites in dbt's terms: edits to config, or a recipe that works under the model's strategy.
#pragma once

#include <memory>

#include "frontends/dbt/script.h"

namespace prunelint::dbt {

// One way through a model's template, and what came of it.
struct Build {
  const Model& model;
  const ModelText& text;
  Rendering rendering;
  Plan plan;
  Trust trust = Trust::kWhole;
  bool judged = true;
  bool lacks_header = false;  // so a name may be a variable that it declares
  bool assumes = false;       // a condition was not known
  std::shared_ptr<SourceMap> map;
  Script script;
};

// For the statement that writes the model's table.
void advise_on_target(const Build& build, StatementFacts& facts);

// For a read in the model's body.
void advise_on_source(const Build& build, Read& read);

}  // namespace prunelint::dbt
