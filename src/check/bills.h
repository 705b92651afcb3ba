// Dollars a month. `loads`, the plan of `check`, `--base` and `audit --project` all take them from here.
#pragma once

#include <optional>
#include <string>

#include "check/loads.h"
#include "check/measured.h"

namespace prunelint {

struct Bill {
  double likely = 0;
  double low = 0;
  double high = 0;
  double after_remedy = 0;  // It is `likely` where no saving has a figure.
  std::string remedy;       // It is in a few words, and is that of the read where most can be saved.
  ReadCost::Lack lacks = ReadCost::Lack::kNothing;
  bool is_measured = false;
  bool is_partial = false;  // A table that is read has no size.

  Bill& operator+=(const Bill& other);
};

// Each gives nothing if no size is known, or not how often the load runs.
std::optional<Bill> bill_of(const ReadCost& cost);
std::optional<Bill> estimated_bill_of(const LoadSummary& load);
// What the history has measured wins, and the estimate then gives only the share that a remedy saves.
std::optional<Bill> bill_of(const LoadSummary& load, const MeasuredLoads* history);
std::vector<const MeasuredLoad*> measured_for(const LoadSummary& load, const MeasuredLoads* history);

// What would make the read cheaper, in a few words. It is empty if nothing would.
std::string remedy_in_brief(const Read& read);

}  // namespace prunelint
