// Dataform pastes `updatePartitionFilter` after the target's alias and a dot, with no parentheses.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "frontends/config_fault.h"
#include "syntax/builtins.h"
#include "text/derived_text.h"

namespace prunelint::dataform {

// `pre_operations` declare the names that are no columns. In a keyed merge, every column is on both sides.
std::optional<ConfigFault> pasting_fault(std::string_view filter, std::string_view pre_operations,
                                         bool is_keyed);

// Whether it is an OR that tests nothing but that column.
bool is_or_on(std::string_view filter, std::string_view column, std::string_view pre_operations);

// A column without an alias in one of `incrementalPredicates`; empty if there is none.
std::string ambiguous_column(std::string_view predicate, std::string_view pre_operations);

struct PortableFilter {
  DerivedText text;
  bool is_exact = true;   // otherwise it lets a little more through
  std::string condition;  // on the column's type, if that had to be taken for granted
};

// A bound on one column in the form that every version takes: the bare column first, once, with no alias and
// no OR. `type` is the column's, if it is known.
std::optional<PortableFilter> portable_filter(const DerivedText& predicate, Type type, bool upper_case);

}  // namespace prunelint::dataform
