// Filters that may narrow a column's window although they do not test that column.
#pragma once

#include "analysis/names/context.h"

namespace prunelint {

// Whether something that is not followed may keep rows of the window out of the scope.
bool may_be_narrowed(Context& context, const ColumnRef& column, Scope& scope, const ValueRange& window);

}  // namespace prunelint
