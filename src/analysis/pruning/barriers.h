// Checks whether window functions keep a filter on a select's output from reaching its input.
#pragma once

#include <vector>

#include "analysis/names/subject.h"

namespace prunelint {

// The select's window functions whose result is used.
std::vector<const ast::Expr*> used_windows(Graph& graph, Relation& select);

// Whether each of the window functions is partitioned by the subject, wrapped at most `layers` times.
bool all_partitioned_by(Graph& graph, const Relation& select, const std::vector<const ast::Expr*>& windows,
                        const Subject& subject, size_t layers);

}  // namespace prunelint
