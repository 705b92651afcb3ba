#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/facts/basis.h"
#include "analysis/facts/remedy.h"
#include "analysis/values/window.h"

// What is known of the rows that a statement reads and loads, and the faults that follow from it.
// Every string_view is a view into the script, or into the text of a view.
namespace prunelint {

struct MissingColumn {
  enum class Use : uint8_t { kKey, kPartition, kClustering, kWatermark, kPredicate, kValue, kWrite };
  Use use;
  std::string name;
  std::string_view at;
  std::string renamed;     // The select list gives the column this name instead.
  bool is_by_ddl = false;  // A declaration closes the list, and may be out of date.
  size_t values = 0;       // Without a name, the fault is that so many values go into so many columns.
  size_t columns = 0;
};

struct TypeMismatch {
  std::string_view at;
  Type type;
  Type other = Type::kUnknown;  // It is unknown if the fault is the unit.
  std::string_view unit;
  std::string partition_column;  // It is set if the fault is in the partitioning.
  std::string_view civil;        // This operand would fit as a TIMESTAMP.
};

struct SubqueryInOn {
  std::string_view at;
  Remedy remedy;
};

struct RefusedParts {
  std::vector<MissingColumn> missing_columns;
  std::vector<TypeMismatch> type_mismatches;
  std::optional<SubqueryInOn> subquery_in_on;
};

}  // namespace prunelint
