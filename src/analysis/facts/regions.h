// What a frontend declares about the script that it has written: which part is whose, and how far each is
// trusted.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/calendar.h"
#include "text/ascii.h"

namespace prunelint {

// How much of the body's text is what the framework would send.
enum class Trust : uint8_t {
  kNone,     // It stands in for a body that cannot be read.
  kGuessed,  // A hole was taken for a clause, or the framework may filter the body.
  kWhole,
};

// How the statement that writes the model's table relates to the one that the framework sends.
enum class LoadTrust : uint8_t {
  kAsSent,
  kMayLackBound,  // A header that cannot be read may declare the names in its bound.
  kUnknown,
  kForeignMerge,    // A package writes it, so only its batch and its key are known.
  kCopyJobs,        // Copy jobs do its work.
  kRefusedFilter,   // A filter is left out that makes the statement invalid.
  kEscapingFilter,  // A filter is left out whose OR escapes the rest of the condition.
};

// Which syntax errors are the user's own. A template may have made the others.
enum class SyntaxTrust : uint8_t { kAll, kAtWrittenTokens, kInWrittenStatements, kNone };

// A template has sent this query, and each hole that holds the marker stands for something in its result.
struct TemplateQuery {
  std::string marker;
  std::string query;
  bool is_tested = false;  // The template looks at the result before it uses it.
};

// A framework updates all columns, or the listed ones, and never the kept ones. Only BigQuery knows them all.
struct UpdateList {
  std::vector<std::string> listed;
  std::vector<std::string> kept;

  bool has(std::string_view column) const {
    const auto is_it = [column](const std::string& name) { return same_name(name, column); };
    return std::ranges::none_of(kept, is_it) && (listed.empty() || std::ranges::any_of(listed, is_it));
  }
};

// Each view is a view into the script.
struct Regions {
  std::string_view body;  // This is the user's query.
  // This is the query of a first build, if that sends another script. It lies elsewhere.
  std::string_view first_build;
  std::string_view load;                   // This statement writes the model's table.
  std::string_view match;                  // These are the keys in its ON.
  std::vector<std::string_view> plumbing;  // These statements are the framework's, and are not reported.
  std::vector<TemplateQuery> asked;
  std::vector<std::string> run_dates;  // An orchestrator fills each of these holes with its run's date.
  UpdateList updates;
  Micros redone = 0;            // Beside its own batch, each run loads those of so much earlier time again.
  bool is_incremental = false;  // The framework sends this script on each run but the first.
  bool fills_one_day = false;   // Its job names one partition of a day, as in `orders$20260315`.
  bool keeps_history = false;   // It is a snapshot.
  Trust body_trust = Trust::kWhole;
  LoadTrust load_trust = LoadTrust::kAsSent;
  SyntaxTrust syntax_trust = SyntaxTrust::kAll;
  bool has_own_parameters = false;   // Its caller passes parameters, with types of its own.
  bool is_given_a_date = false;      // A date in it was passed to this very run.
  bool reads_empty_var = false;      // Each run may be given a value for it.
  bool appends_are_guarded = false;  // Something outside the script keeps its appends from repeating rows.
};

}  // namespace prunelint
