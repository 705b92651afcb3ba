// Terms as times: which one is a day, a week or a shift of which.
#pragma once

#include <optional>

#include "analysis/facts/batch.h"
#include "analysis/names/context.h"
#include "analysis/plan/plan.h"
#include "analysis/values/transform.h"

namespace prunelint::plan {

// `DATE_TRUNC(DATE(ts), MONTH)` is `ts` and two steps.
struct Timeline {
  const Term* base;
  Transforms steps;
};

// Below a union it follows the branch that holds `toward`, or else the first.
Timeline timeline_of(Context& context, const Term& term, const Node& toward);

// The steps from the one time that two terms are made from.
struct Kinship {
  Transforms to_first;
  Transforms to_second;
};
std::optional<Kinship> kinship_of(Context& context, const Term& first, const Term& second,
                                  const Node& toward);
// The model that fills their table makes the key from the time, as in `MD5(CONCAT(visitor, day))`. This
// renders it.
bool holds_upstream(Context& context, const Term& key, const Term& time);
// Two columns of a table are also akin if the model that fills it makes one from the other. This renders it.
std::optional<Kinship> kinship_upstream(Context& context, const Term& first, const Term& second,
                                        const Node& toward);

// `x` for `MAX(x)`, `MIN(x)` and `ANY_VALUE(x)`, and any other term itself.
const Term& without_extremes(Context& context, const Term& term, const Node& toward);

// Any date may go with a filtered one, as `event_date` goes with a shard.
bool may_be_a_time(Graph& graph, const Term& term);

// `compared_with` is the type of a value that a test sets against it.
TimeColumn time_column_of(Context& context, const Term& term, const Node& toward, std::string_view name,
                          Type compared_with = Type::kUnknown);

}  // namespace prunelint::plan
