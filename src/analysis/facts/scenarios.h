// Whether a load gives the same table as a full refresh, in each of six scenarios.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "analysis/facts/batch.h"

namespace prunelint {

enum class Scenario : uint8_t { kNextRun, kRetry, kMissedRun, kLateRow, kChangedRow, kDeletedRow };
inline constexpr std::array<std::string_view, 6> kScenarioNames = {"next_run", "retry",       "missed_run",
                                                                   "late_row", "changed_row", "deleted_row"};

inline constexpr std::array<std::string_view, 6> kScenarioLabels = {"next run", "retry",       "missed run",
                                                                    "late row", "changed row", "deleted row"};

// From best to worst.
enum class Likeness : uint8_t { kSame, kConditional, kUnknown, kDiffers };
inline constexpr std::array<std::string_view, 4> kLikenessNames = {"same", "conditional", "unknown",
                                                                   "differs"};

struct Condition {
  enum class Kind : uint8_t {
    kLimit,      // The event, or the pause between two runs, is no longer ago than `length`.
    kCadence,    // Runs are `length` apart.
    kAgreement,  // Two columns of a row name the same period.
    kOnePeriod,  // A group, or a day, comes within one batch.
    kKeepsARow,
    kName,
    kValue,
    kRunLater,
    kKey,
  };
  static constexpr std::array<std::string_view, 9> kNames = {
      "limit", "cadence", "agreement", "one_period", "keeps_a_row", "name", "value", "run_later", "key"};

  Kind kind;
  std::string words;  // They follow "if".
  Micros length = 0;
  std::vector<TimeColumn> columns;
};

struct ScenarioVerdict {
  Likeness likeness = Likeness::kUnknown;
  std::string reason;
  std::vector<Condition> conditions;
};

// In the order of `Scenario`.
using Scenarios = std::array<ScenarioVerdict, kScenarioNames.size()>;

}  // namespace prunelint
