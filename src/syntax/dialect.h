#pragma once

#include <string_view>

// Tells SQL that was never meant for BigQuery from GoogleSQL with a slip in it.
namespace prunelint {

// Whether the text has syntax that GoogleSQL lacks and other databases have.
bool has_foreign_syntax(std::string_view sql);
// Whether it has more signs of BigQuery than of other databases.
bool has_own_syntax(std::string_view sql);

// Says why a file that does not parse is no fault, in words that follow "not analysed: ". It is empty if it
// is one.
std::string_view foreign_origin(std::string_view path, std::string_view sql);

}  // namespace prunelint
