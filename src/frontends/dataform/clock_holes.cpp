#include <algorithm>
#include <vector>

#include "frontends/dataform/tracer.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint::dataform {
namespace {

// A number, a date or a time with all its parts is one token, and so is a run of letters.
std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    size_t length = 1;
    const auto continues = [&text](size_t at) {
      if (!is_digit(text[0])) return is_letter(text[0]) && is_letter(text[at]);
      const bool joins = std::string_view("-:./T ").find(text[at]) != std::string_view::npos &&
                         at + 1 < text.size() && is_digit(text[at + 1]);
      return is_digit(text[at]) || joins || text[at] == 'Z';
    };
    while (length < text.size() && continues(length)) ++length;
    tokens.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return tokens;
}

}  // namespace

DerivedText with_clock_holes(DerivedText text, std::string_view later) {
  if (text.text() == later) return text;
  const std::vector<std::string_view> own = tokens_of(text.text());
  const std::vector<std::string_view> other = tokens_of(later);
  DerivedText result;
  const char* copied = text.text().data();
  // The hole is named after its values under both clocks, so equal values become the same hole.
  const auto add_hole = [&](std::string_view part, std::string_view twin) {
    result.copy_from(text, {copied, part.data()});
    const std::string hole =
        formatted("{{{{date_{:06x}}}}}", (hash_name(part) ^ (hash_name(twin) >> 7)) & 0xFFFFFF);
    result.substitute(hole, text.origins_of(part).first,
                      std::make_shared<const Setting>(Setting{{}, true, true}));
    copied = part.data() + part.size();
  };
  if (own.size() == other.size()) {
    for (size_t i = 0; i < own.size(); ++i) {
      if (own[i] != other[i]) add_hole(own[i], other[i]);
    }
  } else if (!own.empty()) {
    // The clock shapes the text, as when it sets the length of a list.
    const auto first = std::min(std::ranges::mismatch(own, other).in1, own.end() - 1);
    const auto last = std::max(
        std::mismatch(own.rbegin(), own.rend(), other.rbegin(), other.rend()).first.base() - 1, first);
    add_hole({first->data(), last->data() + last->size()}, later);
  }
  result.copy_from(text, {copied, text.text().data() + text.text().size()});
  return result;
}

}  // namespace prunelint::dataform
