#include "check/probes.h"

#include "analysis/script/analyze.h"
#include "catalog/refusals.h"
#include "catalog/table_name.h"
#include "edits/probe_script.h"
#include "text/format.h"

namespace prunelint {
namespace {

// The finished script is analysed like any other. It is empty if nothing speaks against running it.
std::string fault_in(const std::string& sql, const Catalog& catalog) {
  const auto map = std::make_shared<SourceMap>(std::make_shared<SourceFile>("", sql));
  const std::string_view script = map->file()->text();
  const std::vector<std::string_view> refusals = refusals_in(script, catalog, false);
  std::string fault(refusals.empty() ? "" : refusals[0]);
  ScriptParser parser(script);
  analyze_script(script, parser, {}, map, catalog, {}, [&fault](const StatementFacts& facts) {
    if (facts.problem) fault = kOnlyARunKnows;
    if (facts.rows && !facts.rows->type_mismatches.empty()) fault = "its types do not fit together";
    for (const Read& read : facts.reads) {
      if (read.role == Role::kTarget && read.temporary == 0) fault = "it would have to change a table";
      if (read.accepted == Acceptance::kRefused && read.layout->requires_partition_filter == true)
        fault = formatted("`{}` requires a partition filter, and the query would have none",
                          last_part(read.table));
    }
    return fault.empty();
  });
  return fault;
}

}  // namespace

Probe made_runnable(Probe probe, const FixContext& occasion, const Unit& unit, const Catalog& catalog) {
  Runnable& script = probe.script;
  const Read* target = occasion.statement.target();
  script = with_preparations(script.sql, occasion.statement.source, unit.script,
                             target != nullptr ? target->table : "");
  if (!script.obstacle.empty()) return probe;
  if (std::string fault = fault_in(script.sql, catalog); !fault.empty()) {
    script = {.obstacle = std::move(fault)};
  } else {
    script = unit.speller ? unit.speller->probe_in_own_terms(script.sql, occasion)
                          : without_placeholders(script.sql);
  }
  return probe;
}

}  // namespace prunelint
