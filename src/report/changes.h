// The words for a change since the base, which the text report and the comment share.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "check/results.h"

namespace prunelint {

// Loads that change in the same way, as under one macro, are one row.
struct ChangeRow {
  std::string loads;
  const std::vector<LoadChange::Difference>* differences = nullptr;
  std::string dollars_before;  // They are empty if they are not known.
  std::string dollars_after;
};

std::vector<ChangeRow> rows_of(const std::vector<LoadChange>& changes);

// "This change adds about $12.00 a month." It is empty if no changed load has a price.
std::string net_dollars_line(const Results& results);

// The plan for a terminal.
void write_changes(std::ostream& out, const Results& results);

}  // namespace prunelint
