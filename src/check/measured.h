#pragma once

#include <map>
#include <string>
#include <vector>

#include "lint/finding.h"

// What the loads of a project have really billed.
namespace prunelint {

struct MeasuredLoad {
  std::string table;
  int64_t bytes_a_run = 0;
  int64_t reserved_bytes_a_run = 0;  // This part of them ran on reserved slots, and is priced by their time.
  int64_t reserved_slot_ms_a_run = 0;
  double runs_per_month = 0;

  // The price of a TiB at which its bytes come to what it costs.
  Pricing pricing(const Pricing& usual) const;
};

// By the last part of the name of the table that is written.
using MeasuredLoads = std::map<std::string, std::vector<MeasuredLoad>, std::less<>>;

// The measured loads that may be that of the table. More than one leave it open.
std::vector<const MeasuredLoad*> measured_for(const MeasuredLoads& loads, const std::string& table,
                                              bool is_models);
// It says so, and what would settle it.
std::string describe_doubt(const std::vector<const MeasuredLoad*>& namesakes);

// Puts the bill of a cost finding's statement in the place of its estimate.
void price_by_history(const MeasuredLoad& load, const Pricing& pricing, Finding& finding);

}  // namespace prunelint
