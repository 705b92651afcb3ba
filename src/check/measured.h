#pragma once

#include <map>
#include <string>

#include "lint/finding.h"

// What the loads of a project have really billed.
namespace prunelint {

struct MeasuredLoad {
  int64_t bytes_a_run = 0;
  double runs_per_month = 0;
};

// By the table that is written.
using MeasuredLoads = std::map<std::string, MeasuredLoad>;

// Puts the bill of a cost finding's statement in the place of its estimate, if the history has that
// statement.
void price_by_history(const MeasuredLoads& loads, double price_per_tib, Finding& finding);

}  // namespace prunelint
