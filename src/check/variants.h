// One result for a template that has several ways through it.
#pragma once

#include <string>
#include <vector>

#include "check/results.h"

namespace prunelint {

struct CheckedStatement {
  ExplainedStatement explained;  // its reads are filled in only for `explain`
  std::vector<Finding> findings;
  bool counts = true;       // false for what only carries a framework's faults
  bool is_problem = false;  // it stands for what did not become a statement
  std::string target;
  Verdict verdict = Verdict::kNotRead;  // on it
  bool is_generated = false;            // by a framework

  // Then it counts in the file of its procedure.
  bool is_called() const { return !explained.procedure.empty(); }
};

struct CheckedVariant {
  std::vector<CheckedStatement> statements;
  std::string assumed;
};

// A finding keeps its severity only if it holds on every way that has its statement. Otherwise it is a note
// that says when. Verdicts that differ become unknown, and edits that differ are withheld.
std::vector<CheckedStatement> merge_variants(std::vector<CheckedVariant> variants);

}  // namespace prunelint
