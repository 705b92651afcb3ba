// The methods of lists and dicts, and the functions that make them.
#include <algorithm>
#include <cmath>

#include "frontends/jinja/evaluator.h"
#include "frontends/jinja/library.h"
#include "frontends/jinja/spelling.h"
#include "frontends/jinja/walk_guard.h"

namespace prunelint::jinja {
namespace {

std::optional<Value> change_list(Evaluator& evaluator, const Value& value, std::string_view name,
                                 const Call& call) {
  List& list = *value.list();
  std::vector<Value>& items = list.items;
  const Value& first = call.get(0);
  const auto position = [&](int64_t fallback) {
    const int64_t index = first.integer() != nullptr ? *first.integer() : fallback;
    return items.begin() +
           std::clamp<int64_t>(index < 0 ? index + std::ssize(items) : index, 0, std::ssize(items));
  };
  Value result = None();
  if (name != "append") spend(items.size() / 8);
  const auto is_first = [&first](const Value& item) { return equals(item, first); };
  // A set is kept as a list.
  if (name == "append" || name == "add") {
    if (name == "append" || std::ranges::none_of(items, is_first)) items.push_back(first);
  } else if (name == "discard") {
    std::erase_if(items, is_first);
  } else if (name.ends_with("update")) {
    list = {{}, as_label(describe(value) + "." + std::string(name) + describe(call))};
  } else if (name == "extend") {
    const List more = items_of(first).value_or(List{{}, as_label(describe(first))});
    items.insert(items.end(), more.items.begin(), more.items.end());
    if (!more.tail.empty()) list.tail = more.tail;
  } else if (name == "insert") {
    items.insert(position(0), call.get(1));
  } else if (name == "pop" || name == "remove") {
    const auto found = name == "pop" ? position(-1) : std::ranges::find_if(items, is_first);
    if (found == items.end()) return std::nullopt;
    if (name == "pop") result = *found;
    items.erase(found);
  } else if (name == "reverse") {
    std::ranges::reverse(items);
  } else if (name == "clear") {
    list = {};
  } else if (name == "sort") {
    Call exact = call;
    exact.add("case_sensitive", Value::of_bool(true));
    const Value sorted = apply_filter(evaluator, "sort", value, exact);
    list = sorted.list() != nullptr && call.get(std::string_view::npos, "key").is_undefined()
               ? *sorted.list()
               : List{{}, as_label(describe(sorted))};
  } else {
    return std::nullopt;
  }
  evaluator.will_change(value);
  return result;
}

std::optional<Value> inspect_list(std::string_view name, const Value& value, const Call& call) {
  const std::vector<Value>& items = value.list()->items;
  const auto is_wanted = [&call](const Value& item) { return equals(item, call.get(0)); };
  if (name == "copy") return Value::of(*value.list());
  if (name == "count") return Value::of_int(std::ranges::count_if(items, is_wanted));
  const auto found = std::ranges::find_if(items, is_wanted);
  return name == "index" && found != items.end() ? std::optional(Value::of_int(found - items.begin()))
                                                 : std::nullopt;
}

void add_entries(const Call& call, Dict& dict) {
  for (const Value& other : call.positional) {
    const std::optional<List> pairs = items_of(other.dict() != nullptr ? pairs_of(*other.dict()) : other);
    if (!pairs || !pairs->tail.empty()) dict.rest = as_label(describe(other));
    for (size_t i = 0; pairs && i < pairs->items.size(); ++i)
      dict.set(item_at(pairs->items[i], Value::of_int(0)), item_at(pairs->items[i], Value::of_int(1)));
  }
  for (const auto& [name, value] : call.keywords) dict.set(name, value);
}

std::optional<Value> change_dict(Evaluator& evaluator, const Value& value, std::string_view name,
                                 const Call& call) {
  Dict& dict = *value.dict();
  const Value& key = call.get(0);
  Value result = None();
  if (name == "update") {
    add_entries(call, dict);
  } else if (name == "pop" || name == "setdefault") {
    const Value* found = dict.find(key);
    if (found != nullptr || call.positional.size() > 1) result = found != nullptr ? *found : call.get(1);
    if (name == "pop")
      std::erase_if(dict.entries, [&key](const auto& entry) { return equals(entry.first, key); });
    if (name == "setdefault") dict.set(key, result);
  } else if (name == "popitem" && !dict.entries.empty()) {
    result = Value::of(List{{dict.entries.back().first, dict.entries.back().second}, {}, true});
    dict.entries.pop_back();
  } else if (name == "clear") {
    dict = {};
  } else {
    return std::nullopt;
  }
  evaluator.will_change(value);
  return result;
}

std::optional<Value> inspect_dict(std::string_view name, const Value& value, const Call& call) {
  const Dict& dict = *value.dict();
  if (name == "get") {
    Value found = item_at(value, call.get(0));
    if (!found.is_undefined()) return found;
    return call.get(1, "default").is_undefined() ? None() : call.get(1, "default");
  }
  if (name == "items") return pairs_of(dict);
  if (name == "copy") return Value::of(dict);
  if (name != "keys" && name != "values") return std::nullopt;
  List list{{}, dict.rest};
  for (const auto& [key, item] : dict.entries) list.items.push_back(name == "keys" ? key : item);
  return Value::of(std::move(list));
}

std::optional<Value> range(const Value& /*function*/, const Call& call) {
  const std::vector<Value>& given = call.positional;
  if (given.empty() ||
      !std::ranges::all_of(given, [](const Value& value) { return value.integer() != nullptr; }))
    return std::nullopt;
  const double step = given.size() > 2 ? *number_in(given[2]) : 1;
  const double start = given.size() > 1 ? *number_in(given[0]) : 0;
  const double end = *number_in(given[given.size() > 1 ? 1 : 0]);
  if (step == 0 || std::max(std::abs(start), std::abs(end)) > 1e15) return std::nullopt;
  const auto count = static_cast<size_t>(std::max(std::ceil((end - start) / step), 0.0));
  spend(count);
  List numbers;
  for (size_t i = 0; i < count; ++i)
    numbers.items.push_back(Value::of_int(static_cast<int64_t>(start + (static_cast<double>(i) * step))));
  return Value::of(std::move(numbers));
}

}  // namespace

Value pairs_of(const Dict& dict) {
  List pairs{{}, dict.rest};
  for (const auto& [key, item] : dict.entries) pairs.items.push_back(Value::of(List{{key, item}, {}, true}));
  return Value::of(std::move(pairs));
}

Value call_method(Evaluator& evaluator, const Value& value, std::string_view name, const Call& call) {
  std::optional<Value> result;
  if (value.list() != nullptr) result = change_list(evaluator, value, name, call);
  if (value.dict() != nullptr) result = change_dict(evaluator, value, name, call);
  if (result) return std::move(*result);
  if (value.dict() != nullptr && name != "get" && name != "items" && name != "keys" && name != "values" &&
      name != "copy")
    return evaluator.call(attribute_of(value, name), call);
  const bool outer = value.dict() != nullptr || name == "copy" || keeps_pieces(name);
  Value given =
      derive({"", ".", name, "(", ")"}, value, call, outer ? Reach::kOuter : Reach::kDeep,
             [name](const Value& subject, const Call& arguments) -> std::optional<Value> {
               if (subject.text() != nullptr) return text_method(name, subject, arguments);
               if (subject.list() != nullptr) return inspect_list(name, subject, arguments);
               return subject.dict() != nullptr ? inspect_dict(name, subject, arguments) : std::nullopt;
             });
  // Another run may look up another key.
  if (value.dict() != nullptr && name == "get" && !call.positional.empty() &&
      !is_constant(call.positional[0]))
    given.setting = unsettled_setting(given);
  return given;
}

std::optional<Value> standard_function(std::string_view name) {
  if (name == "range") {
    return function_value(name, [](Evaluator& /*evaluator*/, const Call& call) {
      return derive({"", "(", "", "", ")"}, Undefined{"range"}, call, Reach::kDeep, range);
    });
  }
  if (name != "dict" && name != "namespace") return std::nullopt;
  return function_value(name, [](Evaluator& /*evaluator*/, const Call& call) {
    Dict dict;
    add_entries(call, dict);
    return Value::of(std::move(dict));
  });
}

}  // namespace prunelint::jinja
