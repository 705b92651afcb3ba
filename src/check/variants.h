// One result for a template that has several variants.
#pragma once

#include <string>
#include <vector>

#include "check/results.h"

namespace prunelint {

struct CheckedStatement {
  ExplainedStatement explained;  // Its reads are filled in only if they are to be explained.
  std::vector<Finding> findings;
  // For a syntax error, these are the findings that stand if another variant does not have it.
  std::vector<Finding> if_disputed;
  std::optional<Location> syntax_error;
  bool counts = true;       // It is false for what only carries the faults of a config.
  bool is_problem = false;  // It stands for what did not become a statement.
  std::string target;
  Verdict verdict = Verdict::kNotRead;  // This is the verdict on the target.
  bool is_generated = false;            // A framework wrote it.

  // A statement that is called counts in the file of its procedure.
  bool is_called() const { return !explained.procedure.empty(); }
};

struct CheckedVariant {
  std::vector<CheckedStatement> statements;
  std::string assumed;
};

// A finding stays certain only if it holds in every variant that has its statement. Otherwise it says when it
// holds. Verdicts that differ become unknown, and edits that differ are withheld.
std::vector<CheckedStatement> merge_variants(std::vector<CheckedVariant> variants);

}  // namespace prunelint
