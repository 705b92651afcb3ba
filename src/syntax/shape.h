// What the tokens of a job's SQL tell without a parse.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace prunelint {

struct QueryShape {
  // The same whatever the comments, spacing, letter case, literals, and dates in names. 0 for no SQL.
  uint64_t fingerprint = 0;
  std::string verb;    // its first word, in upper case
  std::string target;  // of a MERGE, UPDATE, DELETE or INSERT
};

QueryShape shape_of(std::string_view sql);

// Without comments, and with a template hole for each literal that could be data. Time formats, time zones
// and the lengths of intervals stay.
std::string without_literals(std::string_view sql);

}  // namespace prunelint
