#pragma once

#include "frontends/includes.h"
#include "frontends/table.h"
#include "frontends/unit.h"

namespace prunelint {

// A SQL file outside any framework. Jinja in it is evaluated, and other placeholders that name one of
// `values` are filled in. The rest stay holes. Never empty.
Variants sql_units(const SourcePtr& file, const TemplateValues& values);
// The same for a text that the map can trace.
Variants sql_units(const std::shared_ptr<SourceMap>& map, std::string_view text, const TemplateValues& values,
                   Includes* includes = nullptr);

FileUnits read_sql(const SourcePtr& file, const Surroundings& around);

}  // namespace prunelint
