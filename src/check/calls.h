// The findings inside a procedure, as they are reported at a CALL of it.
#pragma once

#include <map>

#include "check/checker.h"
#include "check/variants.h"

namespace prunelint {

class CalledFindings {
 public:
  CalledFindings(const Checker& checker, const Catalog& catalog) : checker_(checker), catalog_(catalog) {}

  // Leaves out those that the procedure has with any arguments, if its own file shows them, and moves the
  // rest to the call.
  std::vector<Finding> at_call(const StatementFacts& facts, const SourceMap& map,
                               std::vector<Finding> findings);

 private:
  const std::vector<Finding>& own_findings(const Procedure& procedure);

  const Checker& checker_;
  const Catalog& catalog_;
  std::map<const Procedure*, std::vector<Finding>> own_findings_;
};

// Whether a schedule tells how often the statement runs.
inline bool is_timed(const StatementFacts& facts) { return facts.schedule && facts.schedule->period; }

// Marks each finding on a CALL that a finding inside its procedure says better.
void yield_to_callees(std::vector<CheckedStatement>& statements);

}  // namespace prunelint
