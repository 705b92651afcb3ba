// Puts together the script that a framework sends, from its own SQL and the user's.
#pragma once

#include <string>
#include <string_view>

#include "text/ascii.h"
#include "text/derived_text.h"
#include "text/source_file.h"

namespace prunelint {

class ScriptWriter {
 protected:
  // The framework's own SQL is shown at `anchor`.
  ScriptWriter(std::string_view anchor, bool upper_case) : anchor_(anchor), upper_case_(upper_case) {}

  void add(std::string_view sql) { text_.substitute(sql, anchor_); }

  // The part of the script that `write` adds.
  template <typename Write>
  Span marked(const Write& write) {
    const auto begin = static_cast<uint32_t>(text_.text().size());
    write();
    return {begin, static_cast<uint32_t>(text_.text().size())};
  }

  // A rewrite takes the case of its keywords from the first word of its statement.
  std::string first_word(std::string_view word) const {
    return upper_case_ ? upper_case(word) : std::string(word);
  }

  DerivedText text_;
  std::string_view anchor_;

 private:
  bool upper_case_;
};

}  // namespace prunelint
