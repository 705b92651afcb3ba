// The files of `catalog` and `--catalog`: DDL, and exports of any kind.
#pragma once

#include <string>
#include <vector>

#include "catalog/catalog.h"
#include "frontends/unit.h"
#include "history/exported_tables.h"
#include "text/files.h"

namespace prunelint {

struct CatalogFiles {
  Declarations ddl;
  Declarations exported;
  std::vector<std::string> warnings;
};

// These throw InputError.
class CatalogReader {
 public:
  CatalogReader(Files& files, const TemplateValues& values) : files_(files), values_(values) {}

  // A file, a folder or a glob, relative to an absolute folder. False if it stands for no file.
  bool add(const std::string& folder, const std::string& pattern);
  void add_file(const std::string& path);
  CatalogFiles finish();

 private:
  Files& files_;
  const TemplateValues& values_;
  Declarations ddl_;
  history::ExportedTables exported_;
};

// Whether the file is DDL that declares tables or procedures, and could be listed under `catalog`.
bool is_catalog(Files& files, const std::string& path);
// Whether a catalog could list the file without an error, even if it declares nothing.
bool is_readable_catalog(Files& files, const std::string& path);

}  // namespace prunelint
