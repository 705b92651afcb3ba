#include "catalog/table_name.h"
#include "commands/audit/diagnosis.h"

#include <algorithm>
#include <set>
#include <span>
#include <tuple>

namespace prunelint::audit {
namespace {

using Entries = std::span<const Entry* const>;

// Calls `visit` with each stretch of entries that have one key.
template <typename Key, typename Visit>
void for_each_group(std::vector<const Entry*> entries, const Key& key, const Visit& visit) {
  std::ranges::stable_sort(entries, {}, key);
  for (auto first = entries.begin(); first != entries.end();) {
    const auto last =
        std::find_if(first, entries.end(), [&](const Entry* each) { return key(each) != key(*first); });
    visit(Entries(first, last));
    first = last;
  }
}

class Ranker {
 public:
  Ranker(const Ledger& ledger, const Options& options, const Catalog& catalog, const Diagnoser& diagnoser,
         Report& report)
      : ledger_(ledger), options_(options), catalog_(catalog), diagnoser_(diagnoser), report_(report) {
    for (const Entry& entry : ledger.entries) {
      if (entry.written != 0) writers_[entry.written].insert(ledger.producers[entry.producer]);
    }
  }

  void add_group(Entries runs) {
    const auto wasteful = static_cast<size_t>(std::ranges::count_if(runs, is_waste, &Entry::scan));
    const bool is_usual = 2 * wasteful > runs.size();
    const bool always_prunes =
        std::ranges::all_of(runs, [](const Entry* run) { return run->scan == Scan::kPruned; });
    if (runs.size() < options_.min_runs || !(is_usual || (always_prunes && runs[0]->rewrites))) return;
    const Entry& costliest = costliest_of(runs);
    const bool lacks_partitions = costliest.scan == Scan::kUnpartitioned;
    RecurringJob job = named(
        costliest.rewrites ? kDmlRewrite : (lacks_partitions ? kLargeUnpartitionedTable : kFullTableScan),
        costliest.scanned, runs);
    job.unpruned_runs = wasteful;
    int64_t cheapest = costliest.bytes;
    for (const Entry* run : runs) {
      job.bytes_billed = sum_of(job.bytes_billed, run->bytes);
      if (!run->is_reserved) job.bytes_on_demand = sum_of(job.bytes_on_demand, run->bytes);
      job.slot_ms = sum_of(job.slot_ms, run->slot_ms);
      if (run->is_reserved) job.reserved_slot_ms = sum_of(job.reserved_slot_ms, run->slot_ms);
      if (is_waste(run->scan)) cheapest = std::min(cheapest, run->bytes);
      if (!run->created) continue;
      int64_t& day = job.daily_bytes[floor_to(*run->created, TimeUnit::kDay)];
      day = sum_of(day, run->bytes);
    }
    job.evidence = costliest.scan == Scan::kNearSize
                       ? formatted("{} of {} runs bill about the size of the table", wasteful, runs.size())
                       : formatted("{} of {} plans read the {} with no partition filter", wasteful,
                                   runs.size(), costliest.rewrites ? "target" : "table");
    diagnoser_.diagnose(job, ledger_.script_of(costliest), ledger_.query_of(costliest), cheapest);
    if (lacks_partitions) advise_partitions(job);
    if (lacks_partitions && is_usual) ranked_unpartitioned_.insert(costliest.scanned);
    if (is_usual) {
      report_.findings.push_back(std::move(job));
    } else if (!job.diagnosis.disagreement.empty()) {
      report_.disputed.push_back(std::move(job));
    }
  }

  void add_advice(uint32_t table, const std::vector<uint32_t>& readers) {
    std::vector<const Entry*> runs;
    runs.reserve(readers.size());
    for (const uint32_t index : readers) runs.push_back(&ledger_.entries[index]);
    if (!ranked_unpartitioned_.contains(table))
      advise_partitions(report_.findings.emplace_back(named(kLargeUnpartitionedTable, table, runs)));
  }

 private:
  static void advise_partitions(RecurringJob& job) {
    job.evidence = formatted("it holds {} and has no partitions, so no filter can prune it",
                             describe_bytes(job.table_bytes.value_or(0)));
    job.diagnosis.fix =
        "recreate it with partitions on a date that its readers filter on, or clustered on their key";
  }

  static const Entry& costliest_of(Entries runs) { return *std::ranges::max(runs, {}, &Entry::bytes); }

  RecurringJob named(std::string_view rule, uint32_t table, Entries runs) {
    const Entry& costliest = costliest_of(runs);
    RecurringJob job{rule, ledger_.names[table], runs.size()};
    job.table_bytes = catalog_.find(job.table)->bytes;
    job.job_id = costliest.id;
    if (options_.show_users) job.user = ledger_.names[costliest.user];
    job.producer = ledger_.producers[costliest.producer];
    job.writers.assign(writers_[table].begin(), writers_[table].end());
    return job;
  }

  const Ledger& ledger_;
  const Options& options_;
  const Catalog& catalog_;
  const Diagnoser& diagnoser_;
  Report& report_;
  std::map<uint32_t, std::set<history::Producer>> writers_;
  std::set<uint32_t> ranked_unpartitioned_;
};

}  // namespace

void rank_jobs(const Ledger& ledger, const Options& options, const Catalog& catalog,
               const Diagnoser& diagnoser, Report& report) {
  Ranker ranker(ledger, options, catalog, diagnoser, report);
  std::vector<const Entry*> judged;
  for (const Entry& entry : ledger.entries) {
    if (entry.scan >= Scan::kPruned && entry.scanned != 0) judged.push_back(&entry);
  }
  for_each_group(
      std::move(judged),
      [](const Entry* entry) { return std::tuple(entry->group, entry->scanned, entry->rewrites); },
      [&ranker](Entries runs) { ranker.add_group(runs); });
  for (const auto& [table, readers] : ledger.large_unpartitioned) ranker.add_advice(table, readers);
  for (std::vector<RecurringJob>* jobs : {&report.findings, &report.disputed}) {
    std::ranges::sort(*jobs, {}, [&report](const RecurringJob& job) {
      return std::tuple(-job.dollars(report.pricing), -job.bytes_billed, -job.slot_ms,
                        -job.table_bytes.value_or(0), std::string_view(job.table),
                        std::string_view(job.job_id));
    });
  }
}

std::vector<Comparison> compare_around(Micros date, const Ledger& ledger) {
  std::vector<const Entry*> billed;
  for (const Entry& entry : ledger.entries) {
    if (entry.created && entry.has_bill && (entry.written != 0 || entry.scanned != 0))
      billed.push_back(&entry);
  }
  // dbt stages a model's rows in a table of its own, which is part of the same run.
  const auto key = [&ledger](const Entry* entry) {
    const std::string_view table = ledger.names[entry->written != 0 ? entry->written : entry->scanned];
    return std::tuple(table.substr(0, table.find("__dbt_tmp")), ledger.producers[entry->producer].tool,
                      entry->written != 0);
  };
  std::vector<Comparison> comparisons;
  for_each_group(std::move(billed), key, [&](Entries jobs) {
    const auto [table, tool, writes] = key(jobs[0]);
    Comparison comparison{std::string(table), tool, writes};
    std::set<uint64_t> runs;
    for (const Entry* job : jobs) {
      Comparison::Side& side = *job->created < date ? comparison.before : comparison.after;
      side.bytes = sum_of(side.bytes, job->bytes);
      const bool stages = job->written != 0 && ledger.names[job->written].size() > table.size();
      if (!stages && runs.insert(job->run).second) ++side.runs;
    }
    if (!runs.empty() && !without_first_part(table).starts_with("_script"))
      comparisons.push_back(std::move(comparison));
  });
  std::ranges::stable_sort(comparisons, std::greater(), [](const Comparison& each) {
    return sum_of(each.before.bytes, each.after.bytes);
  });
  return comparisons;
}

}  // namespace prunelint::audit
