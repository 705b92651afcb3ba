// Looks up the output columns of relations, and creates them on demand.
#pragma once

#include <string_view>
#include <vector>

#include "analysis/names/graph.h"

namespace prunelint {

// Returns null only if the relation is known to lack the column.
Column* find_column(Graph& graph, Relation& relation, std::string_view name);

// All columns in order; null when a star covers a table whose columns are not known.
const std::vector<Column*>* ordered_columns(Graph& graph, Relation& relation);

// Returns the columns that a select list names or computes, without those that a star passes through.
const std::vector<Column*>& item_columns(Graph& graph, Relation& select);

// The column of a set operation that one of an operand's columns flows into, or null.
Column* column_above(Graph& graph, Relation& set, const Column& input);

// The column of a select through which a star passes `input`, or null.
Column* passed_through(Graph& graph, Relation& select, const ColumnRef& input);

bool is_pseudo_column(std::string_view name);

}  // namespace prunelint
