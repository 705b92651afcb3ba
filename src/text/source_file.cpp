#include "text/source_file.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "text/unicode.h"

namespace prunelint {
namespace {

constexpr uint32_t kMilestoneSpacing = 256;

}  // namespace

SourceFile::SourceFile(std::string path, std::string bytes)
    : path_(std::move(path)), text_(decoder_.decode(path_, std::move(bytes), true)) {
  ends_lines_with_cr_ = text_.find('\n') == std::string::npos && text_.find('\r') != std::string::npos;
  if (ends_lines_with_cr_) std::ranges::replace(text_, '\r', '\n');
}

std::string SourceFile::encode(std::string_view text) const {
  std::string written(text);
  if (ends_lines_with_cr_) std::ranges::replace(written, '\n', '\r');
  return decoder_.encode(written);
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
