#include "check/checker.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "analysis/script/analyze.h"
#include "text/input_limits.h"
#include "check/calls.h"
#include "check/variants.h"

namespace prunelint {
namespace {

bool lacks_layout(const Read& read) {
  return read.verdict != Verdict::kNotRead && !read.layout->layout_known() && read.temporary == 0 &&
         !read.layout->is_opaque_view && read.table.find("INFORMATION_SCHEMA") == std::string::npos;
}

StatementFacts refusal(Problem problem) {
  StatementFacts facts{"unknown", problem.at, problem.at};
  facts.problem = std::move(problem.message);
  facts.problem_span = problem.at;
  facts.is_syntax_error = problem.is_syntax_error;
  return facts;
}

void count(const CheckedStatement& statement, bool has_unknown_target, Results& results) {
  const bool is_unread = !statement.explained.problem.empty();
  if (is_unread) ++results.not_analyzed;
  if (statement.verdict == Verdict::kUnknown || (is_unread && (!statement.is_problem || !has_unknown_target)))
    results.unknown_targets.push_back(
        {statement.explained.location, is_unread
                                           ? statement.explained.problem
                                           : formatted("the verdict on `{}` is unknown", statement.target)});
  if (!statement.is_problem) ++results.statements;
}

class UnitCheck {
 public:
  UnitCheck(const Checker& checker, const Unit& unit, Results& results)
      : checker_(checker),
        unit_(unit),
        results_(results),
        catalog_(checker.catalog),
        called_(checker, catalog_),
        checked_{{}, unit.assumed} {
    catalog_.defined = unit.tables;
  }

  CheckedVariant run() {
    // These are one statement to `merge_variants`, which every way has.
    StatementFacts config{"config"};
    config.faults = unit_.faults;
    if (unit_.interpret || !unit_.faults.empty()) report(config).counts = false;
    for (const Problem& problem : unit_.problems) report(refusal(problem)).is_problem = true;
    AnalysisOptions options = checker_.options;
    options.schedule = unit_.schedule;
    if (!unit_.script.empty())
      analyze_script(unit_.script, unit_.map, catalog_, options,
                     [this](StatementFacts& facts) { return take(facts); });
    if (unit_.schedule) drop_explained_full_runs(checked_.statements);
    return std::move(checked_);
  }

 private:
  bool take(StatementFacts& facts) {
    if (findings_ >= limits::kFindingsPerFile) {
      report(refusal({formatted("the rest of the file, which is past the limit of {} findings",
                                limits::kFindingsPerFile),
                      facts.keyword}))
          .is_problem = true;
      return false;
    }
    if (unit_.interpret && !facts.call && !unit_.interpret(facts)) return true;
    for (const Read& read : facts.reads) {
      if (lacks_layout(read)) results_.unknown_layouts.insert(read.layout->name);
    }
    if (!facts.is_syntax_error || ++syntax_errors_ <= limits::kReportedSyntaxErrors) {
      report(facts);
    } else if (syntax_errors_ == limits::kReportedSyntaxErrors + 1) {
      report(refusal({formatted("further syntax errors, which are past the limit of {} in a file",
                                limits::kReportedSyntaxErrors),
                      facts.keyword}));
    } else {
      add(facts);
    }
    return true;
  }

  CheckedStatement& add(const StatementFacts& facts) {
    const SourceMap& map = *unit_.map;
    CheckedStatement& statement = checked_.statements.emplace_back();
    statement.explained = {
        map.locate(facts.call ? facts.call->source : facts.source).value_or(Location{map.file()}),
        facts.kind,
        {},
        facts.problem,
        unit_.model};
    statement.explained.schedule = unit_.schedule;
    statement.explained.defines = facts.defines;
    if (!facts.copies.empty()) statement.explained.stated_inputs = {facts.copies};
    if (facts.call) statement.explained.procedure = facts.call->name;

    statement.explained.is_dml = facts.is_dml() || (facts.kind == "copy" && facts.target() != nullptr);
    if (facts.target() != nullptr) {
      statement.target = facts.target()->table;
      statement.verdict = facts.target()->verdict;
    }
    statement.is_generated = facts.framework != Framework::kNone;
    return statement;
  }

  CheckedStatement& report(const StatementFacts& facts) {
    CheckedStatement& statement = add(facts);
    if (checker_.options.explain) {
      statement.explained.pricing = checker_.engine.pricing_for(facts);
      if (facts.problem.empty()) statement.explained.bytes = total_bytes(facts.reads);
      for (const Read& read : facts.reads)
        statement.explained.reads.push_back(
            {read.table, read.role, read.verdict, read.evidence, read.window, describe_layout(*read.layout),
             unit_.map->locate(read.name_span).value_or(Location()), cost_of(read, statement.explained.pricing),
             read.view, read.temporary, read.watermark || read.free});
      return statement;
    }
    checker_.engine.check(facts, *unit_.map, statement.findings);
    if (facts.call && is_timed(facts) && facts.load)
      results_.timed.push_back(unit_.map->locate(facts.keyword).value_or(Location{unit_.map->file()}));
    if (facts.call) called_.move_to_call(facts, *unit_.map, statement.findings);
    findings_ += statement.findings.size();
    for (Finding& finding : statement.findings) {
      finding.model = unit_.model;
      finding.schedule = unit_.schedule;
      if (finding.fix && !unit_.may_edit) finding.fix->withhold_edits();
    }
    return statement;
  }

  const Checker& checker_;
  const Unit& unit_;
  Results& results_;
  Catalog catalog_;
  CalledFindings called_;
  CheckedVariant checked_;
  size_t findings_ = 0;
  size_t syntax_errors_ = 0;
};

}  // namespace

Results Checker::check(const Variants& units) const {
  Results results;
  if (units.empty()) return results;
  std::vector<CheckedVariant> variants;
  for (const Unit& unit : units) variants.push_back(UnitCheck(*this, unit, results).run());
  std::vector<CheckedStatement> statements = merge_variants(std::move(variants));

  const Unit& first = units[0];
  const SourcePtr& file = first.map->file();
  results.checked_paths = {file->path()};
  const bool has_comments = !first.schedule && may_hold_suppressions(*file);
  if (has_comments) results.scopes.push_back({file});
  for (const IgnoredRules& ignored : first.ignored)
    results.stated_suppressions.push_back({first.map->locate(ignored.at).value_or(Location{file}),
                                           ignored.names, false, first.model, ignored.is_shared});
  // A problem is most often the reason for the unknown target beside it.
  const bool has_unknown_target =
      std::ranges::find(statements, Verdict::kUnknown, &CheckedStatement::verdict) != statements.end();

  for (CheckedStatement& statement : statements) {
    const Location scope =
        first.extent ? Location{file, span_in(*first.extent, file->text())} : statement.explained.location;
    if (has_comments && scope.file == file) results.scopes.push_back(scope);
    for (Finding& finding : statement.findings) {
      finding.scope = scope;
      results.findings.push_back(std::move(finding));
    }
    if (!statement.counts) continue;
    if (!statement.is_called()) count(statement, has_unknown_target, results);
    statement.explained.scope = scope;
    if (options.explain) results.explained.push_back(std::move(statement.explained));
  }
  for (const Unit& unit : units) {
    if (!options.explain || unit.output.empty()) continue;
    ExplainedStatement& model = results.models.emplace_back();
    model.location.file = file;
    model.defines = unit.output;
    model.stated_inputs = unit.inputs;
  }
  results.sort();
  return results;
}

}  // namespace prunelint
