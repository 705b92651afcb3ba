#include "commands/audit/observation.h"

#include <algorithm>
#include <utility>

#include "analysis/cost/billing.h"
#include "catalog/table_name.h"
#include "syntax/shape.h"

namespace prunelint::audit {
namespace {

using history::Job;
using history::PartitionFilter;
using history::PlanRead;

constexpr int64_t kLargeTable = int64_t{10} << 30;
constexpr double kNearSize = 0.8;
// A statement at most reads and writes its target once, so a bill past this multiple comes from its sources.
constexpr double kPastSize = 2.5;

bool is_lasting_table(std::string_view name) {
  const std::string_view with_dataset =
      without_first_part(without_first_part(name)).empty() ? name : without_first_part(name);
  return !name.empty() && !with_dataset.starts_with('_') &&
         name.find("INFORMATION_SCHEMA") == std::string_view::npos &&
         name.find("__dbt_tmp") == std::string_view::npos;
}

std::string full_name(const std::string& name, const Job& job) {
  if (name.empty()) return name;
  if (job.destination.size() > name.size() && same_table(name, job.destination)) return job.destination;
  const auto known = std::ranges::find_if(
      job.referenced, [&name](const std::string& each) { return same_table(name, each); });
  if (known != job.referenced.end() && known->size() > name.size()) return *known;
  return std::ranges::count(name, '.') == 1 && !job.project.empty() ? job.project + "." + name : name;
}

class Judge {
 public:
  Judge(const Job& job, const Catalog& catalog, int64_t min_table_bytes)
      : job_(job),
        catalog_(catalog),
        min_table_bytes_(min_table_bytes),
        billed_(static_cast<double>(*job.bytes_billed)) {}

  Scan target(const std::string& name) const {
    const TablePtr table = catalog_.find(name);
    const PartitionFilter filter = target_filter(name, *table);
    if (filter == PartitionFilter::kUnknown) return Scan::kSkipped;
    if (filter == PartitionFilter::kAbsent) return unfiltered(*table);
    if (!table->bytes || unfiltered(*table) == Scan::kSmall) return Scan::kPruned;
    const auto size = static_cast<double>(*table->bytes);
    double own = billed_;
    for (const PlanRead& read : *job_.plan) {
      if (!is_lasting_table(read.table) || same_table(read.table, name)) continue;
      const TablePtr source = catalog_.find(full_name(read.table, job_));
      if (partition_filter_of(read, *source) != PartitionFilter::kPresent)
        own -= static_cast<double>(source->bytes.value_or(0));
    }
    return own >= kNearSize * size && own <= kPastSize * size && size > 10 * kLeastBilled ? Scan::kNearSize
                                                                                          : Scan::kPruned;
  }

  bool may_account_for_the_bill(const Table& table) const {
    return !table.bytes || billed_ <= (kPastSize * static_cast<double>(*table.bytes)) + (2 * kLeastBilled);
  }

  // Only the largest table is judged, since a small one beside it is read whole with good reason.
  Scan largest_source(std::string& name, const std::string& target = {}) const {
    struct Candidate {
      std::string name;
      TablePtr table;
      int64_t records;
      PartitionFilter filter;
    };
    std::vector<Candidate> candidates;
    for (const PlanRead& read : *job_.plan) {
      if (read.table.empty()) return Scan::kSkipped;
      if (!is_lasting_table(read.table) || (!target.empty() && same_table(read.table, target))) continue;
      const std::string full = full_name(read.table, job_);
      const TablePtr table = catalog_.find(full);
      // If the layout is unknown, any filter may be on a clustering column.
      const bool may_prune = !table->layout_known() && !read.filter.empty() && !read.is_cut;
      candidates.push_back({full, table, read.stage_records,
                            may_prune ? PartitionFilter::kPresent : partition_filter_of(read, *table)});
    }
    if (candidates.empty()) return Scan::kPruned;
    const bool by_records =
        std::ranges::all_of(candidates, [](const Candidate& each) { return each.records > 0; });
    const Candidate largest = std::ranges::max(candidates, {}, [this, by_records](const Candidate& each) {
      const bool is_proven = each.table->partitions() != nullptr && each.filter == PartitionFilter::kAbsent;
      return std::tuple(may_account_for_the_bill(*each.table), by_records ? each.records : 0, is_proven,
                        each.table->bytes, each.filter);
    });
    name = largest.name;
    if (largest.filter == PartitionFilter::kUnknown) return Scan::kSkipped;
    const Table& table = *largest.table;
    if (table.is_unpartitioned())
      return table.bytes >= kLargeTable && unfiltered(table) != Scan::kSmall ? Scan::kUnpartitioned
                                                                             : Scan::kPruned;
    // A plan does not show which shards were chosen. Beside other tables, a small one is not what the bill is
    // for.
    if (largest.filter == PartitionFilter::kPresent || name.ends_with('*') ||
        (!may_account_for_the_bill(table) && (candidates.size() > 1 || !target.empty())))
      return Scan::kPruned;
    return unfiltered(table);
  }

 private:
  // The statement may read its target as a source too, most often for a watermark.
  PartitionFilter target_filter(const std::string& name, const Table& table) const {
    std::vector<const PlanRead*> reads;
    for (const PlanRead& read : *job_.plan) {
      if (same_table(read.table, name)) reads.push_back(&read);
    }
    const auto keep_if_any = [&reads](auto test) {
      if (std::ranges::any_of(reads, test)) std::erase_if(reads, std::not_fn(test));
    };
    keep_if_any([](const PlanRead* read) { return read->is_marked(); });
    keep_if_any([](const PlanRead* read) {
      return !read->filter.empty() || read->columns.find(',') != std::string::npos;
    });
    if (reads.empty()) return PartitionFilter::kUnknown;
    const PartitionFilter first = partition_filter_of(*reads[0], table);
    const auto agrees = [&](const PlanRead* read) { return partition_filter_of(*read, table) == first; };
    return std::ranges::all_of(reads, agrees) ? first : PartitionFilter::kUnknown;
  }

  // BigQuery may skip partitions at run time, so a missing filter counts only if the bill is large too.
  Scan unfiltered(const Table& table) const {
    const double least =
        table.rows ? static_cast<double>(*table.rows) : static_cast<double>(table.bytes.value_or(0)) / 1e4;
    const bool is_small = table.bytes && *table.bytes < min_table_bytes_;
    // A reservation may bill no bytes at all, and then only its slot time tells.
    constexpr int64_t kLeastSlotMs = 60'000;
    const bool is_cheap = job_.is_reserved && billed_ == 0 ? job_.slot_ms < kLeastSlotMs
                                                           : billed_ < least || billed_ <= 2 * kLeastBilled;
    return table.full_scan || is_small || is_cheap ? Scan::kSmall : Scan::kUnfiltered;
  }

  const Job& job_;
  const Catalog& catalog_;
  int64_t min_table_bytes_;
  double billed_;
};

// A MERGE that bills far more than its target holds has read something else.
void judge_rewrite(const Judge& judge, const Catalog& catalog, Observation& seen) {
  seen.scan = is_lasting_table(seen.written) ? judge.target(seen.written) : Scan::kSmall;
  if (judge.may_account_for_the_bill(*catalog.find(seen.written))) return;
  std::string source;
  const Scan scan = judge.largest_source(source, seen.written);
  if (is_waste(scan)) {
    std::tie(seen.scan, seen.scanned, seen.rewrites) = std::tuple(scan, source, false);
  } else if (is_waste(seen.scan)) {
    seen.scan = Scan::kSmall;
  }
}

std::string written_by(const Job& job, const QueryShape& shape) {
  if (!shape.target.empty()) return full_name(shape.target, job);
  if (!job.destination.empty() || !job.plan) return job.destination;
  const auto marked = std::ranges::find_if(*job.plan, &PlanRead::is_marked);
  return marked == job.plan->end() ? "" : full_name(marked->table, job);
}

void find_large_unpartitioned(const Job& job, const Catalog& catalog, int64_t least,
                              std::vector<std::string>& found) {
  std::vector<std::string> names = job.referenced;
  for (size_t index = 0; job.plan && index < job.plan->size(); ++index)
    names.push_back(full_name((*job.plan)[index].table, job));
  for (const std::string& name : names) {
    if (!is_lasting_table(name) || std::ranges::find(found, name) != found.end()) continue;
    const TablePtr table = catalog.find(name);
    if (table->is_unpartitioned() && !table->full_scan && table->bytes >= least) found.push_back(name);
  }
}

}  // namespace

Observation observe(Job job, const Catalog& catalog, int64_t min_table_bytes) {
  const QueryShape shape = shape_of(job.query);
  const std::string type = job.statement_type.empty() ? shape.verb : job.statement_type;
  Observation seen{{},
                   producer_of(job),
                   shape.fingerprint,
                   type == "SCRIPT",
                   type == "MERGE" || type == "UPDATE" || type == "DELETE"};
  if (job.has_run && !seen.is_script) {
    seen.written = written_by(job, shape);
    if (seen.rewrites) seen.scanned = seen.written;
    const bool reads = seen.rewrites || type.empty() || type == "SELECT" || type == "WITH" ||
                       type == "INSERT" || type.ends_with("AS_SELECT") || job.plan;
    if (job.is_query && reads) {
      seen.scan = Scan::kSkipped;
      find_large_unpartitioned(job, catalog, std::max(min_table_bytes, kLargeTable),
                               seen.large_unpartitioned);
    }
    if (seen.scan == Scan::kSkipped && job.plan && job.bytes_billed) {
      const Judge judge(job, catalog, min_table_bytes);
      if (!seen.rewrites) seen.scan = judge.largest_source(seen.scanned);
      if (seen.rewrites && !seen.written.empty()) judge_rewrite(judge, catalog, seen);
    }
  }
  job.plan.reset();
  seen.job = std::move(job);
  return seen;
}

}  // namespace prunelint::audit
