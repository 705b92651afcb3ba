#pragma once

#include "analysis/facts/regions.h"
#include "analysis/state/script_state.h"

namespace prunelint {

// Notes the watermark that a template's query gives, if it gives one.
void note_asked(const TemplateQuery& asked, ScriptState& script);

}  // namespace prunelint
