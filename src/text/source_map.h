#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "text/source_file.h"

namespace prunelint {

// Text put together from pieces of other text, such as the SQL inside a string literal.
class DerivedText {
 public:
  // Appends `origin` unchanged.
  void copy(std::string_view origin) { append(origin, origin, true); }
  // Appends `text`, which stands for `origin`.
  void substitute(std::string_view text, std::string_view origin) { append(text, origin, false); }
  // Appends a view into the text of `other`, keeping its origins.
  void copy_from(const DerivedText& other, std::string_view part);
  // Marks the text as unfit for edits, because its origin has quoting of its own.
  void freeze() { frozen_ = true; }

  std::string_view text() const { return text_; }

  // The stretch of origin that a view into text() came from. `verbatim` is cleared unless it is a plain copy.
  std::string_view origin_of(std::string_view part, bool& verbatim) const;

 private:
  struct Piece {
    size_t offset;
    std::string_view origin;
    bool copied;
  };

  void append(std::string_view text, std::string_view origin, bool copied);

  std::string text_;
  std::vector<Piece> pieces_;
  bool frozen_ = false;
};

// Finds the place in the user's file for a view into that file or into text derived from it.
class SourceMap {
 public:
  explicit SourceMap(SourcePtr file) : file_(std::move(file)) {}

  const SourcePtr& file() const { return file_; }

  // Keeps the text alive for as long as the map, and returns it.
  std::string_view adopt(DerivedText text);

  std::optional<Span> locate(std::string_view part) const;
  // The same, but only where the file holds these very characters.
  std::optional<Span> locate_for_edit(std::string_view part) const;

 private:
  std::optional<Span> trace(std::string_view part, bool& verbatim) const;

  SourcePtr file_;
  std::deque<DerivedText> derived_;
  std::map<const char*, const DerivedText*> by_address_;
};

}  // namespace prunelint
