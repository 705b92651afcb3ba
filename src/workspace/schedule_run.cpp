#include "workspace/schedule_run.h"

#include <algorithm>
#include <map>
#include <utility>

#include "check/races.h"
#include "check/suppress.h"

namespace prunelint {
namespace {

// The comments inside its JSON string. Each covers the whole query.
std::vector<Suppression> suppressions_of(const schedules::Script& script) {
  const auto sql = std::make_shared<SourceFile>("", std::string(script.sql));
  std::vector<Suppression> comments = suppressions_in(sql);
  for (Suppression& comment : comments) {
    const Span span = comment.where.span;
    comment.where = script.unit.map->locate(script.sql.substr(span.begin, span.end - span.begin))
                        .value_or(script.unit.schedule->place);
  }
  return comments;
}

void report_race(const RaceAt& found, const rules::Engine& engine, Results& results) {
  const ExplainedStatement& statement = *found.statement;
  const Location& place = found.site.file == statement.location.file ? found.site : statement.location;
  const std::string_view site = place.file->slice(place.span);
  StatementFacts facts{"config", site, site};
  facts.reads.push_back({found.table, Role::kSource, site, std::make_shared<Table>(), Verdict::kNotRead});
  facts.schedule = statement.schedule;
  facts.race = found.race;
  std::vector<Finding> findings;
  engine.check(facts, SourceMap(place.file), findings);
  for (Finding& finding : findings) {
    finding.scope = statement.scope;
    finding.schedule = statement.schedule;
    results.findings.push_back(std::move(finding));
  }
}

}  // namespace

void ScheduleRun::add(const Input& input, const Files& files, Micros now) {
  try {
    const schedules::Export listed = schedules::read_export(read_setting_file(files, input.path), now);
    loaded_.errors.insert(loaded_.errors.end(), listed.errors.begin(), listed.errors.end());
    loaded_.checked_paths.push_back(input.path);
    ++loaded_.files;
    for (const schedules::Query& query : listed.queries) {
      const Entry& entry = entries_.emplace_back(Entry{schedules::script_of(query), input.project});
      for (const TablePtr& table : entry.script.declared) declared_.add(table);
    }
  } catch (const InputError& error) {
    loaded_.errors.emplace_back(error.what());
  }
}

Results ScheduleRun::check(Workers& workers, const CheckerFor& checker_for) const {
  std::vector<Results> checked(entries_.size());
  std::vector<Results> explained(entries_.size());
  workers.for_each(entries_.size(), [&](size_t index) {
    const auto& [script, project] = entries_[index];
    Checker checker = checker_for(*project);
    checked[index] = checker.check({script.unit});
    if (std::exchange(checker.options.explain, true)) return;
    checked[index].stated_suppressions = suppressions_of(script);
    explained[index] = checker.check({script.unit});
  });
  Results reads;
  std::map<const ResolvedConfig*, Results> by_project;
  std::map<const Schedule*, const ResolvedConfig*> configs;
  for (size_t index = 0; index < entries_.size(); ++index) {
    reads.take(std::move(explained[index]));
    by_project[entries_[index].project].take(std::move(checked[index]));
    configs[entries_[index].script.unit.schedule.get()] = entries_[index].project;
  }
  for (const RaceAt& race : races_among(reads.explained)) {
    const ResolvedConfig* project = configs.at(race.statement->schedule.get());
    report_race(race, checker_for(*project).engine, by_project[project]);
  }
  Results total = loaded_;
  for (auto& [project, results] : by_project) {
    suppress(results, *project, checker_for(*project).engine);
    total.take(std::move(results));
  }
  return total;
}

}  // namespace prunelint
