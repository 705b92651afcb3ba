#pragma once

#include "catalog/catalog.h"
#include "edits/probe.h"
#include "frontends/unit.h"

namespace prunelint {

// The probe either runs as it is printed and only reads, or has the reason why there is none.
Probe made_runnable(Probe probe, const FixContext& occasion, const Unit& unit, const Catalog& catalog);

}  // namespace prunelint
