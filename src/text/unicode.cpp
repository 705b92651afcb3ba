#include "text/unicode.h"

#include <utf8.h>

#include <iterator>

#include "text/ascii.h"
#include "text/format.h"

namespace prunelint {
namespace {

char32_t take_character(std::string_view& text) {
  const size_t length = character_length(text);
  const char32_t character =
      length == 1 ? static_cast<unsigned char>(text.front()) : utf8::unchecked::peek_next(text.begin());
  text.remove_prefix(length);
  return character;
}

bool reorders_text(char32_t character) {
  return (character >= 0x2028 && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
}

}  // namespace

size_t character_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0xC2) return 1;
  const size_t length = 2 + (lead >= 0xE0 ? 1 : 0) + (lead >= 0xF0 ? 1 : 0);
  return length <= text.size() && utf8::is_valid(text.substr(0, length)) ? length : 1;
}

size_t count_characters(std::string_view text) {
  size_t count = 0;
  for (; !text.empty(); ++count) text.remove_prefix(character_length(text));
  return count;
}

std::string valid_utf8(std::string_view text) {
  if (utf8::is_valid(text)) return std::string(text);
  std::string result;
  while (!text.empty()) utf8::append(take_character(text), std::back_inserter(result));
  return result;
}

std::string printable(std::string_view text) {
  constexpr char32_t kControlPictures = 0x2400;
  constexpr char32_t kReplacement = 0xFFFD;
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    char32_t character = take_character(text);
    if (character == '\t') {
      result += "    ";
      continue;
    }
    if (character < ' ') character += kControlPictures;
    if ((character >= 0x7F && character < 0xA0) || reorders_text(character)) character = kReplacement;
    utf8::append(character, std::back_inserter(result));
  }
  // Some CI services read `##[` or `##vso[` as a command anywhere in a line of their log.
  for (size_t at = result.find("##"); at != std::string::npos; at = result.find("##", at + 1)) {
    const size_t bracket = at + (same_name(std::string_view(result).substr(at + 2, 3), "vso") ? 5 : 2);
    if (bracket < result.size() && result[bracket] == '[') result.replace(bracket, 1, "\u2045");
  }
  return result;
}

size_t display_width(std::string_view text) {
  // fmt pads by display width, so the amount of padding reveals the width.
  const size_t field = text.size() * 2;
  return field - (formatted("{:<{}}", text, field).size() - text.size());
}

}  // namespace prunelint
