#include <algorithm>

#include "lint/examples.h"
#include "lint/words.h"
#include "rules/causes.h"
#include "rules/checks.h"
#include "text/format.h"

namespace prunelint::rules {

void clock_only_window(const StatementCheck& check) {
  const std::vector<BatchFilter>& batch = check.load.batch;
  const auto filter = std::ranges::find(batch, BatchFilter::Source::kClock, &BatchFilter::source);
  const auto has_watermark = [](const BatchFilter& each) {
    return each.anchor() != nullptr && each.anchor()->is_watermark();
  };
  if (filter == batch.end() || std::ranges::any_of(batch, has_watermark)) return;
  const std::string message =
      formatted("`{}` is loaded with `{}` {}, so an outage longer than that leaves a gap for good",
                shown(*check.facts.target()), filter->time.name, describe(filter->written));
  const Micros last_run = floor_to(value_at(*filter->window.start, kExampleRun), TimeUnit::kDay) - (2 * kDay);
  check
      .on_rows(Severity::kWarning, filter->test, message, "hangs on the clock alone",
               "start from the target's newest partition less a lookback, kept in a variable")
      .example = formatted("after a last run on {}, {} loads only {}", date_words(last_run),
                           run_words(*filter->window.start), stretch_words(filter->window));
}

}  // namespace prunelint::rules
