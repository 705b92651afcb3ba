#include "text/source_map.h"

#include <algorithm>
#include <utility>

namespace prunelint {

using Tie = DerivedText::Tie;

void SourceMap::add_file(const SourcePtr& file) {
  if (file && std::ranges::find(files_, file) == files_.end()) files_.push_back(file);
}

const DerivedText& SourceMap::adopt(DerivedText text) {
  const DerivedText& kept = derived_.emplace_back(std::move(text));
  by_address_[kept.text().data()] = &kept;
  return kept;
}

std::optional<Location> SourceMap::trace(std::string_view part, Tie& tie) const {
  for (const SourcePtr& file : files_) {
    if (lies_within(part, file->text())) return Location{file, span_in(part, file->text())};
  }
  const auto next = by_address_.upper_bound(part.data());
  if (next == by_address_.begin() || !lies_within(part, std::prev(next)->second->text())) return std::nullopt;
  const DerivedText::Ends ends = std::prev(next)->second->origins_of(part);
  tie = std::min(tie, ends.tie);
  std::optional<Location> first = trace(ends.first, tie);
  if (!first || ends.first.data() == ends.last.data()) return first;
  // Pieces need not be in the order of their origins, or from one file.
  const std::optional<Location> last = trace(ends.last, tie);
  if (last && last->file == first->file && last->span.end > first->span.end) first->span.end = last->span.end;
  return first;
}

std::optional<Location> SourceMap::locate(std::string_view part) const {
  Tie tie = Tie::kVerbatim;
  return trace(part, tie);
}

std::optional<Location> SourceMap::locate_for_edit(std::string_view part) const {
  Tie tie = Tie::kVerbatim;
  std::optional<Location> location = trace(part, tie);
  return tie == Tie::kVerbatim ? location : std::nullopt;
}

std::optional<std::string_view> SourceMap::written(std::string_view part) const {
  if (lies_within(part, file()->text())) return part;
  const auto next = by_address_.upper_bound(part.data());
  if (part.empty() || next == by_address_.begin() || !lies_within(part, std::prev(next)->second->text()))
    return std::nullopt;
  const std::string_view whole = std::prev(next)->second->text();
  const auto origin_at = [&](size_t offset) -> std::optional<Span> {
    const std::optional<Location> place =
        offset < whole.size() ? locate(whole.substr(offset, 1)) : std::nullopt;
    return place && place->file == file() ? std::optional(place->span) : std::nullopt;
  };
  const Span span = span_in(part, whole);
  const std::optional<Span> first = origin_at(span.begin);
  const std::optional<Span> last = origin_at(span.end - 1);
  if (!first || !last) return std::nullopt;
  Span found{first->begin, last->end};
  // A template's variable is set further up, so only its neighbours show where it is used.
  if (const std::optional<Span> before = origin_at(span.begin - 1);
      before && before->end > found.begin && is_copied(whole.substr(span.begin - 1, 1)))
    found.begin = before->end;
  if (const std::optional<Span> after = origin_at(span.end); after && found.end <= found.begin)
    found.end = after->begin;
  return found.begin < found.end ? std::optional(file()->slice(found)) : std::nullopt;
}

bool SourceMap::is_copied(std::string_view part) const {
  Tie tie = Tie::kVerbatim;
  return trace(part, tie) && tie != Tie::kSubstituted;
}

}  // namespace prunelint
