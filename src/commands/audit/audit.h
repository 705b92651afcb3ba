// Ranks the recurring jobs in exported job history by their avoidable cost.
#pragma once

#include <algorithm>
#include <functional>
#include <istream>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "commands/audit/kinds.h"
#include "history/producer.h"
#include "workspace/run.h"

namespace prunelint::audit {

struct Options {
  std::vector<std::string> projects;  // Findings point at the files of these projects.
  size_t min_runs = 3;
  std::optional<Micros> split;
  bool show_users = false;
  bool show_literals = false;
  std::function<void(const std::string& message)> warn;
  std::function<void(size_t jobs, size_t bytes)> progress;
};

// The result of linting a job's SQL.
struct Diagnosis {
  std::optional<Verdict> verdict;
  std::string rule;
  std::string cause;
  std::string fix;
  std::optional<Location> place;  // The place in the project's files.
  std::string disagreement;       // How the lint disagrees with the query plan, if it does.
};

struct RecurringJob {
  std::string_view rule;
  std::string table;
  size_t runs = 0;
  size_t unpruned_runs = 0;
  int64_t bytes_billed = 0;
  int64_t bytes_on_demand = 0;  // The rest ran on reserved slots, and is priced by their time.
  int64_t slot_ms = 0;
  int64_t reserved_slot_ms = 0;
  std::optional<int64_t> bytes_saved;  // The least that the fix would save.
  std::optional<int64_t> table_bytes;
  std::string job_id;  // The id of the costliest run.
  std::string user;
  history::Producer producer;
  std::vector<history::Producer> writers;
  std::string evidence;
  Diagnosis diagnosis;
  std::map<Micros, int64_t> daily_bytes;

  std::optional<int64_t> priced_saving() const {
    return bytes_saved ? std::optional(std::max<int64_t>(*bytes_saved - (bytes_billed - bytes_on_demand), 0))
                       : std::nullopt;
  }
  double dollars(const Pricing& pricing) const {
    return pricing.dollars(bytes_on_demand) + pricing.slot_dollars(reserved_slot_ms);
  }
  // It is about a table, and no one job is to blame.
  bool is_advice() const { return rule == kLargeUnpartitionedTable && unpruned_runs == 0; }
};

// One producer's jobs on one table, before and after a date. A script is one run.
struct Comparison {
  struct Side {
    size_t runs = 0;
    int64_t bytes = 0;

    std::optional<int64_t> per_run() const {
      return runs == 0 ? std::nullopt : std::optional(bytes / static_cast<int64_t>(runs));
    }
  };

  std::string table;
  std::string_view producer;
  bool writes = false;
  Side before;
  Side after;
};

struct Report {
  std::vector<RecurringJob> findings;  // The costliest comes first.
  std::vector<RecurringJob> disputed;  // Their plans prune, but their SQL does not seem to.
  std::optional<Micros> split;
  std::vector<Comparison> comparisons;
  Pricing pricing;
  size_t jobs = 0;
  size_t skipped = 0;
  size_t broken = 0;
  size_t not_run = 0;  // They failed, came from the cache or had not ended.
  size_t scripts = 0;
  size_t reserved = 0;
  int64_t bytes_on_demand = 0;
  int64_t bytes_billed = 0;
  int64_t reserved_slot_ms = 0;
  std::optional<Micros> first;
  std::optional<Micros> last;

  double dollars() const { return pricing.dollars(bytes_on_demand) + pricing.slot_dollars(reserved_slot_ms); }
};

// The bill of each table's load in an export of jobs, for `check --history`. Throws InputError.
MeasuredLoads measure_loads(const Request& request, const Options& options, Files& files,
                            const std::string& path);

// The request's paths name the exported job files. Throws InputError.
Report run_audit(const Request& request, const Options& options, Files& files, std::istream& standard_input);

}  // namespace prunelint::audit
