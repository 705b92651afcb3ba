#pragma once

#include "edits/speller.h"

// Makes a probe's query into a script that runs by itself, and that can change no lasting table.
namespace prunelint {

inline constexpr std::string_view kOnlyARunKnows = "a part of its query is only known when it runs";

// One statement without its comments, and with the clock in the place of `@run_date` and `@run_time`.
std::string bare_sql(std::string_view statement);

// Puts before the query what it needs of the script up to `statement`: variables, temporary functions and
// temporary tables. `target` is the table that the statement writes.
Runnable with_preparations(const std::string& query, std::string_view statement, std::string_view script,
                           std::string_view target);

// Withholds SQL that has a placeholder.
Runnable without_placeholders(std::string sql);

}  // namespace prunelint
