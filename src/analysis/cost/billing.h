// Estimates the bytes that on-demand pricing bills. docs/cost.md states the model.
#pragma once

#include <optional>
#include <span>

#include "analysis/facts/facts.h"
#include "catalog/quantities.h"

namespace prunelint {

struct ByteRange {
  int64_t low = 0;
  int64_t high = 0;
  int64_t likely = 0;

  bool operator==(const ByteRange&) const = default;
};

inline constexpr int64_t kLeastBilled = int64_t{10} << 20;

struct Pricing {
  double price_per_tib = 6.25;
  double runs_per_month = 30;  // 0 if that is not known
  double price_per_slot_hour = 0.06;

  double dollars(int64_t bytes) const { return static_cast<double>(bytes) / 0x1p40 * price_per_tib; }
  double dollars_a_month(int64_t bytes) const { return dollars(bytes) * runs_per_month; }
  double slot_dollars(int64_t milliseconds) const {
    return static_cast<double>(milliseconds) / 3.6e6 * price_per_slot_hour;
  }
};

// The cost of one statement's read of one table.
struct ReadCost {
  ByteRange bytes;
  std::optional<ByteRange> after_fix;
  Pricing pricing;
  std::optional<Coverage> read;
  std::optional<Coverage> needed;
  long long partitions = 0;   // The table's partition count, or 0 if it is unknown.
  int64_t bytes_per_row = 0;  // 0 unless each column that is read has a fixed width
  bool may_be_free = false;
  bool is_measured = false;  // Job history gives it, for the whole statement.
  // It is set if the remedy leaves the read a window. One that is not known is taken to be the last few days.
  std::optional<int64_t> likely_after_fix;
  enum class Lack : uint8_t { kNothing, kHistory, kColumns, kPartitions };
  Lack lacks = Lack::kNothing;  // This would narrow the range most.
};

// Returns nothing if the table's size is unknown.
std::optional<ReadCost> cost_of(const Read& read, const Pricing& pricing);
// Weighs what staging the batch would bill against what it could save, if the target's size is known.
void price_staging(const Read& target, remedy::BoundByBatch& batch);
// Returns nothing unless the size of every table that is read is known.
std::optional<ByteRange> total_bytes(std::span<const Read> reads);

}  // namespace prunelint
