#include "text/source_file.h"

#include <utf8.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "text/files.h"
#include "text/unicode.h"

namespace prunelint {
namespace {

constexpr uint32_t kMilestoneSpacing = 256;

std::string decode_utf16(const std::string& path, std::string_view bytes, bool little_endian) {
  if (bytes.size() % 2 != 0) throw InputError(path + ": UTF-16 text ends in half a character");
  std::u16string units(bytes.size() / 2, u'\0');
  for (size_t i = 0; i < units.size(); ++i) {
    const auto first = static_cast<unsigned char>(bytes[2 * i]);
    const auto second = static_cast<unsigned char>(bytes[(2 * i) + 1]);
    units[i] = static_cast<char16_t>(little_endian ? first | second << 8 : first << 8 | second);
  }
  try {
    return utf8::utf16to8(units);
  } catch (const utf8::exception&) {
    throw InputError(path + ": UTF-16 text holds an unpaired surrogate");
  }
}

}  // namespace

SourceFile::SourceFile(std::string path, std::string bytes)
    : path_(std::move(path)), text_(std::move(bytes)) {
  if (text_.size() >= 2) {
    const bool zero_first = text_[0] == '\0';
    const bool zero_second = text_[1] == '\0';
    const bool unmarked = text_.size() % 2 == 0 && zero_first != zero_second;
    if (text_.starts_with("\xFF\xFE") || (unmarked && zero_second)) encoding_ = Encoding::kUtf16Little;
    if (text_.starts_with("\xFE\xFF") || (unmarked && zero_first)) encoding_ = Encoding::kUtf16Big;
  }
  if (encoding_ != Encoding::kUtf8) text_ = decode_utf16(path_, text_, encoding_ == Encoding::kUtf16Little);
  has_byte_order_mark_ = text_.starts_with(kByteOrderMark);
  if (has_byte_order_mark_) text_.erase(0, kByteOrderMark.size());
}

std::string SourceFile::encode(std::string_view text) const {
  std::string marked(has_byte_order_mark_ ? kByteOrderMark : "");
  marked += text;
  if (encoding_ == Encoding::kUtf8) return marked;
  std::string bytes;
  for (const char16_t unit : utf8::utf8to16(marked)) {
    const auto low = static_cast<char>(unit & 0xFF);
    const auto high = static_cast<char>(unit >> 8);
    bytes += encoding_ == Encoding::kUtf16Little ? low : high;
    bytes += encoding_ == Encoding::kUtf16Little ? high : low;
  }
  return bytes;
}

const std::vector<SourceFile::Milestone>& SourceFile::milestones() const {
  std::call_once(indexed_, [this] {
    Milestone here{0, {}};
    milestones_.push_back(here);
    while (here.offset < text_.size()) {
      const char c = text_[here.offset];
      here.offset += c > 0 ? 1 : static_cast<uint32_t>(character_length(text().substr(here.offset)));
      ++here.position.column;
      const bool ends_line = c == '\n' || (c == '\r' && text_[here.offset] != '\n');
      if (ends_line) here.position = {here.position.line + 1, 1};
      if (ends_line || here.offset - milestones_.back().offset >= kMilestoneSpacing)
        milestones_.push_back(here);
    }
  });
  return milestones_;
}

Position SourceFile::position(uint32_t offset) const {
  const Milestone& from = *std::prev(std::ranges::upper_bound(milestones(), offset, {}, &Milestone::offset));
  const auto columns = static_cast<uint32_t>(count_characters(slice({from.offset, offset})));
  return {from.position.line, from.position.column + columns};
}

uint32_t SourceFile::line_count() const { return milestones().back().position.line; }

Span SourceFile::line(uint32_t number) const {
  const auto line_of = [](const Milestone& milestone) { return milestone.position.line; };
  const auto first = std::ranges::lower_bound(milestones(), number, {}, line_of);
  const auto next = std::ranges::upper_bound(milestones_, number, {}, line_of);
  Span span{first->offset, next == milestones_.end() ? static_cast<uint32_t>(text_.size()) : next->offset};
  while (span.end > span.begin && (text_[span.end - 1] == '\n' || text_[span.end - 1] == '\r')) --span.end;
  return span;
}

bool lies_within(std::string_view part, std::string_view whole) {
  const std::less_equal<const char*> not_after;
  return part.data() != nullptr && not_after(whole.data(), part.data()) &&
         not_after(part.data() + part.size(), whole.data() + whole.size());
}

Span span_in(std::string_view part, std::string_view whole) {
  const auto begin = static_cast<uint32_t>(part.data() - whole.data());
  return {begin, begin + static_cast<uint32_t>(part.size())};
}

}  // namespace prunelint
