// What the text of a file shows of the database that it is written for.
#pragma once

#include <cstdint>
#include <string_view>

namespace prunelint {

// A text that only leans one way has signs that a slip, or a name, could also give.
enum class Dialect : uint8_t { kBigQuery, kLeansBigQuery, kUnclear, kLeansOther, kOther };

Dialect dialect_of(std::string_view sql);
// This looks at the tokens alone, without a parse.
bool has_foreign_syntax(std::string_view sql);
bool has_syntax_error(std::string_view sql);
constexpr bool is_own(Dialect dialect) { return dialect < Dialect::kUnclear; }
constexpr bool is_foreign(Dialect dialect) { return dialect > Dialect::kUnclear; }

// These go by a name in prose, as in a path or a list of packages. The text is in lower case.
bool names_bigquery(std::string_view text);
bool names_another_database(std::string_view text);

// Says why a text that does not parse was never meant to be a script, in words that follow "not analysed: ".
// It is empty if it was.
std::string_view why_no_script(std::string_view sql);

}  // namespace prunelint
