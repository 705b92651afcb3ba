#include "text/ascii.h"

namespace prunelint {

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = to_lower(c);
  return result;
}

std::string upper_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = to_upper(c);
  return result;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string excerpt(std::string_view text, size_t limit) {
  std::string result;
  for (const char c : trim(text)) {
    const bool inside_character = (static_cast<unsigned char>(c) & 0xC0) == 0x80;
    if (result.size() >= limit + (inside_character ? 3 : 0)) return result + "...";
    if (!is_space(c)) {
      result += c;
    } else if (result.back() != ' ') {
      result += ' ';
    }
  }
  return result;
}

}  // namespace prunelint
