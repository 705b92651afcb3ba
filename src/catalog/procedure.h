// The stored procedures that a project defines.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "catalog/table.h"
#include "text/source_map.h"

namespace prunelint {

struct Procedure {
  struct Parameter {
    std::string name;
    Type type = Type::kUnknown;
  };

  std::vector<Parameter> parameters;
  SourcePtr file;
  DerivedText definition;  // It runs from CREATE to END. Its origins lie in `file`, and take no edits.
  size_t body_offset = 0;  // The offset of BEGIN in `definition`.
};

// Returns the procedure's key in the catalog, which cannot clash with a table's.
std::string procedure_key(std::string_view name);

// Returns the script's procedures, except those with a statement that does not parse.
std::vector<TablePtr> declared_procedures(std::string_view script, const SourceMap& map);

}  // namespace prunelint
