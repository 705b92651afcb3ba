// Gathers what any number of exports say of each table.
#pragma once

#include <map>
#include <string>

#include "catalog/catalog.h"
#include "text/files.h"

namespace prunelint::history {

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

}  // namespace prunelint::history
