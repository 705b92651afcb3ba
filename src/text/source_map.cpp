#include "text/source_map.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace prunelint {

void DerivedText::append(std::string_view text, std::string_view origin, bool copied) {
  if (text.empty()) return;
  pieces_.push_back({text_.size(), origin, copied});
  text_ += text;
}

void DerivedText::copy_from(const DerivedText& other, std::string_view part) {
  while (!part.empty()) {
    const size_t offset = span_in(part, other.text_).begin;
    const auto next = std::ranges::upper_bound(other.pieces_, offset, {}, &Piece::offset);
    const Piece& piece = *std::prev(next);
    const std::string_view text =
        part.substr(0, (next == other.pieces_.end() ? other.text_.size() : next->offset) - offset);
    append(text, piece.copied ? piece.origin.substr(offset - piece.offset, text.size()) : piece.origin,
           piece.copied);
    part.remove_prefix(text.size());
  }
}

std::string_view DerivedText::origin_of(std::string_view part, bool& verbatim) const {
  if (pieces_.empty()) return {};
  const Span span = span_in(part, text_);
  const auto piece_at = [this](size_t offset) {
    return std::prev(std::ranges::upper_bound(pieces_, offset, {}, &Piece::offset));
  };
  const auto first = piece_at(span.begin);
  const auto last = part.empty() ? first : piece_at(span.end - 1);
  if (frozen_ || first != last || !first->copied) verbatim = false;
  const char* begin = first->origin.data() + (first->copied ? span.begin - first->offset : 0);
  const char* end = last->origin.data() + (last->copied ? span.end - last->offset : last->origin.size());
  // Pieces need not be in the order of their origins.
  if (std::less<const char*>()(end, begin)) return first->origin;
  return {begin, end};
}

std::string_view SourceMap::adopt(DerivedText text) {
  const DerivedText& kept = derived_.emplace_back(std::move(text));
  by_address_[kept.text().data()] = &kept;
  return kept.text();
}

std::optional<Span> SourceMap::trace(std::string_view part, bool& verbatim) const {
  while (!lies_within(part, file_->text())) {
    const auto next = by_address_.upper_bound(part.data());
    if (next == by_address_.begin() || !lies_within(part, std::prev(next)->second->text()))
      return std::nullopt;
    part = std::prev(next)->second->origin_of(part, verbatim);
  }
  return span_in(part, file_->text());
}

std::optional<Span> SourceMap::locate(std::string_view part) const {
  bool verbatim = true;
  return trace(part, verbatim);
}

std::optional<Span> SourceMap::locate_for_edit(std::string_view part) const {
  bool verbatim = true;
  const std::optional<Span> span = trace(part, verbatim);
  return verbatim ? span : std::nullopt;
}

}  // namespace prunelint
