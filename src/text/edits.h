#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "text/source_file.h"

namespace prunelint {

struct TextEdit {
  Span span;
  std::string text;

  bool operator==(const TextEdit&) const = default;
};

// A text through rounds of edits, and which of its lines are still the original ones.
class EditedText {
 public:
  explicit EditedText(std::string_view original);

  const std::string& text() const { return text_; }

  // The edits must be in order and must not overlap.
  void apply(const std::vector<TextEdit>& edits);

  // A unified diff from the original; empty if nothing has changed.
  std::string diff(std::string_view path) const;

 private:
  static constexpr size_t kNewLine = std::string_view::npos;

  std::string_view original_;
  std::string text_;
  std::vector<size_t> origins_;  // for each line, its index in the original
};

}  // namespace prunelint
