// Reads facts about tables from each kind of export.
#pragma once

#include <vector>

#include "catalog/table.h"
#include "history/row.h"

namespace prunelint::history {

// Returns false for a row of an unknown kind. A table name that ends in `$` and an id names one partition.
bool read_tables(Row& row, std::vector<Table>& tables);

// Reads a metadata.yaml as in Mozilla's bigquery-etl, where the folders name the table.
Table table_in_metadata(const DataNode& metadata, std::string_view absolute_path);

}  // namespace prunelint::history
