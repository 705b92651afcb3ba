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

// The moving start that takes rows away from a figure. One that picks their parents does not, as the time of
// an order leaves all its lines. It is null if there is none.
const TimeTest* start_that_thins_out(const Term& figure, const std::vector<TimeTest>& tests);

// Any date may go with the filtered one, as `event_date` goes with a shard.
bool may_be_a_time(Graph& graph, const Term& term, const std::vector<TimeTest>& all_tests);

}  // namespace prunelint::plan
