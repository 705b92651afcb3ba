#include "workspace/unit_check.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "analysis/analyze.h"
#include "frontends/sql.h"
#include "lint/fixes.h"
#include "text/input_limits.h"

namespace prunelint {
namespace {

constexpr int kMaxFixRounds = 128;

ExplainedStatement explain(const StatementFacts& facts, const SourceMap& map) {
  ExplainedStatement statement{
      {map.file(), map.locate(facts.source).value_or(Span())}, facts.kind, {}, facts.problem};
  for (const Read& read : facts.reads)
    statement.reads.push_back({read.table, read.role, read.verdict, read.evidence, read.window});
  return statement;
}

bool lacks_layout(const Read& read) {
  return read.verdict != Verdict::kNotRead && !read.layout->layout_known() &&
         read.table.find("INFORMATION_SCHEMA") == std::string::npos;
}

StatementFacts refusal(std::string_view where, std::string why) {
  StatementFacts facts{"unknown", where, where};
  facts.problem = std::move(why);
  facts.problem_site = where;
  return facts;
}

}  // namespace

Results Checker::check(const Unit& unit) const {
  Results results;
  results.files = 1;
  size_t syntax_errors = 0;
  const auto report = [&](const StatementFacts& facts) {
    if (options.explain) {
      results.explained.push_back(explain(facts, *unit.map));
    } else {
      engine.check(facts, *unit.map, results.findings);
    }
  };
  analyze_script(unit.script, unit.map, catalog, options, [&](const StatementFacts& facts) {
    if (results.findings.size() >= limits::kFindingsPerFile) {
      ++results.not_analyzed;
      report(refusal(facts.keyword, formatted("the rest of the file, which is past the limit of {} findings",
                                              limits::kFindingsPerFile)));
      return false;
    }
    ++results.statements;
    if (!facts.problem.empty()) ++results.not_analyzed;
    for (const Read& read : facts.reads) {
      if (lacks_layout(read)) results.unknown_layouts.insert(read.layout->name);
    }
    if (!facts.is_syntax_error || ++syntax_errors <= limits::kReportedSyntaxErrors) {
      report(facts);
    } else if (syntax_errors == limits::kReportedSyntaxErrors + 1) {
      report(
          refusal(facts.keyword, formatted("further syntax errors, which are past the limit of {} in a file",
                                           limits::kReportedSyntaxErrors)));
    }
    return true;
  });
  std::ranges::stable_sort(results.findings, {}, [](const Finding& finding) {
    return std::tuple(finding.primary.location.span.begin, finding.rule);
  });
  std::ranges::stable_sort(results.explained, {},
                           [](const ExplainedStatement& statement) { return statement.location.span.begin; });
  return results;
}

void Checker::fix(EditedText& text, const std::string& path, Safety most_daring, Results& results) const {
  const EditedText original = text;
  const Results before = results;
  for (int round = 0; round < kMaxFixRounds; ++round) {
    const FixRound chosen = choose_fixes(results.findings, most_daring);
    if (chosen.fixes == 0) return;
    EditedText edited = text;
    edited.apply(chosen.edits);
    Results after = check(sql_unit(std::make_shared<SourceFile>(path, edited.text()), values));
    // The last line of defence: a fix must leave every statement as readable as it was.
    if (after.not_analyzed > results.not_analyzed) {
      results.errors.push_back(path + ": a fix was left out, because it would have broken a statement");
      return;
    }
    after.fixed = results.fixed + chosen.fixes;
    results = std::move(after);
    text = std::move(edited);
  }
  if (results.findings.size() < before.findings.size()) return;
  text = original;
  results = before;
  results.errors.push_back(path + ": not fixed: its fixes do not settle");
}

Results Checker::refuse(const std::string& path, const std::string& why) const {
  Results results;
  results.files = results.not_analyzed = 1;
  const SourceMap map(std::make_shared<SourceFile>(path, ""));
  const StatementFacts facts = refusal(map.file()->text(), why);
  if (options.explain) {
    results.explained.push_back(explain(facts, map));
  } else {
    engine.check(facts, map, results.findings);
  }
  return results;
}

}  // namespace prunelint
