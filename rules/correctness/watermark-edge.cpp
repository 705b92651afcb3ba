#include "rules/checks.h"
#include "text/format.h"

namespace prunelint::rules {
namespace {

using enum WatermarkEdge::Harm;

// The edit needs each test to be the user's own text. `>` needs instants, and `>=` a write that absorbs the
// rows which come again.
void swap_signs(const WatermarkEdge& edge, const StatementCheck& check, remedy::Advice& step) {
  for (const std::string_view sign : edge.signs) {
    // A sign in a view belongs to its other readers too.
    const std::optional<std::string_view> written = check.map.written(sign);
    if (sign.empty() || written != sign) {
      step.edits.clear();
      return;
    }
    step.edits.push_back({*written, std::string(sign.substr(0, 1)) + (edge.harm == kRepeatsEdge ? "" : "=")});
  }
}

}  // namespace

void watermark_edge(const StatementCheck& check) {
  if (!check.rows.watermark_edge) return;
  const WatermarkEdge& edge = *check.rows.watermark_edge;
  const std::string table = shown(*check.facts.target());
  const bool drops = edge.harm == kDropsRestOfDay;
  const std::string message =
      drops ? formatted("`{1}` resumes after its newest `{0}`, so rows that come later that day are lost",
                        edge.column, table)
            : formatted("the append starts {} the newest `{}` of `{}`, so it takes stored rows again",
                        edge.harm == kRepeatsEdge ? "at" : "before", edge.column, table);
  Draft& draft = check.on_rows(Severity::kWarning, edge.test, message,
                               drops ? "this leaves the newest period out" : "this lets stored rows through");
  draft.consequence =
      drops ? "rows are missing for good, and nothing fails" : "each run adds another copy of those rows";
  draft.basis = edge.basis;
  remedy::Advice step{"replace the rows from there on, by a key or by an overwrite"};
  if (edge.harm == kRepeatsEdge && edge.is_instant) {
    step = {"start after the watermark, with a strict comparison",
            "no row arrives late with the very time of the watermark"};
    swap_signs(edge, check, step);
  } else if (drops && edge.absorbs_repeats) {
    step = {"start at the watermark, so that its period is loaded again",
            "the source still has all the rows of that period"};
    swap_signs(edge, check, step);
  } else if (drops) {
    step = {"resume from the newest instant, or load only periods that have ended"};
  }
  draft.remedy = {std::move(step)};
}

}  // namespace prunelint::rules
