#include "analysis/refresh/compare.h"

#include "analysis/refresh/tally.h"

namespace prunelint {
namespace {

std::string unseen_in(const StatementFacts& statement) {
  const Load& load = *statement.load;
  if (!statement.distrust.empty()) return std::string(statement.distrust);
  if (!load.unseen.empty() || load.mode == WriteMode::kRebuild) return load.unseen;
  return load.later.refills || load.later.clears || load.later.drops_copies || load.later.updates
             ? "other statements write the table too"
             : "";
}

Scenarios verdicts_of(const StatementFacts& statement) {
  using namespace refresh;
  const Load& load = *statement.load;
  const std::optional<Micros> period = statement.schedule ? statement.schedule->period : std::nullopt;
  const Series series{load, period ? std::vector{*period} : std::vector{kHour, kDay}, period.has_value()};
  const bool is_rebuild = load.mode == WriteMode::kRebuild;
  const Tally next = next_run(series);
  const auto after_next = [&](Tally (*scenario)(const Series&), std::string_view outcome) {
    Tally tally = is_rebuild ? Tally() : scenario(series);
    tally.include(next, "even the next run differs from a full refresh");
    return tally.verdict(outcome);
  };
  return {next.verdict("the next run gives the table of a full refresh"),
          (is_rebuild ? Tally() : retry(series)).verdict("a retry is safe"),
          after_next(missed_run, "a missed run is made up for"),
          after_next(late_row, "a late row is picked up"),
          after_next(changed_row, "a changed row is updated"),
          after_next(deleted_row, "a deleted row is removed")};
}

}  // namespace

Scenarios compare_with_refresh(const StatementFacts& statement) {
  Scenarios verdicts;
  if (const std::string unseen = unseen_in(statement); unseen.empty()) {
    verdicts = verdicts_of(statement);
  } else {
    verdicts.fill({Likeness::kUnknown, unseen});
  }
  for (ScenarioVerdict& verdict : verdicts) {
    if (statement.load->keeps_history && &verdict != &verdicts[static_cast<size_t>(Scenario::kRetry)])
      verdict = {Likeness::kUnknown, "it keeps history, so it is not meant to equal a full refresh"};
  }
  return verdicts;
}

}  // namespace prunelint
