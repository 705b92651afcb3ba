// Summarises a job's SQL from its tokens, without parsing it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace prunelint {

struct QueryShape {
  // This hash ignores comments, spacing, letter case, literals and dates in names. It is 0 without SQL.
  uint64_t fingerprint = 0;
  std::string verb;    // its first word, in upper case
  std::string target;  // The table that a MERGE, UPDATE, DELETE or INSERT writes.
};

QueryShape shape_of(std::string_view sql);

// Drops comments and masks literals as holes, except time formats, time zones and interval lengths.
std::string without_literals(std::string_view sql);

}  // namespace prunelint
