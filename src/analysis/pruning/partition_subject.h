#pragma once

#include <vector>

#include "analysis/names/subject.h"

namespace prunelint {

// The partition column of a scan with a known layout, once for each type that it may have.
std::vector<Subject> partition_subjects(Graph& graph, Relation& scan, const Source* source);

}  // namespace prunelint
