// The analysis's rewrites in Dataform's terms.
#pragma once

#include "frontends/dataform/script.h"

namespace prunelint::dataform {

// For the statement that writes the action's table. It also reports a filter that pasting breaks, since the
// source's window may be what mends it.
void advise_on_target(const Build& build, StatementFacts& facts);

// For SQL that the user wrote: an edit stays only if it puts no placeholder's value in that placeholder's
// place.
void advise_on_own_sql(const Build& build, Rewrite& rewrite);

}  // namespace prunelint::dataform
