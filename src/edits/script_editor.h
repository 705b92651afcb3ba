// Collects the edits of one fix. Where a template made the script, they are made to the template's own text.
#pragma once

#include "edits/speller.h"

namespace prunelint {

class ScriptEditor {
 public:
  // The user must have written `anchor` as it stands, which shows that the text there has no quoting of its
  // own.
  ScriptEditor(const SourceMap& map, std::string_view anchor)
      : map_(map), is_possible_(map.locate_for_edit(anchor).has_value()) {}

  // The text as it was written, in order to repeat it elsewhere.
  std::string_view copy(std::string_view part);
  void before(std::string_view part, std::string text) {
    edits_.push_back({place(part).substr(0, 0), std::move(text)});
  }
  void after(std::string_view part, std::string text);
  void replace(std::string_view part, std::string text) { edits_.push_back({copy(part), std::move(text)}); }
  std::string line_break(std::string_view at);

  // There are none if any part could not be traced to the file.
  Edits edits() const { return is_possible_ ? edits_ : Edits(); }

 private:
  std::string_view place(std::string_view part);

  const SourceMap& map_;
  bool is_possible_;
  Edits edits_;
};

}  // namespace prunelint
