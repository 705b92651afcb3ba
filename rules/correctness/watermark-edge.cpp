#include <algorithm>

#include "lint/examples.h"
#include "rules/causes.h"
#include "rules/checks.h"
#include "text/format.h"

namespace prunelint::rules {
namespace {

enum class EdgeHarm : uint8_t { kRepeatsEdge, kRepeatsLookback, kDropsRestOfDay };

std::optional<EdgeHarm> harm_of(const Load& load, const BatchFilter& filter) {
  if (filter.source != BatchFilter::Source::kWatermark || filter.anchor()->is_moved ||
      !filter.touched.empty() || filter.written.intervals[0].high)
    return std::nullopt;
  if (filter.starts_after_watermark && filter.time.precision == TimeColumn::Precision::kCutFromInstant) {
    // After `DELETE ... WHERE day >= CURRENT_DATE() - 2`, `MAX(day)` is a finished day.
    const bool follows_trim = load.replaced && !load.replaces();
    return follows_trim || filter.has_end ? std::nullopt : std::optional(EdgeHarm::kDropsRestOfDay);
  }
  // A loose start may only be there to prune, beside the one that picks the rows.
  const auto picks_the_rows = [&filter](const BatchFilter& other) {
    return &other != &filter && other.source != BatchFilter::Source::kClock &&
           (other.source != BatchFilter::Source::kWatermark || other.starts_after_watermark);
  };
  if (load.mode != WriteMode::kAppend || filter.starts_after_watermark || load.reads_stored_rows ||
      load.later.drops_copies || std::ranges::any_of(load.batch, picks_the_rows) ||
      filter.mark >= BatchFilter::Mark::kAnotherTime || filter.shift() > 0)
    return std::nullopt;
  return filter.shift() == 0 ? EdgeHarm::kRepeatsEdge : EdgeHarm::kRepeatsLookback;
}

// The edit needs each test to be the user's own text.
void swap_signs(const StatementCheck& check, EdgeHarm harm, remedy::Advice& step) {
  for (const BatchFilter& filter : check.load.batch) {
    if (harm_of(check.load, filter) != harm) continue;
    // A sign in a view belongs to its other readers too.
    const std::optional<std::string_view> written = check.map.written(filter.sign);
    if (filter.sign.empty() || written != filter.sign ||
        (harm == EdgeHarm::kDropsRestOfDay) != (filter.sign.size() == 1)) {
      step.edits.clear();
      return;
    }
    const auto is_same_place = [&written](const ScriptEdit& edit) {
      return edit.replaced.data() == written->data();
    };
    if (std::ranges::none_of(step.edits, is_same_place))
      step.edits.push_back(
          {*written, std::string(filter.sign.substr(0, 1)) + (harm == EdgeHarm::kRepeatsEdge ? "" : "=")});
  }
}

remedy::Advice step_for(const StatementCheck& check, const BatchFilter& filter, EdgeHarm harm) {
  remedy::Advice step{"replace the rows from there on, by a key or by an overwrite"};
  if (harm == EdgeHarm::kRepeatsEdge && filter.time.precision == TimeColumn::Precision::kInstant &&
      filter.written_start()->point.steps.empty() && filter.mark != BatchFilter::Mark::kItsPeriod) {
    step = {"start after the watermark, with a strict comparison",
            "no row arrives late with the very time of the watermark"};
    swap_signs(check, harm, step);
  } else if (harm == EdgeHarm::kDropsRestOfDay && can_load_again(check.load)) {
    step = {"start at the watermark, so that its period is loaded again",
            "the source still has all the rows of that period"};
    swap_signs(check, harm, step);
  } else if (harm == EdgeHarm::kDropsRestOfDay) {
    step = {"resume from the newest instant, or load only periods that have ended"};
  } else if (check.load.replaced) {
    step = {"read the watermark once, into a variable, before the DELETE"};
  }
  return step;
}

}  // namespace

void watermark_edge(const StatementCheck& check) {
  const Load& load = check.load;
  const auto filter = std::ranges::find_if(
      load.batch, [&load](const BatchFilter& each) { return harm_of(load, each).has_value(); });
  if (filter == load.batch.end() || load.partial_partition || mismatched_watermark(load) != nullptr) return;
  const EdgeHarm harm = *harm_of(load, *filter);
  const std::string table = shown(*check.facts.target());
  const std::string& column = filter->anchor()->column;
  const bool drops = harm == EdgeHarm::kDropsRestOfDay;
  const std::string message =
      drops ? formatted("`{1}` resumes after its newest `{0}`, so rows that come later that day are lost",
                        column, table)
            : formatted("the append starts {} the newest `{}` of `{}`, so it takes stored rows again",
                        harm == EdgeHarm::kRepeatsEdge ? "at" : "before", column, table);
  Draft& draft = check.on_rows(Severity::kWarning, filter->test, message,
                               drops ? "this leaves the newest period out" : "this lets stored rows through");
  draft.consequence =
      drops ? "rows are missing for good, and nothing fails" : "each run adds another copy of those rows";
  draft.example = drops ? "a run on 15 March 2026 at 06:00 stores a part of that day, and no later run loads "
                          "the row of 09:00"
                        : formatted("{} appends the rows {}, some of which are stored",
                                    run_words(*filter->window.start), stretch_words(filter->window));
  if (drops) draft.basis = filter->time.precision_basis;
  // A watermark that is cut to the second repeats rows only if their times have a fraction.
  if (!drops && !filter->written_start()->inclusive && lookback(*filter->window.start).most < kSecond &&
      filter->mark != BatchFilter::Mark::kItsPeriod) {
    draft.basis = Basis::kUnknown;
    draft.message += ", if their times have a fraction of a second";
  }
  draft.remedy = {step_for(check, *filter, harm)};
}

}  // namespace prunelint::rules
