#include "check/calls.h"

#include <algorithm>
#include <set>
#include <utility>

#include "analysis/script/analyze.h"
#include "catalog/procedure.h"
#include "check/findings.h"

namespace prunelint {

const std::vector<Finding>& CalledFindings::own_findings(const Procedure& procedure) {
  const auto [entry, is_new] = own_findings_.try_emplace(&procedure);
  std::vector<Finding>& findings = entry->second;
  if (!is_new) return findings;
  Unit unit{std::make_shared<SourceMap>(procedure.file)};
  unit.script = unit.map->adopt(procedure.definition).text();
  analyze_script(unit.script, *unit.take_parser(), {}, unit.map, catalog_, checker_.options,
                 [&](const StatementFacts& facts) {
                   for (Finding& finding : findings_for(facts, unit, checker_.policy, catalog_))
                     findings.emplace_back(std::move(finding)).scope =
                         unit.map->locate(facts.keyword).value_or(Location());
                   return true;
                 });
  return findings;
}

std::vector<Finding> CalledFindings::at_call(const StatementFacts& facts, const SourceMap& map,
                                             std::vector<Finding> findings) {
  const ProcedureCall& call = *facts.call;
  const Location statement = map.locate(facts.keyword).value_or(Location());
  const auto is_its_own = [&](const Finding& finding) {
    if (finding.depends_on_period && is_timed(facts)) return false;
    return std::ranges::any_of(own_findings(*call.procedure), [&](const Finding& own) {
      return own.scope == statement && own.rule == finding.rule && own.table == finding.table &&
             own.earned() >= finding.earned();
    });
  };
  const bool is_shown_there = (!facts.schedule && call.procedure->file == map.file()) ||
                              (checker_.is_checked && checker_.is_checked(*call.procedure->file));
  if (is_shown_there) std::erase_if(findings, is_its_own);
  for (Finding& finding : findings) {
    // A hook that checks only the caller must pass where a check of all files does.
    if (!is_shown_there && !facts.schedule && is_its_own(finding)) finding.certainty = Certainty::kElsewhere;
    Label here{map.locate(call.source).value_or(Location{map.file()}),
               formatted("in `{}`, with these arguments", call.name)};
    finding.related.insert(finding.related.begin(), std::exchange(finding.primary, std::move(here)));
    // The procedure has other callers.
    if (finding.fix) finding.fix->withhold_edits();
  }
  return findings;
}

void yield_to_callees(std::vector<CheckedStatement>& statements) {
  std::set<std::tuple<Span, std::string_view, Severity>> inside;
  for (const CheckedStatement& statement : statements) {
    for (const Finding& finding : statement.findings) {
      if (statement.is_called() && !finding.yields_to_callee)
        inside.emplace(statement.explained.location.span, finding.rule, finding.earned());
    }
  }
  for (CheckedStatement& statement : statements) {
    for (Finding& finding : statement.findings) {
      if (finding.yields_to_callee &&
          inside.contains({statement.explained.location.span, finding.rule, finding.earned()}))
        finding.certainty = Certainty::kSuperseded;
    }
  }
}

}  // namespace prunelint
