// Analyses one file or model once, for its findings and its explanation alike.
#pragma once

#include <functional>

#include "analysis/facts/options.h"
#include "catalog/catalog.h"
#include "check/policy.h"

namespace prunelint {

struct Checker {
  Catalog catalog;
  const Policy& policy;
  AnalysisOptions options;
  // Whether the same run checks that file.
  std::function<bool(const SourceFile&)> is_checked;
  bool judges_every_load = false;

  // The findings have no severity yet. `Policy::applied` gives them one.
  Results check(const Variants& units) const;
};

}  // namespace prunelint
