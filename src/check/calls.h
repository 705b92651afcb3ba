// The findings inside a procedure, as they are reported at a CALL of it.
#pragma once

#include <map>
#include <vector>

#include "check/checker.h"
#include "check/variants.h"

namespace prunelint {

class CalledFindings {
 public:
  CalledFindings(const Checker& checker, const Catalog& catalog) : checker_(checker), catalog_(catalog) {}

  // Drops those that the procedure has with any arguments, if its own file shows them, and moves the rest
  // to the call.
  void move_to_call(const StatementFacts& facts, const SourceMap& map, std::vector<Finding>& findings);

 private:
  const std::vector<Finding>& own_findings(const Procedure& procedure);

  const Checker& checker_;
  const Catalog& catalog_;
  std::map<const Procedure*, std::vector<Finding>> own_findings_;
};

// Whether a schedule tells how often the statement runs.
inline bool is_timed(const StatementFacts& facts) { return facts.schedule && facts.schedule->period; }

// On its own a procedure is taken to run daily. Where a schedule calls it, the verdict at the call stands
// instead.
void drop_untimed_overlaps(Results& results);

// A call that asks for a full run is one finding, and that of the statement it leads to says more.
void drop_explained_full_runs(std::vector<CheckedStatement>& statements);

}  // namespace prunelint
