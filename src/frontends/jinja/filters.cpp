#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "catalog/quantities.h"
#include "frontends/jinja/evaluator.h"
#include "frontends/jinja/library.h"
#include "frontends/jinja/spelling.h"
#include "frontends/jinja/walk_guard.h"
#include "text/ascii.h"
#include "text/format.h"
#include "text/unicode.h"

namespace prunelint::jinja {
namespace {

constexpr size_t kByName = std::string_view::npos;

template <size_t Count>
bool is_one_of(std::string_view name, const std::string_view (&names)[Count]) {
  return std::ranges::find(names, name) != std::end(names);
}

std::optional<double> parsed_number(const Value& value) {
  if (value.text() == nullptr) return number_in(value);
  std::string text(trim(value.characters()));
  std::erase(text, '_');
  if (text.find_first_of("xX") != std::string::npos) return std::nullopt;
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  return text.empty() || *end != '\0' ? std::nullopt : std::optional(number);
}

std::optional<Value> number_filter(std::string_view name, const Value& value, const Call& call) {
  if (name == "int" && !call.get(1, "base").is_undefined()) return std::nullopt;
  if (const std::optional<int64_t> whole =
          value.integer() != nullptr ? *value.integer() : parse_integer(trim(value.characters()));
      whole && name == "int")
    return Value::of_int(*whole);
  const std::optional<double> number = parsed_number(value);
  if (!number && !call.get(0, "default").is_undefined() && (name == "int" || name == "float"))
    return call.get(0, "default");
  if (!number && (name == "int" || name == "float"))
    return name == "int" ? Value::of_int(0) : Value::of_float(0);
  if (!number || !(std::abs(*number) < 9e15)) return std::nullopt;
  double result = name == "abs" ? std::abs(*number) : *number;
  if (name == "round") {
    const double digits = number_in(call.get(0, "precision")).value_or(0);
    const double scale = std::pow(10, digits);
    const std::string_view method = call.get(1, "method").characters();
    if (method == "ceil" || method == "floor")
      return Value::of_float((method == "ceil" ? std::ceil(result * scale) : std::floor(result * scale)) /
                             scale);
    if (digits < 0 || digits > 17) return std::nullopt;
    if (value.integer() != nullptr) return value;
    // Printing rounds the exact binary value, with halves to even, as Python does.
    return Value::of_float(
        std::strtod(formatted("{:.{}f}", result, static_cast<int>(digits)).c_str(), nullptr));
  }
  const bool is_real = value.real() != nullptr || value.characters().find('.') != std::string_view::npos;
  return name == "float" || (is_real && name != "int") ? Value::of_float(result)
                                                       : Value::of_int(static_cast<int64_t>(result));
}

// Looks up a path such as `a.b` in an item. Without a path, it returns the item itself.
Value at_path(Value item, const Value& path) {
  if (path.integer() != nullptr) return item_at(item, path);
  for (std::string_view rest = path.characters(); !rest.empty();) {
    const std::string_view name = rest.substr(0, rest.find('.'));
    item = attribute_of(item, name);
    rest.remove_prefix(std::min(name.size() + 1, rest.size()));
  }
  return item;
}

Call without_first(const Call& call, size_t count) {
  Call rest = call;
  rest.positional.erase(
      rest.positional.begin(),
      rest.positional.begin() + static_cast<ptrdiff_t>(std::min(count, rest.positional.size())));
  return rest;
}

Value mapped(Evaluator& evaluator, List list, const Call& call) {
  const Call arguments = without_first(call, 1);
  for (Value& item : list.items) {
    item = call.positional.empty() ? at_path(item, call.get(kByName, "attribute"))
                                   : apply_filter(evaluator, call.get(0).characters(), item, arguments);
    if (item.is_undefined() && call.positional.empty()) item = call.get(kByName, "default");
  }
  return Value::of(std::move(list));
}

Value selected(std::string_view name, List list, const Call& call) {
  const size_t test_at = name.ends_with("attr") ? 1 : 0;
  const Call arguments = without_first(call, test_at + 1);
  bool settled = true;
  std::erase_if(list.items, [&](const Value& item) {
    Value test = test_at == 1 ? at_path(item, call.get(0)) : item;
    if (call.positional.size() > test_at) test = apply_test(call.get(test_at).characters(), test, arguments);
    settled = settled && is_settled_test(test);
    if (revealed(test).unknown() != nullptr) list.tail = test.unknown()->label;
    return revealed(test).unknown() != nullptr || is_truthy(revealed(test)) != name.starts_with("select");
  });
  Value result = Value::of(std::move(list));
  if (!settled) result.setting = unsettled_setting(result);
  return result;
}

Value without_repeats(List list, const Call& call) {
  std::vector<Value> keys;
  std::vector<Value> kept;
  for (const Value& item : list.items) {
    spend(keys.size() / 8);
    Value key = at_path(item, call.get(1, "attribute"));
    if (key.text() != nullptr && !is_truthy(call.get(0, "case_sensitive")))
      key = Value::of_text(lower_case(key.characters()));
    if (std::ranges::any_of(keys, [&key](const Value& other) { return equals(key, other); })) continue;
    keys.push_back(std::move(key));
    kept.push_back(item);
  }
  list.items = std::move(kept);
  return Value::of(std::move(list));
}

// Applies the filters that only pick or move items, so that holes among the items do no harm.
std::optional<Value> item_filter(Evaluator& evaluator, std::string_view name, const Value& value,
                                 const Call& call) {
  std::optional<List> list = items_of(value);
  if (!list) return std::nullopt;
  list->is_tuple = false;
  if (name == "map" || name == "unique" || name == "reverse" || name.starts_with("select") ||
      name.starts_with("reject"))
    list->flow = List::Flow::kFresh;
  // What is left of a generator after its first item is not followed.
  if (name == "first" && value.list() != nullptr && value.list()->flow != List::Flow::kStored)
    *value.list() = {.tail = "rest", .flow = List::Flow::kFresh};
  if (name == "map") return mapped(evaluator, std::move(*list), call);
  if (name.starts_with("select") || name.starts_with("reject")) return selected(name, std::move(*list), call);
  if (name == "join") {
    for (Value& item : list->items) item = at_path(item, call.get(1, "attribute"));
    return joined(*list, call.get(0, "d"));
  }
  if (name == "first" || name == "last")
    return item_at(Value::of(std::move(*list)), Value::of_int(name == "first" ? 0 : -1));
  if (name == "length" || name == "count")
    return list->tail.empty() ? std::optional(Value::of_int(std::ssize(list->items))) : std::nullopt;
  if (name == "reverse") std::ranges::reverse(list->items);
  if (name == "unique") return without_repeats(std::move(*list), call);
  return name == "reverse" && value.text() != nullptr ? joined(*list, {}) : Value::of(std::move(*list));
}

std::optional<Value> ordering_filter(std::string_view name, const Value& value, const Call& call) {
  const std::optional<List> list =
      items_of(name == "dictsort" && value.dict() != nullptr ? pairs_of(*value.dict()) : value);
  if (!list) return std::nullopt;
  std::vector<std::pair<Value, Value>> keyed;
  for (const Value& item : list->items) {
    const Value& path = call.get(name == "sum" ? 0 : (name == "sort" ? 2 : 1), "attribute");
    if (name != "dictsort" && path.characters().find(',') != std::string_view::npos) return std::nullopt;
    Value key = at_path(
        item, name == "dictsort" ? Value::of_int(call.get(1, "by").characters() == "value" ? 1 : 0) : path);
    if (key.text() != nullptr && !is_truthy(call.get(name == "sort" ? 1 : 0, "case_sensitive")))
      key = Value::of_text(lower_case(key.characters()));
    if (!keyed.empty() && !order_of(key, keyed[0].first) && name != "sum") return std::nullopt;
    keyed.emplace_back(std::move(key), item);
  }
  if (name == "sum") {
    Value total = call.get(1, "start").is_undefined() ? Value::of_int(0) : call.get(1, "start");
    for (const auto& entry : keyed) total = operate("+", total, entry.first);
    return total;
  }
  const bool descending = name == "max" || is_truthy(call.get(name == "sort" ? 0 : 2, "reverse"));
  std::ranges::stable_sort(keyed, [descending](const auto& a, const auto& b) {
    return order_of(descending ? b.first : a.first, descending ? a.first : b.first).value_or(0) < 0;
  });
  if (name == "min" || name == "max") return keyed.empty() ? Value() : keyed[0].second;
  List sorted;
  for (auto& entry : keyed) sorted.items.push_back(std::move(entry.second));
  return Value::of(std::move(sorted));
}

std::optional<Value> text_filter(std::string_view name, const Value& value, const Call& call) {
  Value text = value.text() != nullptr ? value : Value::of_text(text_of(value));
  text.setting = nullptr;
  if (name == "format") return percent_format(text, call);
  if (name == "trim") return text_method("strip", text, {{call.get(0, "chars")}});
  if (name == "title") return text_method("title_filter", text, call);
  if (name == "indent") {
    const auto width =
        static_cast<size_t>(std::clamp(number_in(call.get(0, "width")).value_or(4), 0.0, 100.0));
    return text_method("replace", text,
                       {{Value::of_text("\n"), Value::of_text("\n" + std::string(width, ' '))}});
  }
  return name == "string" || name == "as_text" ? text : text_method(name, text, call);
}

std::optional<Value> whole_value_filter(std::string_view name, const Value& value, const Call& call) {
  if (is_one_of(name, {"int", "float", "abs", "round", "as_number"})) return number_filter(name, value, call);
  if (is_one_of(name, {"sort", "dictsort", "min", "max", "sum"})) return ordering_filter(name, value, call);
  if (name == "tojson") return Value::of_text(to_json(value));
  if (name == "items" && value.dict() != nullptr) return pairs_of(*value.dict());
  if (name == "length" || name == "count")
    return Value::of_int(static_cast<int64_t>(count_characters(value.characters())));
  if (name != "as_bool" && name != "as_native") return std::nullopt;
  if (same_name(value.characters(), "true") || same_name(value.characters(), "false"))
    return Value::of_bool(value.characters().size() == 4);
  if (value.text() == nullptr) return value;
  return parsed_number(value) ? number_filter("as_number", value, call) : value;
}

}  // namespace

Value apply_filter(Evaluator& evaluator, std::string_view name, const Value& value, const Call& call) {
  const WalkGuard guard;
  if (name == "safe") return value;
  if (name == "attr") return attribute_of(value, call.get(0).characters());
  if ((name == "default" || name == "d") && value.unknown() == nullptr) {
    const bool is_missing = value.is_undefined() || (is_truthy(call.get(1, "boolean")) && !is_truthy(value));
    Value result = is_missing ? call.get(0, "default_value") : value;
    if (is_missing && value.setting) result.setting = unsettled_setting(result);
    return result;
  }
  const Shape shape{"(", " | ", name, call.positional.empty() && call.keywords.empty() ? "" : "(",
                    call.positional.empty() && call.keywords.empty() ? ")" : "))"};
  const bool on_text = is_one_of(name, {"lower", "upper", "title", "capitalize", "trim", "replace", "format",
                                        "indent", "string", "as_text"});
  const bool on_items = is_one_of(name, {"map", "select", "reject", "selectattr", "rejectattr", "join",
                                         "first", "last", "list", "reverse", "unique"}) ||
                        ((name == "length" || name == "count") && revealed(value).text() == nullptr);
  return derive(shape, value, call, on_text || on_items ? Reach::kOuter : Reach::kDeep,
                [&](const Value& subject, const Call& arguments) {
                  if (on_text) return text_filter(name, subject, arguments);
                  if (name == "default" || name == "d") return std::optional(subject);
                  return on_items ? item_filter(evaluator, name, subject, arguments)
                                  : whole_value_filter(name, subject, arguments);
                });
}

}  // namespace prunelint::jinja
