#include "commands/audit/audit.h"

#include <algorithm>
#include <set>
#include <sstream>
#include <utility>

#include "catalog/table_name.h"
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
    const int64_t slot_ms = seen.is_script ? 0 : seen.job.slot_ms;
    const bool has_run = seen.job.has_run;
    const bool is_script = seen.is_script;
    if (!options_.show_users) seen.job.user.clear();
    if (!ledger.add(std::move(seen))) return;
    ++report_.jobs;
    if (is_skipped) ++report_.skipped;
    if (!has_run) ++report_.not_run;
    if (has_run && is_script) ++report_.scripts;
    if (is_reserved) ++report_.reserved;
    if (is_reserved && has_run) report_.reserved_slot_ms = sum_of(report_.reserved_slot_ms, slot_ms);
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
  struct Sum {
    int64_t bytes = 0;
    int64_t reserved_bytes = 0;
    int64_t reserved_slot_ms = 0;
    std::set<uint64_t> runs;
    std::set<uint64_t> stagings;  // With `copy_partitions`, no query writes the table itself.
  };
  std::map<std::string_view, Sum> sums;
  for (const Entry& entry : intake.ledger.entries) {
    if (entry.written == 0 || (!entry.has_bill && !entry.is_reserved)) continue;
    // dbt stages a batch in a table of the model's name, by a job that is a part of the same run.
    const std::string_view written = intake.ledger.names[entry.written];
    const std::string_view table = written.substr(0, written.find("__dbt_tmp"));
    Sum& sum = sums[table];
    sum.bytes = sum_of(sum.bytes, entry.bytes);
    if (entry.is_reserved) sum.reserved_bytes = sum_of(sum.reserved_bytes, entry.bytes);
    if (entry.is_reserved) sum.reserved_slot_ms = sum_of(sum.reserved_slot_ms, entry.slot_ms);
    if (table == written) sum.runs.insert(entry.run);
    if (table != written) sum.stagings.insert(entry.run);
  }
  if (sums.empty())
    options.warn(path + ": none of its jobs wrote a table and has a bill, so it prices nothing");
  const Micros days =
      report.first
          ? (floor_to(*report.last, TimeUnit::kDay) - floor_to(*report.first, TimeUnit::kDay)) / kDay + 1
          : 30;
  MeasuredLoads loads;
  for (const auto& [table, sum] : sums) {
    const auto runs = std::ssize(sum.runs.empty() ? sum.stagings : sum.runs);
    // A run on reserved slots may report no bytes.
    const int64_t unreported = sum.bytes < runs && sum.reserved_slot_ms > 0 ? 1 : 0;
    loads[std::string(last_part(table))].push_back(
        {std::string(table), (sum.bytes / runs) + unreported, (sum.reserved_bytes / runs) + unreported,
         sum.reserved_slot_ms / runs, 30.0 * static_cast<double>(runs) / static_cast<double>(days)});
  }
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
