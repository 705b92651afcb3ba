// Checking, explaining and fixing one unit.
#pragma once

#include <string>

#include "analysis/options.h"
#include "catalog/catalog.h"
#include "frontends/unit.h"
#include "rules/engine.h"
#include "text/edits.h"
#include "workspace/results.h"

namespace prunelint {

struct Checker {
  const Catalog& catalog;
  const rules::Engine& engine;
  const TemplateValues& values;
  const AnalysisOptions& options;

  // Findings come in the order of the text.
  Results check(const Unit& unit) const;

  // Applies fixes to `text` until none is left. `results` are those of the text, before and after.
  void fix(EditedText& text, const std::string& path, Safety most_daring, Results& results) const;

  // The result for a file that cannot be analysed at all.
  Results refuse(const std::string& path, const std::string& why) const;
};

}  // namespace prunelint
