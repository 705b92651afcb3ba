#include "frontends/hosts/python_strings.h"

#include <algorithm>

#include "catalog/calendar.h"
#include "frontends/hosts/lexer.h"
#include "text/ascii.h"

namespace prunelint::hosts {
namespace {

// Where the expression of a field ends, and its conversion or format starts.
size_t expression_length(std::string_view field) {
  int depth = 0;
  for (size_t at = 0; at < field.size(); ++at) {
    const char c = field[at];
    depth += (c == '(' || c == '[' ? 1 : 0) - (c == ')' || c == ']' ? 1 : 0);
    if (depth == 0 && (c == ':' || (c == '!' && !field.substr(at).starts_with("!=")))) return at;
  }
  return field.size();
}

Value emptied(Value pattern, std::string_view special) {
  pattern.text = {};
  for (Quoting& quoting : pattern.quotings) quoting.special += special;
  return pattern;
}

// A field that has no argument, or has a format, is named for itself.
Value argument_for(const Value* given, std::string_view name, bool is_plain) {
  if (given != nullptr && (is_plain || !given->is_text())) return *given;
  return {.source = name};
}

}  // namespace

Value python_literal(std::string_view token, const std::function<Value(std::string_view)>& evaluate) {
  const size_t start = token.find_first_of("'\"");
  const std::string prefix = lower_case(token.substr(0, start));
  const size_t quotes =
      token.size() - start >= 6 && token.substr(start).starts_with(std::string(3, token[start])) ? 3 : 1;
  const bool has_fields = prefix.find('f') != std::string::npos;
  Quoting quoting{token.substr(start + quotes, token.size() - start - (2 * quotes)),
                  token.substr(start, quotes), prefix.find('r') != std::string::npos, has_fields ? "{}" : ""};
  Value value{Value::Kind::kText, token};
  for (std::string_view rest = quoting.body; !rest.empty();) {
    size_t length = std::clamp<size_t>(rest.find_first_of("\\{}"), 1, rest.size());
    if (rest[0] == '\\' && !quoting.is_raw) {
      length = take_escape(rest, value.text);
    } else if (has_fields && (rest.starts_with("{{") || rest.starts_with("}}"))) {
      length = 2;
      value.text.substitute(rest.substr(0, 1), rest.substr(0, 2));
    } else if (const size_t size = has_fields && rest[0] == '{' ? field_length(rest) : 0; size > 0) {
      length = size;
      const std::string_view field = rest.substr(1, size - 2);
      const Value inner = evaluate(field.substr(0, expression_length(field)));
      const bool is_plain = expression_length(field) == field.size();
      const std::string shown =
          value.fill(is_plain && inner.is_text() ? inner : Value{.source = field}, rest.substr(0, size));
      value.take_origins_of(inner);
      // A copy of `{pending.pop()}` would give another value.
      const bool is_a_name = std::ranges::all_of(field.substr(0, expression_length(field)), is_word_char);
      if (is_a_name && (!is_plain || !inner.is_text()))
        quoting.fields.emplace_back(shown, rest.substr(0, size));
    } else {
      value.text.copy(rest.substr(0, length));
    }
    rest.remove_prefix(length);
  }
  value.quotings = {std::move(quoting)};
  return value;
}

Value with_format_fields(const Value& pattern, const Value& arguments) {
  Value value = emptied(pattern, "{}");
  size_t position = 0;
  for (std::string_view rest = pattern.text.text(); !rest.empty();) {
    size_t length = std::clamp<size_t>(rest.find_first_of("{}"), 1, rest.size());
    const size_t size = rest[0] == '{' ? field_length(rest) : 0;
    const DerivedText::Ends origin = pattern.text.origins_of(rest.substr(0, std::max<size_t>(size, 1)));
    if (size > 0 && origin.tie == DerivedText::Tie::kSubstituted && rest.starts_with("{{ ")) {
      length = size;  // An earlier step has left this hole.
      value.text.copy_from(pattern.text, rest.substr(0, size));
    } else if (rest.starts_with("{{") || rest.starts_with("}}")) {
      length = 2;
      value.text.substitute(rest.substr(0, 1), origin.first);
    } else if (size > 0) {
      length = size;
      const std::string_view field = rest.substr(1, size - 2);
      const std::string_view name = field.substr(0, expression_length(field));
      const size_t index = name.empty() ? position++ : static_cast<size_t>(parse_integer(name).value_or(-1));
      const Value given =
          argument_for(index < arguments.items.size() ? &arguments.items[index] : arguments.find(name), field,
                       name == field);
      const std::string shown = value.fill(given, origin.first);
      for (Quoting& quoting : value.quotings) {
        if (!name.empty() && !given.is_text() && lies_within(origin.first, quoting.body))
          quoting.fields.emplace_back(shown, origin.first);
      }
    } else {
      value.text.copy_from(pattern.text, rest.substr(0, length));
    }
    rest.remove_prefix(length);
  }
  return value;
}

Value with_percent_fields(const Value& pattern, const Value& arguments) {
  Value value = emptied(pattern, "%");
  size_t position = 0;
  for (std::string_view rest = pattern.text.text(); !rest.empty();) {
    size_t length = std::min(rest.find('%'), rest.size());
    if (length > 0) {
      value.text.copy_from(pattern.text, rest.substr(0, length));
    } else {
      const size_t name_end = rest.starts_with("%(") ? std::min(rest.find(')'), rest.size()) : 0;
      length = std::min(rest.find_first_not_of("0123456789.-+# ", name_end + 1), rest.size() - 1) + 1;
      const std::string_view field = rest.substr(0, length);
      const std::string_view origin = pattern.text.origins_of(field).first;
      const Value* given = name_end > 0
                               ? arguments.find(rest.substr(2, name_end - 2))
                               : (position < arguments.items.size() ? &arguments.items[position] : nullptr);
      // Fields without a name or an argument are still different values.
      const std::string label = name_end > 0 ? std::string(field) : std::to_string(position);
      if (field == "%%") {
        value.text.substitute("%", origin);
      } else {
        value.fill(argument_for(given, label, length == name_end + 2 && field.back() != 'r'), origin);
        ++position;
      }
    }
    rest.remove_prefix(length);
  }
  return value;
}

}  // namespace prunelint::hosts
