#include <algorithm>
#include <bit>

#include "data/json.h"
#include "text/ascii.h"

namespace prunelint {
namespace {

size_t closing_quote(std::string_view text, size_t opening) {
  size_t at = opening + 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return std::min(at, text.size());
}

}  // namespace

std::string_view member_in_json(std::string_view object, std::string_view key) {
  int depth = 0;
  std::string_view last_string;
  size_t start = 0;
  for (size_t at = 0; at < object.size(); ++at) {
    const char c = object[at];
    if (start > 0 && depth == 1 && (c == ',' || c == '}')) return trim(object.substr(start, at - start));
    if (c == ':' && depth == 1 && last_string == key) start = at + 1;
    if (c == '{' || c == '[') ++depth;
    if (c == '}' || c == ']') --depth;
    if (c != '"') continue;
    const size_t end = closing_quote(object, at);
    last_string = object.substr(at + 1, end - at - 1);
    at = end;
  }
  return start > 0 ? trim(object.substr(start)) : std::string_view();
}

DerivedText text_of_json_string(std::string_view written, std::string_view value) {
  constexpr size_t kUnicodeEscape = 6;
  DerivedText text;
  std::string_view rest = written.substr(std::min<size_t>(1, written.size()));
  for (size_t done = 0; done < value.size();) {
    const std::string_view plain = rest.substr(0, std::min(rest.find('\\'), value.size() - done));
    // A key that comes twice, or is itself escaped, can lead to the wrong string.
    if (rest.size() < 2 || !value.substr(done).starts_with(plain)) return DerivedText(value, written);
    text.copy(plain, DerivedText::Tie::kQuoted);
    rest.remove_prefix(plain.size());
    done += plain.size();
    if (done == value.size()) break;
    const auto length =
        static_cast<size_t>(std::max(std::countl_one(static_cast<unsigned char>(value[done])), 1));
    const size_t pair = length == 4 ? 2 : 1;
    const std::string_view escape = rest.substr(0, rest.starts_with("\\u") ? pair * kUnicodeEscape : 2);
    text.substitute(value.substr(done, length), escape);
    rest.remove_prefix(escape.size());
    done += length;
  }
  return text;
}

}  // namespace prunelint
