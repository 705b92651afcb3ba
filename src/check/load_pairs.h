// Follows loads across a change.
#pragma once

#include <vector>

#include "check/changed_files.h"
#include "check/loads.h"

namespace prunelint {

// A load at the base and now. One of the two is null if it is new or gone.
struct LoadPair {
  const LoadSummary* before = nullptr;
  const LoadSummary* after = nullptr;
  std::vector<std::pair<const ExplainedRead*, const ExplainedRead*>> reads;  // Both sides have these.
};

// The names that models and tables have now, by the names that they had. A table goes by its last part.
class Renames {
 public:
  void add(const LoadSummary& before, const LoadSummary& after);
  std::string now(std::string_view before) const;
  // It takes the whole name, since two datasets may each have an `orders`.
  std::string table_now(std::string_view before) const;

 private:
  std::map<std::string, std::string, std::less<>> names_;
  std::map<std::string, std::string, std::less<>> tables_;
};

std::vector<LoadPair> pair_loads(const LoadSummaries& before, const LoadSummaries& now,
                                 const ChangedFiles& files, Renames& renames);

}  // namespace prunelint
