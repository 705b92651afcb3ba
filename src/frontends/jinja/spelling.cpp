#include "frontends/jinja/spelling.h"

#include <algorithm>
#include <functional>

#include "frontends/jinja/walk_guard.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint::jinja {
namespace {

constexpr size_t kLongestLabel = 80;
constexpr size_t kLongestFormula = 2'000;

std::string real_text(double number) {
  const std::string text = formatted("{}", number);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

// Writes a list or a dict, with each item as `spell` gives it.
template <typename Spell>
std::optional<std::string> container_text(const Value& value, const Spell& spell) {
  const WalkGuard guard;
  std::string text;
  bool whole = true;
  const auto add = [&](std::string_view separator, const Value& item) {
    const std::optional<std::string> spelled = whole ? spell(item) : std::nullopt;
    whole = spelled.has_value();
    text.append(text.empty() ? "" : separator).append(spelled.value_or(""));
    spend_on_text(spelled ? spelled->size() : 0);
    check_text_size(text.size());
  };
  if (const List* list = value.list()) {
    for (const Value& item : list->items) add(", ", item);
    if (!list->tail.empty()) add(", ", Value::hole(list->tail));
    text = list->is_tuple ? "(" + text + (list->items.size() == 1 ? ",)" : ")") : "[" + text + "]";
  } else {
    for (const auto& [key, item] : value.dict()->entries) {
      add(", ", key);
      add(": ", item);
    }
    if (!value.dict()->rest.empty()) add(", ", Value::hole(value.dict()->rest));
    text = "{" + text + "}";
  }
  return whole ? std::optional(text) : std::nullopt;
}

bool is_container(const Value& value) { return value.list() != nullptr || value.dict() != nullptr; }

std::string marker_for(const Unknown& unknown) {
  return formatted("{{{{ {}{} }}}}", unknown.negated ? "not " : "", unknown.label);
}

// Works like `describe`, but keeps holes as markers, since this text becomes SQL.
std::optional<std::string> output_text(const Value& value) {
  if (is_container(value)) return container_text(value, output_text);
  if (value.text() != nullptr && !is_known(value)) return "'" + std::string(value.characters()) + "'";
  return value.unknown() != nullptr ? marker_for(*value.unknown()) : describe(value);
}

}  // namespace

std::string string_literal(std::string_view text, char quote) {
  std::string literal(1, quote);
  for (const char c : text) {
    if (c == quote || c == '\\') literal += '\\';
    if (c == '\n' || c == '\r') {
      literal += c == '\n' ? "\\n" : "\\r";
    } else {
      literal += c;
    }
  }
  return literal + quote;
}

std::string describe(const Value& value) {
  if (is_container(value))
    return container_text(value, [](const Value& item) { return std::optional(describe(item)); })
        .value_or("");
  if (value.text() != nullptr) {
    const std::string_view text = value.characters();
    const bool has_apostrophe = text.find('\'') != std::string_view::npos;
    return string_literal(text, has_apostrophe && text.find('"') == std::string_view::npos ? '"' : '\'');
  }
  if (value.boolean() != nullptr) return *value.boolean() ? "True" : "False";
  if (value.integer() != nullptr) return std::to_string(*value.integer());
  if (value.real() != nullptr) return real_text(*value.real());
  if (value.unknown() != nullptr) return (value.unknown()->negated ? "not " : "") + value.unknown()->label;
  if (value.object() != nullptr) return value.object()->text();
  return value.is_none() ? "None" : std::string(value.undefined()->name);
}

void write_value(const Value& value, DerivedText& out) {
  if (value.is_undefined()) return;
  if (value.text() != nullptr && !value.setting) {
    out.copy_from(*value.text());
  } else if (value.text() == nullptr && is_constant(value)) {
    out.substitute(describe(value), {});
  } else {
    Setting setting{formula_of(value).value_or(""), !is_known(value)};
    gather_flags(value, setting);
    out.substitute(value.text() != nullptr ? value.characters() : output_text(value).value_or(""), {},
                   std::make_shared<const Setting>(std::move(setting)));
  }
  check_text_size(out.text().size());
}

DerivedText text_of(const Value& value) {
  DerivedText text;
  write_value(value, text);
  return text;
}

std::optional<std::string> formula_of(const DerivedText& text, char quote) {
  if (text.text().size() > kLongestFormula) return std::nullopt;
  std::string formula;
  std::string literal;
  const auto add = [&formula](const std::string& part) { formula += (formula.empty() ? "" : " ~ ") + part; };
  for (const DerivedText::Piece& piece : text.pieces()) {
    if (!piece.setting) {
      literal += text.text_of(piece);
      continue;
    }
    if (piece.setting->formula.empty()) return std::nullopt;
    // The first part is always a literal, which makes the whole a string.
    if (!literal.empty() || formula.empty()) add(string_literal(std::exchange(literal, {}), quote));
    add(piece.setting->formula);
  }
  if (!literal.empty() || formula.empty()) add(string_literal(literal, quote));
  return formula;
}

std::optional<std::string> formula_of(const Value& value) {
  if (value.setting) {
    const std::string& formula = value.setting->formula;
    return formula.empty() || formula.size() > kLongestFormula ? std::nullopt : std::optional(formula);
  }
  if (is_container(value)) return container_text(value, [](const Value& item) { return formula_of(item); });
  if (value.text() != nullptr) {
    const std::optional<std::string> formula = formula_of(*value.text());
    return formula && !is_constant(value) ? "(" + *formula + ")" : formula;
  }
  return value.object() != nullptr || value.is_undefined() ? std::nullopt : std::optional(describe(value));
}

std::string to_json(const Value& value) {
  if (is_container(value))
    return container_text(value, [](const Value& item) { return std::optional(to_json(item)); }).value_or("");
  if (value.text() != nullptr) return string_literal(value.characters(), '"');
  return value.is_absent() ? "null" : lower_case(describe(value));
}

std::string as_label(std::string_view description) {
  const auto is_harmless = [](char c) {
    return c >= ' ' && c <= '~' && std::string_view("{}`\\\";").find(c) == std::string_view::npos;
  };
  const bool starts_well = !description.empty() && (is_word_char(description[0]) || description[0] == '(');
  if (starts_well && description.size() <= kLongestLabel && std::ranges::all_of(description, is_harmless) &&
      std::ranges::count(description, '\'') % 2 == 0)
    return std::string(description);
  // Its first name says what it is, and a hash keeps it apart from others.
  const auto is_in_name = [](char c) { return is_word_char(c) || c == '.'; };
  const auto* start = std::ranges::find_if(description, is_letter);
  const std::string_view name(start, std::find_if_not(start, description.end(), is_in_name));
  return formatted("{}(...{:06x})", name.empty() ? "value" : name.substr(0, kLongestLabel - 20),
                   std::hash<std::string_view>()(description) & 0xFFFFFF);
}

}  // namespace prunelint::jinja
