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
  DerivedText definition;  // from CREATE to END; its origins lie in `file`, and take no edits
  size_t body_offset = 0;  // of its BEGIN
};

// Its name in the catalog, which no table can have.
std::string procedure_key(std::string_view name);

// Those whose every statement parses.
std::vector<TablePtr> declared_procedures(std::string_view script, const SourceMap& map);

}  // namespace prunelint
