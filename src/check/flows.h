// Which table feeds which, from the reads of explained statements.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "check/results.h"
#include "rules/rule.h"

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

// For each name among the flows, the fullest one of the same table. A name that two tables fit stays as it
// is. Shards go by their wildcard.
std::map<std::string, std::string> full_spellings(const std::vector<Flow>& flows);

// A query that recurs has at most one race, which is that with the writer closest in time.
std::vector<rules::Race> races_among(const std::vector<ExplainedStatement>& statements);

}  // namespace prunelint
