// Works out from exported metadata which partitions of a source a run would process again.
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
  kNew,      // It is later than the target's newest partition.
  kMissing,  // It is earlier than that, but the target lacks it.
  kChanged,
  kSibling,  // It shares a partition of the target with another chosen slice.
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
  std::vector<Chosen> chosen;  // They are in order of time.
  size_t target_partitions = 0;
  std::string predicate;  // It is empty if no slice is chosen.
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
