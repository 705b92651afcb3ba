// Evaluates an edited script beside the old one. This folder shares only the syntax tree, the catalog and the
// calendar with the analysis that derives the edits, so that a slip there is not repeated here.
#pragma once

#include <functional>

#include "catalog/catalog.h"

namespace prunelint::verify {

// What an edit claims about the condition that it changes.
enum class Claim : uint8_t {
  kWellTyped,
  kSameRows,
  kImpliedBound,  // The rest of the condition implies the new bound.
  kStableBound,   // It does so where a source row carries the same value as the stored row with its key.
  kLoadedRows,    // It deletes the very rows that are then loaded.
  kSharedStart,   // The same, where the load takes its start from a new variable that the DELETE uses too.
  kWiderRows,     // The new condition takes each row that the old one took.
  // With these, a statement becomes several.
  kCoveredRows,   // An overwrite deletes the place of each row that it loads.
  kResumedRows,   // The filter that is added to its source also keeps each row that it deletes.
  kImpliedBatch,  // These two are like the bounds above, with the values of a staged batch.
  kStableBatch,
  kWiderBatch,  // The last of them again, in the place of a bound that is there.
};

struct Verdict {
  std::string_view statement;  // It is a view into the old script.
  bool holds = false;
};

// Gives a verdict on each statement that has changed. `claim_on` is asked with a view into the old script.
// The new script may have more statements, which declare, stage and enclose.
std::vector<Verdict> compare_scripts(std::string_view before, std::string_view after, const Catalog& catalog,
                                     const std::function<Claim(std::string_view statement)>& claim_on);

}  // namespace prunelint::verify
