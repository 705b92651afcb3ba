#pragma once

#include <vector>

#include "analysis/names/subject.h"

namespace prunelint {

// Returns the scan's partition column, once for each type that it may have. The layout must be known.
std::vector<Subject> partition_subjects(Graph& graph, Relation& scan, const Source* source);

}  // namespace prunelint
