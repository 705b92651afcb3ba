#pragma once

#include "frontends/unit.h"

namespace prunelint {

// A SQL file outside any framework. Jinja in it is evaluated, and other placeholders that name one of
// `values` are filled in. The rest stay holes. Never empty.
Variants sql_units(const SourcePtr& file, const TemplateValues& values);
FileUnits read_sql(const SourcePtr& file, const TemplateValues& values, Micros now);

}  // namespace prunelint
