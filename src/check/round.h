// Fixes that can be applied together.
#pragma once

#include <map>

#include "lint/finding.h"

namespace prunelint {

struct EditedFile {
  SourcePtr original;
  EditedText text;
  bool is_new = false;
};
using EditedFiles = std::map<std::string, EditedFile>;

class Round {
 public:
  // A fix is taken whole or not at all.
  bool take(const Fix& fix);
  bool empty() const { return files_.empty(); }
  // Returns the files with this round's edits made too.
  EditedFiles applied_to(EditedFiles edited) const;
  const std::string& last_path() const { return files_.rbegin()->first; }

 private:
  bool is_free(const FileEdits& file) const;
  bool has(const FileEdits& file) const;

  std::map<std::string, FileEdits> files_;
};

}  // namespace prunelint
