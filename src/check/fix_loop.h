// Applies fixes to texts in memory until none is left.
#pragma once

#include <functional>

#include "check/results.h"
#include "check/round.h"

namespace prunelint {

struct FixLoop {
  Safety most_daring = Safety::kSafe;
  std::string only_path;  // If it is not empty, no other file is edited.
  std::function<Results(const EditedFiles&)> check_again;
  std::vector<std::string> selected;  // `--select` names these.

  struct Outcome {
    EditedFiles files;
    Results results;  // These are the results with the edits made. If there are none, only its errors count.
  };
  Outcome mend(const Results& before) const;
};

}  // namespace prunelint
