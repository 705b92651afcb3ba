#pragma once

#include <cstdint>
#include <string_view>

namespace prunelint {

// From best to worst. An unknown read may well be pruned, so it ranks above one that is not.
enum class Verdict : uint8_t { kNotRead, kPruned, kUnknown, kRuntime, kFull };

// From most to least specific. On a pruned read it names what `--strict` objects to.
enum class Cause : uint8_t {
  kNone,
  kUndecided,  // a hole, an unknown layout, or a shape with no evidence either way
  kWipe,
  kUnpartitioned,
  kBySource,
  kOrBranch,
  kLateFilter,
  kWrapped,
  kSubquery,
  kVacuous,
  kJoinOnly,
  kNoBound,
};

// Whether a table with `require_partition_filter` takes the statement.
enum class Acceptance : uint8_t { kAccepted, kUnsure, kRefused };

struct Evidence {
  enum class Grade : uint8_t { kDocumented, kMeasured, kInferred, kDisputed, kNone };

  std::string_view reason;
  Grade grade;
};

std::string_view name_of(Verdict verdict);
std::string_view name_of(Evidence::Grade grade);

}  // namespace prunelint
