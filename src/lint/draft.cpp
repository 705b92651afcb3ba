#include "lint/draft.h"
#include "lint/price_words.h"

#include <algorithm>

namespace prunelint {
namespace {

Fix place(Rewrite rewrite, const SourceMap& map) {
  Fix fix{rewrite.safety, std::move(rewrite.advice), std::move(rewrite.condition),
          std::move(rewrite.snippet)};
  for (Rewrite::Edit& edit : rewrite.edits) {
    const std::optional<Location> place = map.locate_for_edit(edit.replaced);
    if (!place || (fix.file && fix.file != place->file)) {
      fix.withhold_edits();
      break;
    }
    fix.file = place->file;
    fix.edits.push_back({place->span, std::move(edit.text)});
  }
  std::ranges::stable_sort(fix.edits, {}, &TextEdit::span);
  return fix;
}

}  // namespace

Finding place(Draft draft, std::string_view rule, std::string_view fallback, const SourceMap& map) {
  std::optional<Location> where = map.locate(draft.at);
  if (!where) where = map.locate(fallback);
  Finding finding{rule,
                  draft.severity,
                  std::move(draft.message),
                  {where.value_or(Location{map.file()}), std::move(draft.label)}};
  for (auto& [at, text] : draft.related) {
    const std::optional<Location> other = map.locate(at);
    if (other && other != where) finding.related.push_back({*other, std::move(text)});
  }
  if (draft.declaration) finding.related.push_back(std::move(*draft.declaration));
  finding.consequence = std::move(draft.consequence);
  finding.cost = draft.cost;
  if (draft.cost) finding.message += "; it bills " + describe_run(draft.cost->bytes, draft.cost->pricing);
  if (draft.read != nullptr) {
    finding.table = draft.read->table;
    finding.role = draft.read->role;
  }
  if (draft.rewrite) finding.fix = place(std::move(*draft.rewrite), map);
  return finding;
}

}  // namespace prunelint
