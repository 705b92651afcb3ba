#pragma once

#include <string>

#include "catalog/table.h"
#include "frontends/hosts/value.h"
#include "text/source_map.h"

namespace prunelint::hosts {

// The name of a table or a routine, with holes for what is unknown. It is empty if its own part is.
std::string qualified_name(const Value& resource, std::string_view own_part);

// The layout and the columns of a `google_bigquery_table` that is no view.
Table table_of(const Value& resource, const SourceMap& map);

}  // namespace prunelint::hosts
