// Checking and explaining one file or model.
#pragma once

#include "analysis/options.h"
#include "catalog/catalog.h"
#include "frontends/unit.h"
#include "rules/engine.h"
#include "workspace/results.h"

namespace prunelint {

struct Checker {
  const Catalog& catalog;
  const rules::Engine& engine;
  const AnalysisOptions& options;

  // Findings come in the order of the text.
  Results check(const Variants& units) const;
};

}  // namespace prunelint
