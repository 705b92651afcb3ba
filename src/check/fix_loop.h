// Applies fixes to texts in memory until none is left.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "text/edits.h"
#include "check/results.h"

namespace prunelint {

struct EditedFile {
  SourcePtr original;
  EditedText text;
};

// By path.
using EditedFiles = std::map<std::string, EditedFile>;

struct FixLoop {
  Safety most_daring = Safety::kSafe;
  std::string only_path;  // if it is not empty, no other file is edited
  std::function<Results(const EditedFiles&)> check_again;

  struct Outcome {
    EditedFiles files;
    Results results;  // of the edited files; only its errors count if there are none
  };

  Outcome mend(const Results& before) const;
};

}  // namespace prunelint
