#include "lsp/positions.h"

#include <algorithm>
#include <array>

#include "text/unicode.h"

namespace prunelint::lsp {
namespace {

constexpr std::array<std::string_view, 3> kEncodingNames = {"utf-8", "utf-16", "utf-32"};

size_t units_of(size_t bytes, Encoding encoding) {
  if (encoding == Encoding::kUtf8) return bytes;
  return encoding == Encoding::kUtf16 && bytes == 4 ? 2 : 1;
}

size_t count_in(const Json& position, const char* key) {
  const Json& count = member(position, {key});
  if (!count.is_number_unsigned())
    throw Refusal(ErrorCode::kInvalidParams, "a position needs a line and a character that are not negative");
  return count;
}

}  // namespace

std::string_view name_of(Encoding encoding) { return kEncodingNames.at(static_cast<size_t>(encoding)); }

Encoding choose_encoding(const Json& offered) {
  for (const Json& name : offered) {
    for (const Encoding encoding : {Encoding::kUtf8, Encoding::kUtf16, Encoding::kUtf32}) {
      if (name == name_of(encoding)) return encoding;
    }
  }
  return Encoding::kUtf16;
}

size_t count_units(std::string_view text, Encoding encoding) {
  size_t units = 0;
  for (size_t length = 0; !text.empty(); text.remove_prefix(length))
    units += units_of(length = character_length(text), encoding);
  return units;
}

size_t offset_at(std::string_view text, const Json& position, Encoding encoding) {
  const auto line_end = [text](size_t from) {
    while (from < text.size() && text[from] != '\n' && text[from] != '\r') ++from;
    return from;
  };
  size_t at = 0;
  for (size_t line = count_in(position, "line"); line > 0 && at < text.size(); --line) {
    at = line_end(at);
    at = std::min(at + (text.substr(at).starts_with("\r\n") ? 2 : 1), text.size());
  }
  const size_t end = line_end(at);
  for (size_t left = count_in(position, "character"); at < end;) {
    const size_t length = character_length(text.substr(at));
    if (units_of(length, encoding) > left) break;
    left -= units_of(length, encoding);
    at += length;
  }
  return at;
}

Json position_at(const SourceFile& file, uint32_t offset, Encoding encoding) {
  const uint32_t line = file.position(offset).line;
  return {{"line", line - 1},
          {"character", count_units(file.slice({file.line(line).begin, offset}), encoding)}};
}

void apply_change(std::string& text, const Json& change, Encoding encoding) {
  const auto& inserted = change.at("text").get_ref<const std::string&>();
  const Json& range = member(change, {"range"});
  if (range.is_null()) {
    text = inserted;
    return;
  }
  const size_t start = offset_at(text, range.at("start"), encoding);
  const size_t end = offset_at(text, range.at("end"), encoding);
  text.replace(std::min(start, end), std::max(start, end) - std::min(start, end), inserted);
}

}  // namespace prunelint::lsp
