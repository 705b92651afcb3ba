#include "syntax/holes.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "syntax/parser.h"
#include "text/ascii.h"

namespace prunelint {
namespace {

constexpr size_t kLongestQuotedHole = 400;

// Ends at the brace that balances the first. Quotes inside must balance too.
size_t balanced_length(std::string_view text) {
  int depth = 0;
  char quote = '\0';
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quote != '\0') {
      if (c == '\\') ++i;
      if (c == quote) quote = '\0';
    } else if (c == '\'' || c == '"' || c == '`') {
      quote = c;
    } else if (c == '{') {
      // Giving up early keeps a run of unclosed markers linear.
      if (++depth > 8) return 0;
    } else if (c == '}' && --depth == 0) {
      return i + 1;
    }
  }
  return 0;
}

// Measures a Python format field such as `{name}`, `{0}`, `{a.b[0]}` or `{day:%Y%m%d}`.
size_t format_field_length(std::string_view text, bool inside_quotes) {
  constexpr std::string_view kPunctuation = ".[]():%-!";
  size_t end = 1;
  while (end < text.size() &&
         (is_word_char(text[end]) || kPunctuation.find(text[end]) != std::string_view::npos)) {
    ++end;
  }
  if (end == text.size() || text[end] != '}') return 0;
  // `{4}` and `{}` in a string are a regular expression and JSON.
  return inside_quotes && !is_letter(text[1]) && text[1] != '_' ? 0 : end + 1;
}

}  // namespace

size_t hole_length(std::string_view text, bool inside_quotes) {
  if (inside_quotes) {
    text = text.substr(0, kLongestQuotedHole);
    text = text.substr(0, text.find('\n'));
  }
  if (!text.starts_with("{{") && !text.starts_with("${")) {
    return text.starts_with('{') ? format_field_length(text, inside_quotes) : 0;
  }
  if (inside_quotes) {
    const size_t start = text.find_first_not_of(" -", 2);
    if (start == std::string_view::npos) return 0;
    if (const char c = text[start]; !is_word_char(c) && c != '.' && c != '$' && c != '(') return 0;
  }
  return balanced_length(text);
}

size_t positional_length(std::string_view text) {
  if (text.starts_with("%s") || text.starts_with("{}")) return 2;
  const bool is_named = text.starts_with("%(");
  if (!is_named && !text.starts_with('{')) return 0;
  size_t end = is_named ? 2 : 1;
  while (end < text.size() && (is_named ? is_word_char(text[end]) : is_digit(text[end]))) ++end;
  const std::string_view closer = is_named ? ")s" : "}";
  return text.substr(end).starts_with(closer) ? end + closer.size() : 0;
}

bool holds_placeholder(std::string_view token) {
  if (token.starts_with('{') || token.starts_with("${") || positional_length(token) > 0)
    return token.size() > 1;
  for (size_t at = 1; at < token.size(); ++at) {
    if (hole_length(token.substr(at), true) > 0 || (at == 1 && positional_length(token.substr(at)) > 0))
      return true;
  }
  return false;
}

bool holds_positional_field(std::string_view sql) {
  const auto has = [sql](std::string_view field) { return sql.find(field) != std::string_view::npos; };
  // `%d` is the day in a format such as '%Y%m%d'.
  return std::ranges::any_of(std::array{"{}", "{:", "{!", "%s", " %d", "'%d'"}, has) ||
         (has("?") && !find_name(sql, "?").empty());
}

std::string_view hole_content(std::string_view marker) {
  const size_t begin = marker.find_first_not_of("${%-+ \t\r\n");
  if (begin == std::string_view::npos) return {};
  const size_t last = marker.find_last_not_of("}%-+ \t\r\n");
  return last < begin ? std::string_view() : marker.substr(begin, last + 1 - begin);
}

std::optional<MovedDate> moved_date_in(std::string_view text) {
  constexpr std::string_view kCall = "macros.ds_add(";
  const std::string_view call =
      !text.empty() && hole_length(text, true) == text.size() ? hole_content(text) : "";
  const size_t comma = call.rfind(',');
  if (!call.starts_with(kCall) || !call.ends_with(')') || comma == std::string_view::npos)
    return std::nullopt;
  const std::string_view count = trim(call.substr(comma + 1, call.size() - comma - 2));
  int16_t days = 0;
  const std::from_chars_result read = std::from_chars(count.data(), count.data() + count.size(), days);
  if (read.ec != std::errc() || read.ptr != count.data() + count.size()) return std::nullopt;
  return MovedDate{"{{ " + std::string(trim(call.substr(kCall.size(), comma - kCall.size()))) + " }}", days};
}

std::vector<std::string_view> between_holes(std::string_view text) {
  std::vector<std::string_view> parts;
  for (size_t at = text.find("{{"); at != std::string_view::npos; at = text.find("{{")) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + std::max<size_t>(hole_length(text.substr(at), true), 2));
  }
  parts.push_back(text);
  return parts;
}

bool is_control_action(std::string_view marker) {
  constexpr std::array<std::string_view, 5> kOpeners = {"if ", "else if ", "range ", "with ", "define "};
  if (!marker.starts_with("{{")) return false;
  const std::string_view content = hole_content(marker);
  // `{{ end }}` may also be a Jinja variable, but reading it as a tag cannot cause a false finding.
  return content == "end" || content == "else" || content.starts_with("/*") ||
         std::ranges::any_of(kOpeners,
                             [content](std::string_view opener) { return content.starts_with(opener); });
}

}  // namespace prunelint
