#include "check/checker.h"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "analysis/refresh/compare.h"
#include "analysis/script/analyze.h"
#include "catalog/table_name.h"
#include "check/bills.h"
#include "check/calls.h"
#include "check/findings.h"
#include "check/load_list.h"
#include "check/probes.h"
#include "check/variants.h"
#include "edits/data_probes.h"
#include "rules/table.h"
#include "syntax/dialect.h"
#include "text/input_limits.h"

namespace prunelint {
namespace {

bool lacks_layout(const Read& read) {
  return read.verdict != Verdict::kNotRead && !is_all_template(read.table) && !read.layout->layout_known() &&
         read.temporary == 0 && !read.layout->is_opaque_view &&
         read.table.find("INFORMATION_SCHEMA") == std::string::npos;
}

// A declaration matches by the last parts of a name, so those that a template gives can be left out.
std::string name_to_declare(std::string_view name) {
  while (name != last_part(name) && name.find_first_of("{$%") < name.size() - last_part(name).size())
    name = without_first_part(name);
  return std::string(name);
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

bool is_unparsed(const CheckedStatement& statement) {
  return !statement.explained.problem.empty() && statement.explained.kind == StatementKind::kOther &&
         statement.explained.verb == "unknown";
}

std::string window_words(const Read& read) {
  const bool tells =
      read.window && read.window->bounded() && (!read.window->intervals.empty() || read.window->admits_null);
  return tells ? read.column + " " + describe(*read.window) : "";
}

std::optional<Micros> reach_of(const Read& read, Micros now) {
  if (!read.window || read.window->intervals.empty() || !read.window->has_lower_bound() ||
      read.window->type == Type::kInt64)
    return std::nullopt;
  Micros total = 0;
  for (const Interval& interval : read.window->intervals) {
    const Point& start = interval.low->point;
    const std::optional<Range> length = interval.high ? distance(start, interval.high->point) : std::nullopt;
    if (!length && !start.anchor && !start.is_plain_literal()) return std::nullopt;
    total += std::max<Micros>(
        length ? length->most : (start.anchor ? lookback(start).most : now - start.literal), 0);
  }
  return std::max(total, kDay);
}

bool is_excused(const Read& read, const Config& config) {
  return read.layout->full_scan || read.excuse != Excuse::kNone ||
         (read.layout->bytes && read.layout->bytes < config.min_table_bytes);
}

// A formatter changes case, and adds or drops AS, brackets and the last comma.
uint64_t hash_of_tokens(std::string_view sql) {
  uint64_t hash = 0;
  for (const std::string_view token : all_tokens_of(sql)) {
    if (!same_name(token, "AS") && token != "," && token != "(" && token != ")")
      hash = mix(hash, hash_name(token));
  }
  return hash;
}

class VariantCheck {
 public:
  VariantCheck(const Checker& checker, const Unit& unit, const Unit* first_build, bool has_siblings,
               Results& results)
      : checker_(checker),
        unit_(unit),
        first_build_(first_build != nullptr ? first_build->regions.body : ""),
        full_refresh_query_((first_build != nullptr ? *first_build : unit).regions.body),
        has_siblings_(has_siblings),
        results_(results),
        catalog_(checker.catalog),
        options_(checker.options),
        called_(checker, catalog_) {
    catalog_.defined = unit.tables;
    options_.schedule = unit.schedule;
    // Races between scheduled queries are found from their reads.
    options_.explain = options_.explain || unit.schedule;
  }

  CheckedVariant run() {
    // The faults of the config are one statement to `merge_variants`, which every variant has.
    if (has_siblings_ || !unit_.faults.empty()) {
      CheckedStatement& config = statements_.emplace_back(
          CheckedStatement{.findings = findings_for(nullptr, unit_, checker_.policy), .counts = false});
      config.explained.location.file = unit_.map->file();
    }
    for (const Problem& problem : unit_.problems) add_problem(problem).is_problem = true;
    Regions regions = unit_.regions;
    regions.first_build = first_build_;
    if (!unit_.script.empty())
      analyze_script(unit_.script, *unit_.take_parser(), regions, unit_.map, catalog_, options_,
                     [this](const StatementFacts& facts) { return take(facts); });
    if (unit_.schedule) yield_to_callees(statements_);
    return {std::move(statements_), unit_.assumed};
  }

 private:
  Location locate(std::string_view part) const {
    return unit_.map->locate(part).value_or(Location{unit_.map->file()});
  }

  bool take(const StatementFacts& facts) {
    if (findings_ >= limits::kFindingsPerFile) {
      add_problem({formatted("the rest of the file, which is past the limit of {} findings",
                             limits::kFindingsPerFile),
                   facts.keyword})
          .is_problem = true;
      return false;
    }
    for (const Read& read : facts.reads) {
      if (lacks_layout(read)) ++results_.unknown_layouts[name_to_declare(read.layout->name)];
    }
    if (facts.load && !facts.load->inputs.empty()) results_.fills.push_back(fill_of(facts));
    if (facts.is_models_load) note_catalog_match(*facts.target());
    const bool is_past_limit =
        facts.problem && facts.problem->is_syntax_error && ++syntax_errors_ > limits::kReportedSyntaxErrors;
    if (is_past_limit && syntax_errors_ == limits::kReportedSyntaxErrors + 1) {
      add_problem({formatted("further syntax errors, which are past the limit of {} in a file",
                             limits::kReportedSyntaxErrors),
                   facts.keyword});
      return true;
    }
    CheckedStatement& statement = statements_.emplace_back(
        CheckedStatement{.explained = explained(facts), .is_generated = unit_.speller && !facts.call});
    if (facts.target() != nullptr) {
      statement.target = facts.target()->table;
      statement.verdict = facts.target()->verdict;
    }
    if (is_past_limit) return true;
    statement.findings = findings_for(facts, unit_, checker_.policy, catalog_);
    if (facts.call) statement.findings = called_.at_call(facts, *unit_.map, std::move(statement.findings));
    if (facts.call && is_timed(facts) && facts.load) results_.timed.push_back(locate(facts.keyword));
    if (facts.problem) note_syntax_error(*facts.problem, statement);
    findings_ += statement.findings.size();
    has_edits_ = has_edits_ || std::ranges::any_of(statement.findings, [](const Finding& each) {
                   return each.fix && each.fix->safety == Safety::kUnsafe;
                 });
    if ((has_edits_ || checker_.judges_every_load) && facts.load && facts.load->is_listed && !facts.call)
      results_.judged.push_back({table_key(facts.target()->table), compare_with_refresh(facts)});
    return true;
  }

  void note_catalog_match(const Read& target) {
    for (const Declarations* layer : catalog_.stated) {
      const std::string key = table_key(target.table);
      const std::vector<std::string> namesakes = layer->longer_names(last_part(key));
      const TablePtr defined = catalog_.defined ? catalog_.defined(key) : nullptr;
      if (layer->find(defined && defined->in_any_dataset ? last_part(key) : key)) {
        ++results_.catalog_hits;
      } else if (!namesakes.empty()) {
        results_.catalog_misses.emplace(key, namesakes[0]);
      }
    }
  }

  CheckedStatement& add_problem(const Problem& problem) {
    CheckedStatement& statement = statements_.emplace_back();
    statement.explained = explained({.verb = "unknown", .source = problem.at, .problem = problem});
    statement.findings = findings_for(&problem, unit_, checker_.policy);
    note_syntax_error(problem, statement);
    return statement;
  }

  void note_syntax_error(const Problem& problem, CheckedStatement& statement) const {
    if (!has_siblings_ || !problem.is_syntax_error) return;
    const Problem disputed{problem.message, problem.at};
    statement.syntax_error = locate(problem.at);
    statement.if_disputed = findings_for(&disputed, unit_, checker_.policy);
  }

  ExplainedLoad load_of(const StatementFacts& facts) const {
    ExplainedLoad load = explained_load(facts);
    if (facts.is_models_load) {
      load.upkeep = unit_.upkeep;
      load.logic = hash_of_tokens(full_refresh_query_);
    }
    if (!checker_.policy.selection.probes || facts.call) return load;
    for (Probe& probe : probes_of(facts, load.scenarios))
      load.probes.push_back(
          made_runnable(std::move(probe), {*unit_.map, facts, *facts.target()}, unit_, catalog_));
    return load;
  }

  ExplainedStatement explained(const StatementFacts& facts) const {
    ExplainedStatement statement{.location = locate(facts.call ? facts.call->source : facts.source),
                                 .kind = facts.kind,
                                 .verb = facts.verb,
                                 .problem = facts.problem ? facts.problem->message : "",
                                 .model = unit_.model,
                                 .schedule = unit_.schedule,
                                 .procedure = facts.call ? facts.call->name : "",
                                 .defines = facts.defines};
    if (!options_.explain) return statement;
    if (facts.load && facts.distrust.empty())
      std::tie(statement.key, statement.grain) = std::tie(facts.load->key, facts.load->grain);
    if (facts.load && facts.load->is_listed) statement.load = std::make_shared<ExplainedLoad>(load_of(facts));
    if (!facts.copies.empty()) statement.stated_inputs = {facts.copies};
    statement.pricing = pricing_for(facts, checker_.policy.config);
    if (!facts.problem) statement.bytes = total_bytes(facts.reads);
    for (const Read& read : facts.reads)
      statement.reads.push_back(
          {read.table, read.role, read.verdict, read.evidence, window_words(read),
           describe_layout(*read.layout), unit_.map->locate(read.name_span).value_or(Location()),
           cost_of(read, statement.pricing), read.view, read.temporary, read.watermark || read.free,
           read.layout, reach_of(read, options_.now),
           unit_.map->locate(read.window && !read.window->test().empty() ? read.window->test() : read.span)
               .value_or(Location()),
           is_excused(read, checker_.policy.config), read.window && read.window->has_lower_bound(),
           remedy_in_brief(read)});
    return statement;
  }

  const Checker& checker_;
  const Unit& unit_;
  std::string_view first_build_;
  std::string_view full_refresh_query_;
  bool has_siblings_;
  Results& results_;
  Catalog catalog_;
  AnalysisOptions options_;
  CalledFindings called_;
  std::vector<CheckedStatement> statements_;
  size_t findings_ = 0;
  bool has_edits_ = false;
  size_t syntax_errors_ = 0;
};

// A first build reads all of history on purpose, so only what would stop it is reported.
void add_first_build(const Checker& checker, const Unit& later, std::vector<CheckedStatement>& statements) {
  const Unit& unit = *later.first_build;
  Results unused;
  CheckedStatement failures{.counts = false};
  for (CheckedStatement& statement : VariantCheck(checker, unit, nullptr, false, unused).run().statements) {
    for (Finding& finding : statement.findings) {
      const auto has_its_like = [&finding](const CheckedStatement& other) {
        return std::ranges::count(other.findings, finding.rule, &Finding::rule) > 0;
      };
      if (!rules::named(finding.rule)->foretells_failure || finding.certainty != Certainty::kCertain ||
          std::ranges::any_of(statements, has_its_like))
        continue;
      finding.message.insert(0, "a full refresh fails: ");
      finding.is_of_first_build = true;
      if (finding.fix) finding.fix->withhold_edits();
      if (finding.rule == "syntax-error" && !later.first_build_mend.empty()) {
        finding.fix = placed(
            {{Safety::kUnsafe, "move the keyword into the incremental branch, which changes no later run",
              "a full refresh is meant to do without that test"},
             later.first_build_mend},
            *later.map, {});
        finding.fix->may_reveal = true;
      }
      failures.findings.push_back(std::move(finding));
    }
  }
  failures.explained.location.file = unit.map->file();
  statements.push_back(std::move(failures));
}

}  // namespace

Results Checker::check(const Variants& units) const {
  Results results;
  if (units.empty()) return results;
  std::vector<CheckedVariant> variants;
  for (const Unit& unit : units)
    variants.push_back(
        VariantCheck(*this, unit, units[0].first_build.get(), units.size() > 1, results).run());
  std::vector<CheckedStatement> statements = merge_variants(std::move(variants));

  const Unit& first = units[0];
  if (const std::string_view origin = first.may_be_no_script && std::ranges::any_of(statements, is_unparsed)
                                          ? why_no_script(first.map->file()->text())
                                          : "";
      !origin.empty())
    return check({problem_unit(
        first.map->file(),
        {std::string(origin), {}, false, "list it under `exclude` in prunelint.toml to drop this note"})});
  if (first.first_build) add_first_build(*this, first, statements);
  const SourcePtr& file = first.map->file();
  results.checked_paths = {file->path()};
  const bool has_comments = (!first.schedule || first.quote) && may_hold_suppressions(*file);
  if (has_comments) results.scopes.push_back({file});
  // The comments of a scheduled query lie inside a JSON string, and each covers the whole query.
  if (first.schedule && !has_comments)
    results.stated_suppressions = suppressions_in(first.script, *first.map);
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
    if (options.explain || first.schedule) results.explained.push_back(std::move(statement.explained));
  }
  for (const Unit& unit : units) {
    if (!options.explain || unit.output.empty()) continue;
    ExplainedStatement& model = results.models.emplace_back();
    model.location.file = file;
    model.defines = unit.output;
    model.stated_inputs = unit.inputs;
  }
  return results;
}

}  // namespace prunelint
