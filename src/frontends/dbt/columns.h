#pragma once

#include "catalog/table.h"
#include "data/document.h"

// What the properties of a model or a source say of its columns.
namespace prunelint::dbt {

// Adds the types, the keys and the required columns from descriptions, tests and contracts.
void add_columns(const DataNode& properties, Table& table);

}  // namespace prunelint::dbt
