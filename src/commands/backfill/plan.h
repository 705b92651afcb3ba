// Which partitions of a source a run would process again, from exported metadata.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "analysis/cost/billing.h"
#include "catalog/catalog.h"
#include "commands/backfill/lateness.h"

namespace prunelint::backfill {

enum class Mode : uint8_t { kAuto, kIncremental, kFull, kRange, kFirst, kLast };

inline constexpr auto kModeNames =
    std::to_array<std::string_view>({"auto", "incremental", "full", "range", "first", "last"});

struct Options {
  std::string source;
  std::string target;
  std::string mode = "incremental";
  std::string start;
  std::string end;
  std::optional<size_t> count;
  bool detect_changes = false;
};

enum class Reason : uint8_t {
  kAskedFor,
  kNew,      // after the target's newest
  kMissing,  // before it
  kChanged,
  kSibling,  // in the same partition of the target as one of the others
};

struct Chosen {
  Slice slice;
  Reason reason;
};

struct Plan {
  std::string source;
  std::string target;
  std::string mode;
  size_t source_partitions = 0;
  std::vector<Chosen> chosen;  // in order
  size_t target_partitions = 0;
  std::string predicate;  // empty if none is chosen
  std::optional<int64_t> bytes;
  std::optional<int64_t> full_bytes;
  Pricing pricing;
  std::optional<Lateness> lateness;
  std::optional<Micros> stated_late_data;
  std::vector<std::string> warnings;
};

// Throws InputError.
Plan plan_backfill(const Options& options, const Catalog& catalog, const Pricing& pricing);

}  // namespace prunelint::backfill
