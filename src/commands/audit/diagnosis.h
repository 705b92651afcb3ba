// Lints the SQL of a job that recurs, and finds the file that it comes from.
#pragma once

#include "check/checker.h"
#include "commands/audit/audit.h"
#include "commands/audit/ledger.h"

namespace prunelint::audit {

class Diagnoser {
 public:
  Diagnoser(const Checker& checker, Results project, bool show_literals)
      : checker_(checker), project_(std::move(project)), show_literals_(show_literals) {}

  // A script gives its statements their variables, so it is tried first. Also works out the saving.
  void diagnose(RecurringJob& job, std::string_view script, std::string_view query,
                int64_t cheapest_run) const;

 private:
  Results lint(std::string sql) const;
  void point_at_project(RecurringJob& job) const;

  const Checker& checker_;
  Results project_;
  bool show_literals_;
};

// Turns the ledger into ranked recurring jobs, and into comparisons around a date.
void rank_jobs(const Ledger& ledger, const Options& options, const Catalog& catalog,
               const Diagnoser& diagnoser, Report& report);
std::vector<Comparison> compare_around(Micros date, const Ledger& ledger);

}  // namespace prunelint::audit
