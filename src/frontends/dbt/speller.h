// Remedies in dbt's terms: edits to config, or a recipe that works under the model's strategy.
#pragma once

#include "frontends/dbt/script.h"

namespace prunelint::dbt {

// One variant of a model's template, and what came of it.
struct Build {
  const Project& project;
  const Model& model;
  const ModelText& text;
  Rendering rendering;
  Plan plan;
  std::shared_ptr<SourceMap> map;
  ModelScript script;
};

std::shared_ptr<const Speller> speller_for(Build build);

// For a statement that dbt has written, as in `target/run`. It is written anew on each run, so the place to
// mend it is the model's config.
Spelled spell_for_output(const Remedy& remedy, const FixContext& occasion);

}  // namespace prunelint::dbt
