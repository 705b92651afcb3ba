// Checking and explaining one file or model.
#pragma once

#include <functional>

#include "analysis/facts/options.h"
#include "catalog/catalog.h"
#include "frontends/unit.h"
#include "rules/engine.h"
#include "check/results.h"

namespace prunelint {

struct Checker {
  Catalog catalog;
  const rules::Engine& engine;
  AnalysisOptions options;
  // Whether the same run checks that file.
  std::function<bool(const SourceFile&)> is_checked;

  // Findings come in the order of the text.
  Results check(const Variants& units) const;
};

}  // namespace prunelint
