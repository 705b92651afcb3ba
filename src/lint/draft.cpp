#include "lint/draft.h"

#include <algorithm>

namespace prunelint {
namespace {

Fix place(Rewrite rewrite, const SourceMap& map) {
  Fix fix{rewrite.safety,
          std::move(rewrite.advice),
          std::move(rewrite.condition),
          std::move(rewrite.snippet),
          {}};
  for (Rewrite::Edit& edit : rewrite.edits) {
    const std::optional<Span> span = map.locate_for_edit(edit.replaced);
    if (!span) {
      fix.safety = Safety::kManual;
      fix.edits.clear();
      break;
    }
    fix.edits.push_back({*span, std::move(edit.text)});
  }
  std::ranges::stable_sort(fix.edits, {}, &TextEdit::span);
  return fix;
}

}  // namespace

Finding place(Draft draft, std::string_view rule, std::string_view fallback, const SourceMap& map) {
  std::optional<Span> span = map.locate(draft.at);
  if (!span) span = map.locate(fallback);
  Finding finding{rule,
                  draft.severity,
                  std::move(draft.message),
                  {{map.file(), span.value_or(Span())}, std::move(draft.label)}};
  for (auto& [at, text] : draft.related) {
    const std::optional<Span> other = map.locate(at);
    if (other && other != span) finding.related.push_back({{map.file(), *other}, std::move(text)});
  }
  if (draft.declaration) finding.related.push_back(std::move(*draft.declaration));
  finding.consequence = std::move(draft.consequence);
  if (draft.read != nullptr) {
    finding.table = draft.read->table;
    finding.role = draft.read->role;
  }
  if (draft.rewrite) finding.fix = place(std::move(*draft.rewrite), map);
  return finding;
}

}  // namespace prunelint
