#pragma once

#include "frontends/dbt/speller.h"

namespace prunelint::dbt {

// Puts `ref()` and `source()` back into rendered SQL. They are all the Jinja that the result has, so dbt
// sends nothing for it but that SQL.
Runnable with_references(const Build& build, std::string_view sql, const FixContext& occasion);

}  // namespace prunelint::dbt
