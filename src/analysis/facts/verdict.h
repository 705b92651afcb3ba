#pragma once

#include <cstdint>
#include <string_view>

namespace prunelint {

// From best to worst. An unknown read may well be pruned, so it ranks above one that is not.
enum class Verdict : uint8_t { kNotRead, kPruned, kUnknown, kRuntime, kFull };

// These run from the most to the least specific. On a pruned read, it is what `--strict` objects to.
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

// Whether the cause is a fault at all, and whether it is one of the statement rather than of the layout.
constexpr bool is_fault(Cause cause) { return cause > Cause::kWipe; }
constexpr bool is_fault_of_statement(Cause cause) { return cause > Cause::kUnpartitioned; }
// Whether the shape of the statement defeats any bound that could be added.
constexpr bool defeats_added_bounds(Cause cause) { return is_fault(cause) && cause <= Cause::kOrBranch; }
// Whether a constant or a subquery is meant to bound the column, if to no effect.
constexpr bool attempts_a_bound(Cause cause) { return cause < Cause::kVacuous; }
constexpr bool is_more_specific(Cause cause, Cause other) { return cause < other; }

// Whether a table with `require_partition_filter` takes the statement.
enum class Acceptance : uint8_t { kAccepted, kUnsure, kRefused };

struct Evidence {
  enum class Grade : uint8_t { kDocumented, kMeasured, kInferred, kDisputed, kNone };

  // The few reasons that the analysis has to tell apart.
  enum class Topic : uint8_t {
    kOther,
    kBlockingWrapper,
    kDisputedWrapper,
    kBySource,
    kKeyedBySource,
    kFullOuterJoin,
    kNullSafeKey
  };

  std::string_view reason;
  Grade grade;
  Topic topic = Topic::kOther;
};

std::string_view name_of(Verdict verdict);
std::string_view name_of(Evidence::Grade grade);

}  // namespace prunelint
