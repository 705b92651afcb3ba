#include "text/derived_text.h"

#include <utility>

#include "text/source_file.h"

namespace prunelint {

void DerivedText::append(std::string_view text, std::string_view origin, Tie tie, SettingPtr setting) {
  if (text.empty()) return;
  Piece* last = pieces_.empty() ? nullptr : &pieces_.back();
  const bool alike = last != nullptr && last->tie == tie && !last->setting && !setting;
  if (alike && tie != Tie::kSubstituted && last->origin.data() + last->origin.size() == origin.data()) {
    last->origin = {last->origin.data(), last->origin.size() + origin.size()};
  } else if (!alike || tie != Tie::kSubstituted || last->origin.data() != origin.data() ||
             last->origin.size() != origin.size()) {
    pieces_.push_back({text_.size(), origin, tie, std::move(setting)});
  }
  text_ += text;
}

const DerivedText::Piece& DerivedText::piece_at(size_t offset) const {
  return *std::prev(std::ranges::upper_bound(pieces_, offset, {}, &Piece::offset));
}

std::string_view DerivedText::text_of(const Piece& piece) const {
  const size_t end = &piece == &pieces_.back() ? text_.size() : (&piece + 1)->offset;
  return text().substr(piece.offset, end - piece.offset);
}

void DerivedText::copy_from(const DerivedText& other, std::string_view part) {
  if (part.empty()) return;
  if (part.size() == other.text_.size()) {
    // Only the first piece can join the one before it.
    const Piece& first = other.pieces_[0];
    const size_t start = text_.size();
    append(other.text_of(first), first.origin, first.tie, first.setting);
    text_ += part.substr(text_.size() - start);
    for (const Piece& piece : other.pieces().subspan(1)) pieces_.emplace_back(piece).offset += start;
    return;
  }
  size_t offset = span_in(part, other.text_).begin;
  for (const Piece* piece = &other.piece_at(offset); !part.empty(); ++piece) {
    const std::string_view whole = other.text_of(*piece);
    const std::string_view text = whole.substr(offset - piece->offset, part.size());
    SettingPtr setting = piece->setting;
    // A formula describes the whole piece, so a part of the piece has none.
    if (setting && text.size() < whole.size())
      setting = std::make_shared<Setting>(Setting{{}, setting->unknown, setting->reads_clock});
    append(text,
           piece->tie == Tie::kSubstituted ? piece->origin
                                           : piece->origin.substr(offset - piece->offset, text.size()),
           piece->tie, std::move(setting));
    offset += text.size();
    part.remove_prefix(text.size());
  }
}

void DerivedText::freeze() {
  for (Piece& piece : pieces_) piece.tie = std::min(piece.tie, Tie::kQuoted);
}

DerivedText DerivedText::slice(std::string_view part) const {
  DerivedText result;
  result.copy_from(*this, part);
  return result;
}

DerivedText::Ends DerivedText::origins_of(std::string_view part) const {
  if (pieces_.empty()) return {{}, {}, Tie::kSubstituted};
  const Span span = span_in(part, text_);
  const auto covered = [span](const Piece& piece) {
    if (piece.tie == Tie::kSubstituted) return piece.origin;
    const size_t begin = std::max<size_t>(span.begin, piece.offset);
    return piece.origin.substr(begin - piece.offset, span.end - begin);
  };
  const Piece& first = piece_at(span.begin);
  const Piece& last = part.empty() ? first : piece_at(span.end - 1);
  return {covered(first), covered(last), &first == &last ? first.tie : Tie::kSubstituted};
}

DerivedText DerivedText::anchored(std::string_view home, std::string_view fallback) const {
  DerivedText result;
  result.reserve(text_.size(), pieces_.size());
  for (const Piece& piece : pieces_) {
    const bool at_home = piece.origin.data() != nullptr && lies_within(piece.origin, home);
    result.append(text_of(piece), at_home ? piece.origin : fallback, at_home ? piece.tie : Tie::kSubstituted,
                  piece.setting);
  }
  return result;
}

}  // namespace prunelint
