// Gathers what any number of exports say of each table.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "catalog/catalog.h"
#include "catalog/table.h"
#include "history/row.h"
#include "text/files.h"

namespace prunelint::history {

std::string empty_catalog_warning(const std::string& path);

class ExportedTables {
 public:
  // Returns false for a file that is not an export, such as SQL. Throws InputError for a broken export.
  bool add_file(const Files& files, const std::string& path);

  // Tables named for their date are also declared together, as `name_*`.
  Declarations declare() const;

  std::vector<std::string> warnings;

 private:
  struct Entry {
    Table table;
    std::map<std::string, StoredPartition> partitions;
  };

  void add(Table table);

  std::map<std::string, Entry> entries_;
};

// Returns false for a row of an unknown kind. A table name that ends in `$` and an id names one partition.
bool read_tables(Row& row, std::vector<Table>& tables);

// Reads a metadata.yaml as in Mozilla's bigquery-etl, where the folders name the table.
Table table_in_metadata(const DataNode& metadata, std::string_view absolute_path);

}  // namespace prunelint::history
