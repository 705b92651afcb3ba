#include <algorithm>
#include <utility>

#include "lint/suppression.h"
#include "lsp/features.h"
#include "report/style.h"
#include "text/ascii.h"

namespace prunelint::lsp {
namespace {

bool is_wanted(const Json& params, std::string_view kind) {
  const Json& only = member(params, {"context", "only"});
  return only.empty() || std::any_of(only.begin(), only.end(), [kind](const Json& each) {
           return kind == each.get<std::string>() || kind.starts_with(each.get<std::string>() + ".");
         });
}

bool has_safe_fix(const Finding& finding) { return finding.fix && finding.fix->safety == Safety::kSafe; }

// The whole lines that differ, so that no character and no line end is cut in two.
TextEdit difference(std::string_view before, std::string_view after) {
  auto start = static_cast<size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
  start = before.substr(0, start).rfind('\n') + 1;
  size_t kept = 0;
  for (size_t same = 1; start + same <= std::min(before.size(), after.size()); ++same) {
    if (before[before.size() - same] != after[after.size() - same]) break;
    if (before[before.size() - same] == '\n') kept = same - 1;
  }
  return {{static_cast<uint32_t>(start), static_cast<uint32_t>(before.size() - kept)},
          std::string(after.substr(start, after.size() - kept - start))};
}

class Actions {
 public:
  Actions(Session& session, const OpenDocument& document)
      : session_(session),
        document_(document),
        buffer_(std::make_shared<SourceFile>(document.path, session.text_of(document))) {}

  // The cursor may stand anywhere on the lines of a finding.
  void add_quick_fixes(const Json& range) {
    const auto line_of = [this](uint32_t offset) { return buffer_->position(offset).line; };
    const uint32_t first = line_of(session_.offset_in(document_, range.at("start")));
    const uint32_t last = line_of(session_.offset_in(document_, range.at("end")));
    for (const Finding& finding : document_.results->findings) {
      const Location place = shown_place(document_, finding, buffer_);
      if (line_of(place.span.end) < first || last < line_of(place.span.begin)) continue;
      const Json diagnostics = Json::array({diagnostic_of(session_, finding, place)});
      if (finding.fix && can_apply(*finding.fix)) fixes_.push_back(fix(*finding.fix, diagnostics));
      if (const std::optional<TextEdit> edit = suppression(finding)) {
        others_.push_back({{"title", formatted("Suppress `{}` here", finding.rule)},
                           {"kind", "quickfix"},
                           {"diagnostics", diagnostics},
                           {"edit", session_.workspace_edit({{buffer_, {*edit}}})}});
      }
    }
  }

  void add_fix_all() {
    if (std::ranges::none_of(document_.results->findings, has_safe_fix)) return;
    const std::string fixed = session_.buffers.with_safe_fixes(document_.path, std::string(buffer_->text()));
    if (fixed == buffer_->text()) return;
    others_.push_back({{"title", "Apply all safe prunelint fixes"},
                       {"kind", kFixAllKind},
                       {"edit", session_.workspace_edit({{buffer_, {difference(buffer_->text(), fixed)}}})}});
  }

  Json take() {
    fixes_.insert(fixes_.end(), others_.begin(), others_.end());
    return std::move(fixes_);
  }

 private:
  // Half a fix would break the model, so one with a new file needs a client that can create it.
  bool can_apply(const Fix& fix) const {
    return !fix.files.empty() &&
           (session_.client.creates_files || std::ranges::none_of(fix.files, &FileEdits::is_new));
  }

  Json fix(const Fix& fix, const Json& diagnostics) const {
    const bool is_safe = fix.safety == Safety::kSafe;
    // The diagnostic has the whole advice, and its condition.
    constexpr size_t kLongestTitle = 70;
    const std::string_view step =
        std::string_view(fix.advice).substr(0, std::min(fix.advice.find("; "), fix.advice.find(", which")));
    std::string title = excerpt(step, kLongestTitle);
    if (!title.empty()) title[0] = to_upper(title[0]);
    if (!is_safe) title.insert(0, "Unsafe: ");
    return {{"title", title},
            {"kind", "quickfix"},
            {"diagnostics", diagnostics},
            {"isPreferred", is_safe},
            {"edit", session_.workspace_edit(fix.files)}};
  }

  std::optional<TextEdit> suppression(const Finding& finding) const {
    if (finding.rule == "unused-suppression" || !document_.holds(finding.scope)) return std::nullopt;
    TextEdit edit = suppressing_edit(finding.scope, finding.rule);
    if (trim(buffer_->slice({edit.span.begin, finding.scope.span.begin})).empty()) return edit;
    // Where a statement starts inside a line, a comment above that line may cover another.
    const Results after = session_.buffers.check(
        document_.path, std::string(buffer_->text()).insert(edit.span.begin, edit.text));
    const auto is_left = [&](const Finding& each) {
      return each.rule == finding.rule &&
             each.scope.span.begin == finding.scope.span.begin + edit.text.size();
    };
    return std::ranges::any_of(after.findings, is_left) ? std::nullopt : std::optional(edit);
  }

  Session& session_;
  const OpenDocument& document_;
  SourcePtr buffer_;
  Json fixes_ = Json::array();
  Json others_ = Json::array();
};

}  // namespace

Json code_actions(Session& session, OpenDocument& document, const Json& params) {
  Actions actions(session, document);
  if (is_wanted(params, "quickfix")) actions.add_quick_fixes(params.at("range"));
  if (is_wanted(params, kFixAllKind)) actions.add_fix_all();
  return actions.take();
}

}  // namespace prunelint::lsp
