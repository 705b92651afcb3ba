#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "text/encoding.h"

namespace prunelint {

// Byte offsets into a file's decoded text.
struct Span {
  uint32_t begin = 0;
  uint32_t end = 0;

  friend auto operator<=>(const Span&, const Span&) = default;
};

// Counted from 1, columns in characters.
struct Position {
  uint32_t line = 1;
  uint32_t column = 1;
};

// A file's text, decoded to UTF-8 and without its byte order mark. If all its lines end in CR, they end in LF
// here.
class SourceFile {
 public:
  // Throws FileError for broken UTF-16.
  SourceFile(std::string path, std::string bytes);

  const std::string& path() const { return path_; }
  std::string_view text() const { return text_; }

  Position position(uint32_t offset) const;
  uint32_t line_count() const;
  // The line without its line end.
  Span line(uint32_t number) const;
  std::string_view slice(Span span) const { return text().substr(span.begin, span.end - span.begin); }

  // Gives `text` as bytes in this file's encoding, and with its line ends.
  std::string encode(std::string_view text) const;

 private:
  // A line start, or a point inside a long line from which columns can be counted.
  struct Milestone {
    uint32_t offset;
    Position position;
  };

  const std::vector<Milestone>& milestones() const;

  std::string path_;
  Decoder decoder_;
  std::string text_;
  bool ends_lines_with_cr_ = false;
  mutable std::once_flag indexed_;
  mutable std::vector<Milestone> milestones_;
};

using SourcePtr = std::shared_ptr<const SourceFile>;

struct Location {
  SourcePtr file;
  Span span;

  bool operator==(const Location&) const = default;
  bool holds(const Location& part) const {
    return file == part.file && span.begin <= part.span.begin && part.span.end <= span.end;
  }
};

// Whether `part` is a view into the very bytes of `whole`.
bool lies_within(std::string_view part, std::string_view whole);

// These take two views into one text: all from the first to the last, and what lies between them.
inline std::string_view spanning(std::string_view first, std::string_view last) {
  return {first.data(), last.data() + last.size()};
}
inline std::string_view between(std::string_view first, std::string_view last) {
  return {first.data() + first.size(), last.data()};
}

// The span of `part`, a view into `whole`.
Span span_in(std::string_view part, std::string_view whole);

}  // namespace prunelint
