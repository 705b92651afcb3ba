#include "check/calls.h"

#include <algorithm>
#include <set>
#include <utility>

#include "analysis/script/analyze.h"
#include "catalog/procedure.h"
#include "workspace/configs.h"

namespace prunelint {
namespace {

constexpr std::string_view kOverlap = "overlapping-append";

}  // namespace

const std::vector<Finding>& CalledFindings::own_findings(const Procedure& procedure) {
  const auto [entry, is_new] = own_findings_.try_emplace(&procedure);
  std::vector<Finding>& findings = entry->second;
  if (!is_new) return findings;
  const auto map = std::make_shared<SourceMap>(procedure.file);
  analyze_script(map->adopt(procedure.definition).text(), map, catalog_, checker_.options,
                 [&](StatementFacts& facts) {
                   const size_t first = findings.size();
                   checker_.engine.check(facts, *map, findings);
                   for (size_t index = first; index < findings.size(); ++index)
                     findings[index].scope = map->locate(facts.keyword).value_or(Location());
                   return true;
                 });
  return findings;
}

void CalledFindings::move_to_call(const StatementFacts& facts, const SourceMap& map,
                                  std::vector<Finding>& findings) {
  if (findings.empty()) return;
  const ProcedureCall& call = *facts.call;
  const Location statement = map.locate(facts.keyword).value_or(Location());
  const auto is_its_own = [&](const Finding& finding) {
    if (finding.rule == kOverlap && is_timed(facts)) return false;
    return std::ranges::any_of(own_findings(*call.procedure), [&](const Finding& own) {
      return own.scope == statement && own.rule == finding.rule && own.table == finding.table &&
             own.severity >= finding.severity;
    });
  };
  const bool is_shown_there = (!facts.schedule && call.procedure->file == map.file()) ||
                              (checker_.is_checked && checker_.is_checked(*call.procedure->file));
  if (is_shown_there) std::erase_if(findings, is_its_own);
  for (Finding& finding : findings) {
    // A hook that checks only the caller must pass where a check of all files does.
    if (!is_shown_there && !facts.schedule && is_its_own(finding)) finding.severity = Severity::kNote;
    Label here{map.locate(call.source).value_or(Location{map.file()}),
               formatted("in `{}`, with these arguments", call.name)};
    finding.related.insert(finding.related.begin(), std::exchange(finding.primary, std::move(here)));
    // The procedure has other callers.
    if (finding.fix) finding.fix->withhold_edits();
  }
}

void drop_untimed_overlaps(Results& results) {
  std::set<std::pair<std::string, uint32_t>> starts;
  for (const Location& place : results.timed)
    starts.emplace(absolute_path(place.file->path()), place.span.begin);
  std::erase_if(results.findings, [&starts](const Finding& finding) {
    return finding.rule == kOverlap && !finding.schedule &&
           starts.contains({absolute_path(finding.scope.file->path()), finding.scope.span.begin});
  });
}

void drop_explained_full_runs(std::vector<CheckedStatement>& statements) {
  std::set<std::pair<Span, Severity>> explained;
  for (const CheckedStatement& statement : statements) {
    for (const Finding& finding : statement.findings) {
      if (statement.is_called() && finding.rule == "full-reload")
        explained.emplace(statement.explained.location.span, finding.severity);
    }
  }
  for (CheckedStatement& statement : statements) {
    std::erase_if(statement.findings, [&](const Finding& finding) {
      return finding.rule == "full-reload" && finding.table.empty() &&
             explained.contains({statement.explained.location.span, finding.severity});
    });
  }
}

}  // namespace prunelint
