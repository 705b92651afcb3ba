// Whether a batch holds all the rows of each group that it has a row of.
#pragma once

#include "analysis/plan/time_tests.h"

namespace prunelint::plan {

enum class Wholeness : uint8_t {
  kWhole,     // The group's keys decide what is tested.
  kIfInStep,  // The group is by a time, which may or may not keep in step with the test.
  kCut,       // The group holds no time at all.
};

// `group` is a node that takes rows together, and the test lies under it.
Wholeness keeps_whole(const Plan& plan, const TimeTest& test, const Node& group,
                      const std::vector<TimeTest>& all_tests);

// Whether the test takes rows away from the value, and does not just pick their parents, as the time of an
// order does for a sum of its lines.
bool thins_out(const TimeTest& test, const Operand& value);

// Any date may go with the filtered one, as `event_date` goes with a shard.
bool may_be_a_time(Graph& graph, const Term& term, const std::vector<TimeTest>& all_tests);

}  // namespace prunelint::plan
