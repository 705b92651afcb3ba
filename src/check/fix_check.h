// Tries every edit before it is offered, and withholds each one that fails. The edited text must parse, keep
// the edit's claim when it is evaluated, lose the finding, and gain no error or warning.
#pragma once

#include <functional>

#include "check/checker.h"
#include "check/round.h"

namespace prunelint {

// One script or model, with what its check gave.
struct CheckedPart {
  CheckedPart() = default;
  CheckedPart(Checker own_checker, Variants own_units);

  Results results;
  // These are kept only if a finding has an edit.
  std::shared_ptr<const Checker> checker;
  Variants units;
};

struct FixCheck {
  using Reader = std::function<Variants(size_t part)>;

  std::function<Reader(const EditedFiles&)> reader_of;
  std::function<void(size_t count, const std::function<void(size_t)>&)> for_each;

  // Returns the results of all the parts.
  Results run(std::vector<CheckedPart> parts) const;
};

}  // namespace prunelint
