#pragma once

#include "frontends/unit.h"

namespace prunelint {

// A SQL file. Placeholders that name one of `values` are filled in; the rest stay holes.
Unit sql_unit(SourcePtr file, const TemplateValues& values);

}  // namespace prunelint
