// What each kind of export says of tables.
#pragma once

#include <vector>

#include "catalog/table.h"
#include "history/row.h"

namespace prunelint::history {

// A name that ends in `$` and an id is that of one partition. False if the row is of no kind that is known.
bool read_tables(Row& row, std::vector<Table>& tables);

// A metadata.yaml as in Mozilla's bigquery-etl, whose folders name the table.
Table table_in_metadata(const DataNode& metadata, std::string_view absolute_path);

}  // namespace prunelint::history
