#include "commands/audit/audit.h"

#include <algorithm>
#include <set>
#include <sstream>
#include <utility>

#include "commands/audit/diagnosis.h"
#include "history/row.h"
#include "text/input_limits.h"
#include "workspace/configs.h"
#include "workspace/parallel.h"

namespace prunelint::audit {
namespace {

constexpr size_t kBatchBytes = size_t{4} << 20;
constexpr size_t kBatchRecords = 4'096;
constexpr size_t kMostWarnings = 100;

class Intake {
 public:
  Intake(const Request& request, const Options& options, const Catalog& catalog, int64_t min_table_bytes,
         Report& report)
      : ledger(options.min_runs),
        options_(options),
        catalog_(catalog),
        min_table_bytes_(min_table_bytes),
        report_(report),
        workers_(request.jobs) {}

  void read(std::istream& in, const std::string& path) {
    RecordReader reader(in, path, limits::kFileBytes);
    if (!reader.is_json() && std::ranges::find(reader.header(), "job_id") == reader.header().end())
      throw InputError(path +
                       ":1: this is neither JSON nor a CSV file with a column `job_id`; `prunelint "
                       "export-sql jobs` makes one");
    const size_t broken_before = report_.broken;
    size_t records = 0;
    for (std::vector<Record> batch = next_batch(reader); !batch.empty(); batch = take(reader, batch)) {
      records += batch.size();
      if (options_.progress) options_.progress(report_.jobs, reader.bytes_read());
    }
    if (records > 0 && report_.broken - broken_before == records)
      throw InputError(
          path +
          ": none of its records is a job that can be read; `prunelint export-sql jobs` makes an export");
    if (const std::optional<std::string> cut = reader.cut_warning(records, "jobs")) options_.warn(*cut);
  }

  Ledger ledger;

 private:
  static std::vector<Record> next_batch(RecordReader& reader) {
    std::vector<Record> batch;
    const size_t start = reader.bytes_read();
    for (Record record;
         batch.size() < kBatchRecords && reader.bytes_read() - start < kBatchBytes && reader.next(record);)
      batch.push_back(std::move(record));
    return batch;
  }

  // Returns the next batch, which one thread reads while the others start on this one.
  std::vector<Record> take(RecordReader& reader, const std::vector<Record>& batch) {
    std::vector<Record> next;
    std::vector<Observation> seen(batch.size());
    std::vector<std::string> faults(batch.size());
    workers_.for_each(batch.size() + 1, [&](size_t task) {
      if (task == 0) {
        next = next_batch(reader);
        return;
      }
      const size_t index = task - 1;
      try {
        seen[index] = observe(history::job_from(reader, batch[index]), catalog_, min_table_bytes_);
      } catch (const InputError& error) {
        faults[index] = error.what();
      }
    });
    for (size_t index = 0; index < batch.size(); ++index) {
      if (faults[index].empty()) {
        count(std::move(seen[index]));
      } else if (++report_.broken <= kMostWarnings) {
        options_.warn(faults[index] +
                      (report_.broken == kMostWarnings ? "; further broken records are only counted" : ""));
      }
    }
    return next;
  }

  void count(Observation seen) {
    const std::optional<Micros> created = seen.job.created;
    const int64_t billed = seen.is_script || !seen.job.has_run ? 0 : seen.job.bytes_billed.value_or(0);
    const bool is_skipped = seen.scan == Scan::kSkipped;
    const bool is_reserved = seen.job.is_reserved;
    const bool has_run = seen.job.has_run;
    const bool is_script = seen.is_script;
    if (!options_.show_users) seen.job.user.clear();
    if (!ledger.add(std::move(seen))) return;
    ++report_.jobs;
    if (is_skipped) ++report_.skipped;
    if (!has_run) ++report_.not_run;
    if (has_run && is_script) ++report_.scripts;
    if (is_reserved) ++report_.reserved;
    if (!is_reserved) report_.bytes_on_demand = sum_of(report_.bytes_on_demand, billed);
    report_.bytes_billed = sum_of(report_.bytes_billed, billed);
    if (created && (!report_.first || created < report_.first)) report_.first = created;
    report_.last = std::max(report_.last, created);
  }

  const Options& options_;
  const Catalog& catalog_;
  int64_t min_table_bytes_;
  Report& report_;
  Workers workers_;
};

Results lint_projects(Request request, const Options& options, Files& files, Configs& configs) {
  if (options.projects.empty()) return {};
  request.paths = options.projects;
  std::istringstream no_input;
  request.analysis.explain = true;
  Results results = run(request, files, configs, no_input);
  if (!results.errors.empty()) throw InputError(results.errors[0]);
  return results;
}

}  // namespace

MeasuredLoads measure_loads(const Request& request, const Options& options, Files& files,
                            const std::string& path) {
  const Catalog catalog;
  Report report;
  Intake intake(request, options, catalog, 0, report);
  intake.read(*files.open(path), path);
  std::map<uint32_t, std::pair<int64_t, std::set<uint64_t>>> sums;
  for (const Entry& entry : intake.ledger.entries) {
    if (entry.written == 0 || !entry.has_bill || entry.is_reserved) continue;
    // dbt stages a batch in a table of the model's name.
    const std::string& table = intake.ledger.names[entry.written];
    auto& [bytes, runs] = sums[intake.ledger.names.number(table.substr(0, table.find("__dbt_tmp")))];
    bytes = sum_of(bytes, entry.bytes);
    runs.insert(entry.run);
  }
  if (sums.empty())
    options.warn(path + ": none of its jobs wrote a table and was billed on demand, so it prices nothing");
  const Micros days =
      report.first
          ? (floor_to(*report.last, TimeUnit::kDay) - floor_to(*report.first, TimeUnit::kDay)) / kDay + 1
          : 30;
  MeasuredLoads loads;
  for (const auto& [name, sum] : sums)
    loads[intake.ledger.names[name]] = {
        sum.first / std::ssize(sum.second),
        30.0 * static_cast<double>(sum.second.size()) / static_cast<double>(days)};
  return loads;
}

Report run_audit(const Request& request, const Options& options, Files& files, std::istream& standard_input) {
  Configs configs(files, request.config, request.catalogs);
  const ResolvedConfig& project =
      configs.above(absolute_path(options.projects.empty() ? "." : options.projects[0]));
  const Catalog catalog = configs.catalog_for(project);
  for (const std::string& warning : configs.warnings()) options.warn(warning);
  Results project_lint = lint_projects(request, options, files, configs);

  Report report{.split = options.split, .pricing = project.config.pricing};
  Intake intake(request, options, catalog, project.config.min_table_bytes.value_or(0), report);
  for (const std::string& path : request.paths) {
    if (path == "-") intake.read(standard_input, request.stdin_name);
    if (path != "-") intake.read(*files.open(path), path);
  }
  intake.ledger.close();

  // Literal dates in the jobs are judged from the time of the last job, not from today.
  AnalysisOptions analysis = request.analysis;
  analysis.now = std::min(report.last.value_or(analysis.now), analysis.now);
  analysis.explain = true;
  const Policy policy({.select = {"cost"}}, project.config);
  const Checker checker{catalog, policy, analysis};
  rank_jobs(intake.ledger, options, catalog,
            Diagnoser(checker, std::move(project_lint), options.show_literals), report);
  if (options.split) report.comparisons = compare_around(*options.split, intake.ledger);
  return report;
}

}  // namespace prunelint::audit
