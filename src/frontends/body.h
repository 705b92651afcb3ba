// A rendered body as a query that can be parsed, even where a missing macro stands for a whole clause.
#pragma once

#include <optional>

#include "frontends/unit.h"

namespace prunelint {

struct Body {
  DerivedText text;
  Trust trust = Trust::kWhole;
  bool upper_case = false;  // its keywords
  std::optional<Problem> problem;
};

Body readable_body(DerivedText rendered);

// The body as it is, if it starts like a query. It is readable if it parses between brackets.
std::optional<Body> presumed_body(const DerivedText& rendered);

// What keeps a script from being parsed. Its place is the origin of the text.
std::optional<Problem> first_problem(const DerivedText& script);

// Whether a missing macro stands before the query, where it may well call config().
bool starts_with_hole(const DerivedText& text);

// Whether it has holes outside the names of tables.
bool has_value_holes(const DerivedText& text);

// Whether a table that is built by this query may hold just one run's rows.
bool moves_with_time(const DerivedText& query);

}  // namespace prunelint
