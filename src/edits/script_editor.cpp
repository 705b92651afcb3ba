#include "edits/script_editor.h"

#include <algorithm>

namespace prunelint {

std::string_view ScriptEditor::place(std::string_view part) {
  const std::optional<std::string_view> written = map_.written(part);
  is_possible_ = is_possible_ && written;
  return written.value_or(map_.file()->text().substr(0, 0));
}

std::string_view ScriptEditor::copy(std::string_view part) {
  const std::string_view written = place(part);
  // A template's branch may start inside the text and end outside it.
  is_possible_ = is_possible_ && written.find("{%") == std::string_view::npos;
  return written;
}

void ScriptEditor::after(std::string_view part, std::string text) {
  const std::string_view written = place(part);
  edits_.push_back({written.substr(written.size()), std::move(text)});
}

Edits ScriptEditor::edits() const {
  // Only words and signs mean the same inside any quotes, and on each turn of a loop.
  const auto needs_quoting = [](const ScriptEdit& edit) {
    return edit.text.find_first_of("'\"`\\{}$%;\n") != std::string::npos;
  };
  return is_possible_ && (is_verbatim_ || std::ranges::none_of(edits_, needs_quoting)) ? edits_ : Edits();
}

std::string ScriptEditor::line_break(std::string_view at) {
  return line_break_at(place(at), map_.file()->text());
}

}  // namespace prunelint
