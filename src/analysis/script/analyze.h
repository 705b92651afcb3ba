#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "analysis/facts/facts.h"
#include "analysis/facts/options.h"
#include "analysis/facts/regions.h"
#include "catalog/catalog.h"
#include "syntax/parser.h"
#include "text/source_map.h"

namespace prunelint {

// Hands the facts of each statement to `sink`, not always in order, for as long as it returns true.
// `parser` is a parser of the script that has handed out nothing yet.
void analyze_script(std::string_view script, ScriptParser& parser, const Regions& regions,
                    const std::shared_ptr<SourceMap>& map, const Catalog& catalog,
                    const AnalysisOptions& options, const std::function<bool(const StatementFacts&)>& sink);

}  // namespace prunelint
