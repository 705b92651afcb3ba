// Collects the edits of one fix. Where a template made the script, they are made to the template's own text.
#pragma once

#include "edits/speller.h"

namespace prunelint {

class ScriptEditor {
 public:
  // `anchor` shows whether the user wrote the text there, and whether it is quoted or repeated.
  ScriptEditor(const SourceMap& map, std::string_view anchor)
      : map_(map),
        is_possible_(map.is_copied(anchor)),
        is_verbatim_(map.locate_for_edit(anchor).has_value()) {}

  // The text as it was written, in order to repeat it elsewhere.
  std::string_view copy(std::string_view part);
  void before(std::string_view part, std::string text) {
    edits_.push_back({place(part).substr(0, 0), std::move(text)});
  }
  void after(std::string_view part, std::string text);
  void replace(std::string_view part, std::string text) { edits_.push_back({copy(part), std::move(text)}); }
  std::string line_break(std::string_view at);

  // There are none if any part could not be traced to the file.
  Edits edits() const;

 private:
  std::string_view place(std::string_view part);

  const SourceMap& map_;
  bool is_possible_;
  bool is_verbatim_;
  Edits edits_;
};

}  // namespace prunelint
