// Adds a filter to the select that reads a source.
#include "edits/script_editor.h"
#include "syntax/keywords.h"
#include "text/format.h"

namespace prunelint {

Edits with_filter(const FilterPlace& place, const std::string& test, const RunGuard& guard,
                  const FixContext& occasion) {
  const std::string_view last = place.filter.empty() ? place.item : place.filter;
  const std::optional<std::string_view> written = occasion.map.written(last);
  // Inside a template's own branch, the filter would be missing on some runs.
  if (!written || !occasion.map.locate_for_edit(*written) || written->find("{%") != std::string_view::npos)
    return {};
  const bool is_lower_case = occasion.statement.has_lower_case_keywords();
  const std::string_view file = occasion.map.file()->text();
  if (!lies_within(*written, file)) return {};
  const std::string_view rest = file.substr(span_in(*written, file).end);
  const size_t next = rest.find_first_not_of(" \t;");
  const bool ends_line = next == std::string_view::npos || rest[next] == '\n' || rest[next] == '\r';
  const std::string gap = ends_line ? line_break_at(*written, file) : " ";
  const std::string indent = ends_line && !place.filter.empty() ? "  " : "";
  std::string text = formatted("{}{}{} {}", gap, indent,
                               keyword(place.filter.empty() ? "WHERE" : "AND", is_lower_case), test);
  if (guard.open.starts_with("{%")) text = formatted("{0}{1}{2}{0}{3}", gap, guard.open, text, guard.close);
  if (guard.open.starts_with("${"))
    text = formatted("{}{}{}{}{}", gap, indent, guard.open, trim(text), guard.close);
  Edits edits = {{written->substr(written->size()), (place.needs_parentheses ? ")" : "") + text}};
  if (place.needs_parentheses) edits.push_back({written->substr(0, 0), "("});
  return edits;
}

Spelled filtered_below(const remedy::FilterBelow& below, const FixContext& occasion, const RunGuard& guard) {
  ScriptEditor editor(occasion.map, below.test.substr(0, 1));
  const std::string test = on_one_line(editor.copy(below.test));
  Spelled fix =
      advice(formatted("repeat `{}` where the table is read: the ranking puts the newest row first, so older "
                       "ones change nothing",
                       on_one_line(below.test)));
  fix.has_no_claim = true;
  if (test.empty() || test.find_first_of("`\\") != std::string::npos || test.find("{%") != std::string::npos)
    return fix;
  fix.edits = with_filter(below.place, test, guard, occasion);
  fix.add_condition("a later change to the filter is made in both places");
  return fix;
}

}  // namespace prunelint
