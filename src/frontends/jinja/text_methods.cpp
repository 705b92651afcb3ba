#include <algorithm>
#include <array>

#include "catalog/calendar.h"
#include "frontends/jinja/library.h"
#include "frontends/jinja/spelling.h"
#include "frontends/jinja/walk_guard.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint::jinja {
namespace {

constexpr size_t kNotFound = std::string_view::npos;
constexpr std::string_view kSpaces = " \t\n\r\f\v";

bool is_hole(const DerivedText::Piece& piece) { return piece.setting && piece.setting->unknown; }

// The text with each hole blanked, so that a search finds nothing inside one.
std::string searchable(const DerivedText& text) {
  std::string result(text.text());
  for (const DerivedText::Piece& piece : text.pieces()) {
    if (is_hole(piece))
      result.replace(piece.offset, text.text_of(piece).size(), text.text_of(piece).size(), '\1');
  }
  return result;
}

Value part_of(const DerivedText& text, size_t begin, size_t end) {
  return Value::of_text(text.slice(text.text().substr(begin, end - begin)));
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}

// The filter `title` starts a word in fewer places than the method does.
bool starts_a_word(std::string_view name, char previous) {
  if (name == "title") return !is_letter(previous);
  return previous == '\0' || (name == "title_filter" &&
                              (is_space(previous) || std::string_view("-({[<").find(previous) != kNotFound));
}

// Whether the call has no argument beyond those that are followed here.
bool takes(std::string_view name, const Call& call) {
  if (name == "format") return true;
  const auto is_followed = [name](const Call::Keyword& keyword) {
    return name == "split" || (name == "replace" && keyword.name.characters() == "count");
  };
  const size_t most = name == "replace" ? 3 : (name == "split" ? 2 : (name == "splitlines" ? 0 : 1));
  return call.positional.size() <= most && std::ranges::all_of(call.keywords, is_followed);
}

Value recased(std::string_view name, const DerivedText& text) {
  DerivedText result;
  char previous = '\0';
  for (const DerivedText::Piece& piece : text.pieces()) {
    std::string letters(text.text_of(piece));
    for (char& c : letters) {
      const bool capital = name == "upper" || (name != "lower" && starts_a_word(name, previous));
      previous = c;
      if (!is_hole(piece)) c = capital ? to_upper(c) : to_lower(c);
    }
    result.substitute(letters, piece.origin,
                      piece.setting
                          ? std::make_shared<Setting>(Setting{{}, is_hole(piece), piece.setting->reads_clock})
                          : nullptr);
  }
  return Value::of_text(std::move(result));
}

Value stripped(std::string_view name, const DerivedText& text, const Value& given) {
  const std::string_view unwanted = given.text() != nullptr ? given.characters() : kSpaces;
  const std::string plain = searchable(text);
  const size_t begin = name == "rstrip" ? 0 : std::min(plain.find_first_not_of(unwanted), plain.size());
  return part_of(text, begin,
                 std::max(begin, name == "lstrip" ? plain.size() : plain.find_last_not_of(unwanted) + 1));
}

List split(const DerivedText& text, std::string_view separator, const Value& most) {
  const std::string plain = searchable(text);
  List parts;
  int64_t cuts_left = most.integer() != nullptr ? *most.integer() : -1;
  for (size_t begin = separator.empty() ? plain.find_first_not_of(kSpaces) : 0; begin != kNotFound;) {
    spend(16);
    size_t end = separator.empty() ? plain.find_first_of(kSpaces, begin) : plain.find(separator, begin);
    if (cuts_left == 0) end = kNotFound;
    if (cuts_left > 0) --cuts_left;
    parts.items.push_back(part_of(text, begin, std::min(end, plain.size())));
    if (end == kNotFound) break;
    begin = separator.empty() ? plain.find_first_not_of(kSpaces, end) : end + separator.size();
  }
  return parts;
}

// Applies a format such as `02d`, and returns nothing for a more complex one.
std::optional<Value> padded(const Value& value, std::string_view format) {
  if (format.ends_with('d') && value.real() != nullptr) return std::nullopt;
  if (format.ends_with('d') || format.ends_with('s')) format.remove_suffix(1);
  if (format.empty()) return value;
  const std::optional<int64_t> width =
      format.starts_with('0') && format.size() < 4 ? parse_integer(format) : std::nullopt;
  if (!width || value.integer() == nullptr) return std::nullopt;
  Value text = Value::of_text(formatted("{:0{}}", *value.integer(), *width));
  if (value.setting) text.setting = unsettled_setting(text);
  return text;
}

std::optional<Value> brace_format(const DerivedText& pattern, const Call& call) {
  const std::string plain = searchable(pattern);
  DerivedText out;
  size_t next = 0;
  for (size_t at = 0; at < plain.size();) {
    const size_t brace = std::min(plain.find_first_of("{}", at), plain.size());
    const bool doubled = brace + 1 < plain.size() && plain[brace + 1] == plain[brace];
    out.copy_from(pattern, pattern.text().substr(at, brace - at + (doubled ? 1 : 0)));
    at = brace + 2;
    if (doubled || brace == plain.size()) continue;
    const size_t close = plain.find('}', brace + 1);
    if (close == kNotFound) return std::nullopt;
    const std::string_view field = pattern.text().substr(brace + 1, close - brace - 1);
    const std::string_view name = field.substr(0, field.find(':'));
    const std::optional<int64_t> number = parse_integer(name);
    const Value& value =
        name.empty() ? call.get(next++) : call.get(number ? static_cast<size_t>(*number) : kNotFound, name);
    const std::optional<Value> shown = padded(value, field.substr(std::min(name.size() + 1, field.size())));
    if (!shown || value.is_undefined()) return std::nullopt;
    write_value(*shown, out);
    at = close + 1;
  }
  return Value::of_text(std::move(out));
}

std::optional<Value> inspected(std::string_view name, std::string_view text, const Call& call) {
  const Value& argument = call.get(0);
  if (name == "startswith" || name == "endswith") {
    const auto fits = [&](const Value& end) {
      return name == "startswith" ? text.starts_with(end.characters()) : text.ends_with(end.characters());
    };
    return Value::of_bool(argument.list() != nullptr ? std::ranges::any_of(argument.list()->items, fits)
                                                     : fits(argument));
  }
  if (!is_ascii(text) && !name.starts_with("remove")) return std::nullopt;
  if (name == "find" || name == "index" || name == "rfind") {
    const size_t found =
        name == "rfind" ? text.rfind(argument.characters()) : text.find(argument.characters());
    return Value::of_int(found == kNotFound ? -1 : static_cast<int64_t>(found));
  }
  const auto all = [text](auto fits) {
    return Value::of_bool(!text.empty() && std::ranges::all_of(text, fits));
  };
  if (name == "isdigit" || name == "isnumeric" || name == "isdecimal") return all(is_digit);
  if (name == "isalpha") return all(is_letter);
  if (name == "isspace") return all(is_space);
  if (name == "isalnum") return all([](char c) { return is_letter(c) || is_digit(c); });
  if (name == "islower") return Value::of_bool(text == lower_case(text) && text != upper_case(text));
  if (name == "isupper") return Value::of_bool(text == upper_case(text) && text != lower_case(text));
  if (name == "removeprefix" || name == "removesuffix") {
    const std::string_view end = argument.characters();
    if (name == "removeprefix" && text.starts_with(end)) text.remove_prefix(end.size());
    if (name == "removesuffix" && text.ends_with(end)) text.remove_suffix(end.size());
    return Value::of_text(text);
  }
  if (name != "zfill" || argument.integer() == nullptr || text.starts_with('-') || text.starts_with('+'))
    return std::nullopt;
  const auto width = static_cast<size_t>(std::max<int64_t>(*argument.integer(), 0));
  check_text_size(width);
  return Value::of_text(std::string(width - std::min(width, text.size()), '0').append(text));
}

}  // namespace

Value joined(const List& list, const Value& separator) {
  DerivedText text;
  for (const Value& item : list.items) {
    const size_t before = text.pieces().size();
    if (&item != list.items.data()) write_value(separator, text);
    write_value(item, text);
    spend(4 * (text.pieces().size() - before));
  }
  if (!list.tail.empty()) {
    if (!list.items.empty()) write_value(separator, text);
    write_value(Value::hole(list.tail), text);
  }
  return Value::of_text(std::move(text));
}

std::optional<Value> percent_format(const Value& pattern, const Call& call) {
  const DerivedText source = text_of(pattern);
  const std::string plain = searchable(source);
  DerivedText out;
  size_t next = 0;
  for (size_t at = 0; at < plain.size();) {
    const size_t sign = std::min(plain.find('%', at), plain.size());
    out.copy_from(source, source.text().substr(at, sign - at));
    if (sign == plain.size()) break;
    const size_t end = plain.find_first_of("%sdifr", sign + 1);
    if (end == kNotFound) return std::nullopt;
    std::string_view format = source.text().substr(sign + 1, end - sign);
    Value value = format == "%" ? Value::of_text("%") : call.get(next++);
    if (const size_t close = format.find(')'); format.starts_with('(') && close != kNotFound)
      return std::nullopt;
    const std::optional<Value> shown = padded(value, format == "%" ? "" : format);
    if (!shown || value.is_undefined()) return std::nullopt;
    write_value(*shown, out);
    at = end + 1;
  }
  return Value::of_text(std::move(out));
}

bool keeps_pieces(std::string_view text_method_name) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"lower", "upper", "title", "capitalize", "strip", "lstrip", "rstrip", "replace", "join", "format"});
  return std::ranges::find(kNames, text_method_name) != kNames.end();
}

std::optional<Value> text_method(std::string_view name, const Value& value, const Call& call) {
  const DerivedText& text = *value.text();
  spend_on_text(text.text().size());
  const Value& first = call.get(0);
  if (!takes(name, call)) return std::nullopt;
  // A long text is SQL, where the case of an accented letter decides nothing.
  constexpr size_t kLongestName = 100;
  if (name == "lower" || name == "upper" || name.starts_with("title") || name == "capitalize")
    return is_ascii(text.text()) || text.text().size() > kLongestName ? std::optional(recased(name, text))
                                                                      : std::nullopt;
  if (name.ends_with("strip")) return stripped(name, text, first);
  if (name == "format") return brace_format(text, call);
  if (name == "join") {
    const std::optional<List> items = items_of(first);
    if (!items) return std::nullopt;
    Value result = joined(*items, value);
    if (first.setting) result.setting = unsettled_setting(result);
    return result;
  }
  if (name == "replace") {
    if (first.characters().empty() || !is_known(first)) return std::nullopt;
    return joined(split(text, first.characters(), call.get(2, "count")), call.get(1));
  }
  if (name == "split")
    return Value::of(split(text, call.get(0, "sep").characters(), call.get(1, "maxsplit")));
  if (name == "splitlines" && text.text().find_first_of("\r\v\f") == kNotFound) {
    List lines = split(text, "\n", {});
    if (lines.items.back().characters().empty()) lines.items.pop_back();
    return Value::of(std::move(lines));
  }
  if (name == "count" && !first.characters().empty())
    return Value::of_int(std::ssize(split(text, first.characters(), {}).items) - 1);
  return inspected(name, text.text(), call);
}

}  // namespace prunelint::jinja
