#pragma once

#include <string_view>
#include <vector>

#include "catalog/catalog.h"
#include "syntax/builtins.h"

// What BigQuery refuses although it parses. Every edit and every probe is held to this.
namespace prunelint {

// Gives one reason for each place in the script that is refused. `has_destination` is set for a query whose
// job names the table to write.
std::vector<std::string_view> refusals_in(std::string_view script, const Catalog& catalog,
                                          bool has_destination);

// NUMERIC and GEOGRAPHY can be clustered on too, but are not told apart from the types that cannot.
constexpr bool may_be_clustered(Type type) { return type != Type::kOther; }

}  // namespace prunelint
