// Which table feeds which, from the reads of explained statements.
#pragma once

#include <string>
#include <vector>

#include "check/results.h"

namespace prunelint {

// Its pointers lead into the statements.
struct Flow {
  std::string from;                               // empty where a statement writes a table from no other
  std::string to;                                 // empty where it only reads
  const ExplainedStatement* statement = nullptr;  // that writes `to`, or else that reads
  const ExplainedRead* read = nullptr;            // of `from`, or of a table behind that view
};

// Temporary tables are left out: what fills one flows to whatever reads it in the same script.
std::vector<Flow> flows_in(const std::vector<ExplainedStatement>& statements);

}  // namespace prunelint
