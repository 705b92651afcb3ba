#include "commands/audit/diagnosis.h"

#include <algorithm>

#include "catalog/table_name.h"
#include "syntax/shape.h"

namespace prunelint::audit {
namespace {

Role role_in(const RecurringJob& job) { return job.rule == kDmlRewrite ? Role::kTarget : Role::kSource; }

// A project's table may lie in a dataset that only a run knows.
bool may_be(const std::string& table, const RecurringJob& job) {
  return same_table(table, job.table) ||
         (table.find('{') != std::string::npos && last_part(table) == last_part(job.table));
}

bool is_producer(const ExplainedStatement& statement, const RecurringJob& job) {
  return !statement.model.empty() && job.producer.model.ends_with(statement.model);
}

struct Sighting {
  const ExplainedStatement* statement = nullptr;
  const ExplainedRead* read = nullptr;
  const Finding* finding = nullptr;
};

// The worst read of the table, in the model that the job names if there is one.
Sighting find_in(const Results& lint, const RecurringJob& job) {
  Sighting best;
  const auto rank = [&job](const ExplainedStatement& statement, const ExplainedRead& read) {
    return std::pair(is_producer(statement, job), read.verdict);
  };
  for (const ExplainedStatement& statement : lint.explained) {
    for (const ExplainedRead& read : statement.reads) {
      if (read.role == role_in(job) && may_be(read.table, job) &&
          (best.read == nullptr || rank(statement, read) > rank(*best.statement, *best.read)))
        best = {&statement, &read};
    }
  }
  if (best.read == nullptr) return best;
  const auto finding = std::ranges::find_if(lint.findings, [&](const Finding& each) {
    return each.role == role_in(job) && each.table == best.read->table &&
           rules::named(each.rule)->group == "cost" && each.scope.span == best.statement->scope.span &&
           each.scope.file->path() == best.statement->scope.file->path();
  });
  if (finding != lint.findings.end()) best.finding = &*finding;
  return best;
}

void take_wording(const Finding& finding, Diagnosis& diagnosis) {
  diagnosis.rule = finding.rule;
  diagnosis.cause = finding.message;
  diagnosis.fix = finding.fix ? advice_of(*finding.fix) : "";
}

// The cheapest run, less the most that the mended statement can bill.
std::optional<int64_t> saving_per_run(const Sighting& seen, int64_t cheapest_run) {
  const std::optional<ReadCost>& cost = seen.read->cost;
  if (!cost || !cost->after_fix || cost->needed->guess) return std::nullopt;
  int64_t saved = std::min(cheapest_run, cost->bytes.low);
  if (const std::optional<ByteRange>& all = seen.statement->bytes)
    saved = std::max(saved, cheapest_run - (all->high - cost->bytes.high));
  return std::max<int64_t>(saved - cost->after_fix->high, 0);
}

}  // namespace

Results Diagnoser::lint(std::string sql) const {
  const auto file = std::make_shared<SourceFile>("job", std::move(sql));
  return checker_.check({{std::make_shared<SourceMap>(file), file->text()}});
}

void Diagnoser::diagnose(RecurringJob& job, std::string_view script, std::string_view query,
                         int64_t cheapest_run) const {
  Diagnosis& diagnosis = job.diagnosis;
  for (const std::string_view sql : {script, query}) {
    const Results real = lint(std::string(sql));
    const Sighting seen = find_in(real, job);
    if (seen.read == nullptr) continue;
    diagnosis = {seen.read->verdict, seen.finding != nullptr ? std::string(seen.finding->rule) : "",
                 std::string(seen.read->evidence->reason)};
    if (seen.read->verdict == Verdict::kUnknown)
      diagnosis.cause.insert(0, "the SQL alone does not tell, since ");
    if (const std::optional<int64_t> saved = saving_per_run(seen, cheapest_run))
      job.bytes_saved = *saved * static_cast<int64_t>(job.unpruned_runs);
    // Words that are made from SQL without literals cannot give one away.
    const Results masked = show_literals_ ? real : lint(without_literals(sql));
    if (const Finding* finding = find_in(masked, job).finding; finding != nullptr && seen.finding != nullptr)
      take_wording(*finding, diagnosis);
    break;
  }
  const bool plan_prunes = job.unpruned_runs == 0;
  if (plan_prunes && diagnosis.verdict == Verdict::kFull)
    diagnosis.disagreement =
        "the plans filter the target's partitions, but the SQL alone reads as a full scan";
  if (!plan_prunes && diagnosis.verdict && diagnosis.verdict <= Verdict::kPruned)
    diagnosis.disagreement =
        "the plans and the SQL disagree: the SQL reads as pruned, so check the table's layout and the width "
        "of the window";
  point_at_project(job);
}

void Diagnoser::point_at_project(RecurringJob& job) const {
  const Sighting seen = find_in(project_, job);
  if (seen.read == nullptr) return;
  // Many files may read one table, so a query needs its model's name, or else the same fault.
  const bool is_named = is_producer(*seen.statement, job);
  const bool is_alike =
      job.producer.model.empty() && seen.finding != nullptr && seen.finding->rule == job.diagnosis.rule;
  if (role_in(job) == Role::kSource && !is_named && !is_alike) return;
  job.diagnosis.place = seen.finding != nullptr ? seen.finding->primary.location : seen.statement->location;
  if (seen.finding != nullptr) take_wording(*seen.finding, job.diagnosis);
}

}  // namespace prunelint::audit
