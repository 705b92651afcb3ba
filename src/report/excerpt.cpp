#include "report/excerpt.h"

#include <algorithm>

#include "text/format.h"
#include "text/unicode.h"

namespace prunelint {
namespace {

constexpr uint32_t kBytesBefore = 80;
constexpr uint32_t kBytesShown = 160;
constexpr uint32_t kMaxLines = 4;

// Moves an offset back to the start of its character.
uint32_t on_boundary(std::string_view text, uint32_t offset) {
  for (int steps = 0; steps < 3 && offset > 0 && offset < text.size() &&
                      (static_cast<unsigned char>(text[offset]) & 0xC0) == 0x80;
       ++steps)
    --offset;
  return offset;
}

}  // namespace

void write_excerpt(std::ostream& out, const Label& label, char mark, Ink ink, size_t gutter,
                   const Style& style) {
  const SourceFile& file = *label.location.file;
  const Span span = label.location.span;
  const uint32_t first = file.position(span.begin).line;
  const uint32_t last = file.position(span.end > span.begin ? span.end - 1 : span.end).line;
  const auto margin = [&](const std::string& number) {
    return style(Ink::kBlue, formatted("{:>{}} |", number, gutter));
  };
  for (uint32_t number = first; number <= last; ++number) {
    if (number == first + kMaxLines - 1 && number < last) {
      out << style(Ink::kBlue, "...") << '\n';
      number = last;
    }
    const Span line = file.line(number);
    Span marked{std::clamp(span.begin, line.begin, line.end), std::clamp(span.end, line.begin, line.end)};
    while (number != first && marked.begin < marked.end && is_space(file.text()[marked.begin]))
      ++marked.begin;
    // A long line is shown around the mark only.
    Span shown = line;
    if (line.end - line.begin > kBytesShown) {
      if (marked.begin - line.begin > kBytesBefore)
        shown.begin = on_boundary(file.text(), marked.begin - (kBytesBefore / 2));
      if (line.end - shown.begin > kBytesShown)
        shown.end = on_boundary(file.text(), shown.begin + kBytesShown);
      marked.end = std::min(marked.end, shown.end);
    }
    const std::string before =
        (shown.begin > line.begin ? "..." : "") + printable(file.slice({shown.begin, marked.begin}));
    const std::string under = printable(file.slice(marked));
    out << margin(std::to_string(number)) << ' ' << before << under
        << printable(file.slice({marked.end, shown.end})) << (shown.end < line.end ? "..." : "") << '\n';
    if (under.empty() && number != last) continue;
    std::string underline(std::max<size_t>(display_width(under), 1), mark);
    if (number == last && !label.text.empty()) underline += ' ' + label.text;
    out << margin("") << std::string(display_width(before) + 1, ' ') << style(ink, underline) << '\n';
  }
}

}  // namespace prunelint
