#include "frontends/jinja/value.h"

#include <algorithm>

#include "frontends/jinja/spelling.h"
#include "frontends/jinja/walk_guard.h"

namespace prunelint::jinja {
namespace {

size_t nesting_around(const Value& item) {
  size_t inner = 0;
  if (item.list() != nullptr) inner = item.list()->nesting;
  if (item.dict() != nullptr) inner = item.dict()->nesting;
  if (inner >= limits::kTemplateNesting) refuse_deep_value();
  return inner + 1;
}

// Calls `visit` with each setting in the value, until it returns true.
template <typename Visit>
bool any_setting(const Value& value, const Visit& visit) {
  static const Setting kOpenEnd{{}, true};
  if (value.setting && visit(*value.setting)) return true;
  if (const DerivedText* text = value.text()) {
    return std::ranges::any_of(
        text->pieces(), [&visit](const auto& piece) { return piece.setting && visit(*piece.setting); });
  }
  if (const List* list = value.list()) {
    const WalkGuard guard(list->items.size());
    return (!list->tail.empty() && visit(kOpenEnd)) ||
           std::ranges::any_of(list->items, [&visit](const Value& item) { return any_setting(item, visit); });
  }
  if (const Dict* dict = value.dict()) {
    const WalkGuard guard(dict->entries.size());
    return (!dict->rest.empty() && visit(kOpenEnd)) ||
           std::ranges::any_of(dict->entries, [&visit](const auto& entry) {
             return any_setting(entry.first, visit) || any_setting(entry.second, visit);
           });
  }
  return false;
}

}  // namespace

Value Value::of_text(DerivedText text) {
  spend_on_text(text.text().size());
  return Value(Data(std::make_shared<const DerivedText>(std::move(text))));
}

Value Value::of_list(std::vector<Value> items) { return of(List{std::move(items)}); }

Value Value::of(List list) {
  spend(list.items.size());
  for (const Value& item : list.items) list.nesting = std::max(list.nesting, nesting_around(item));
  return Value(Data(std::make_shared<List>(std::move(list))));
}

Value Value::of(Dict dict) {
  spend(dict.entries.size());
  for (const auto& [key, item] : dict.entries)
    dict.nesting = std::max({dict.nesting, nesting_around(key), nesting_around(item)});
  return Value(Data(std::make_shared<Dict>(std::move(dict))));
}

Value Value::of(Unknown unknown, Setting setting) {
  unknown.label = as_label(unknown.label);
  if (unknown.hidden && !is_known(*unknown.hidden)) unknown.hidden.reset();
  Value value(Data(std::make_shared<const Unknown>(std::move(unknown))));
  setting.unknown = true;
  value.setting = std::make_shared<const Setting>(std::move(setting));
  return value;
}

Value Value::hole(std::string_view label) { return of(Unknown{std::string(label)}); }

const Value* Dict::find(std::string_view key) const {
  spend(entries.size() / 16);
  const auto found = std::ranges::find_if(entries, [key](const auto& entry) {
    return entry.first.text() != nullptr && entry.first.characters() == key;
  });
  return found == entries.end() ? nullptr : &found->second;
}

const Value* Dict::find(const Value& key) const {
  if (key.text() != nullptr) return find(key.characters());
  spend(entries.size() / 16);
  const auto found =
      std::ranges::find_if(entries, [&key](const auto& entry) { return equals(entry.first, key); });
  return found == entries.end() ? nullptr : &found->second;
}

void Dict::set(Value key, Value value) {
  const DerivedText* name = key.text();
  for (auto& entry : entries) {
    if (name != nullptr ? entry.first.text() == nullptr || entry.first.characters() != name->text()
                        : !equals(entry.first, key))
      continue;
    // The key is replaced too, because its origin tells where the value was written.
    entry = {std::move(key), std::move(value)};
    return;
  }
  spend(entries.size() / 16);
  entries.emplace_back(std::move(key), std::move(value));
}

bool is_known(const Value& value) {
  return !any_setting(value, [](const Setting& setting) { return setting.unknown; });
}

bool is_constant(const Value& value) {
  return !any_setting(value, [](const Setting& /*setting*/) { return true; });
}

void gather_flags(const Value& value, Setting& flags) {
  any_setting(value, [&flags](const Setting& setting) {
    flags.reads_clock = flags.reads_clock || setting.reads_clock;
    flags.model_only = flags.model_only || setting.model_only;
    flags.may_be_unset = flags.may_be_unset || setting.may_be_unset;
    return false;
  });
}

const Value& revealed(const Value& value) {
  const Unknown* unknown = value.unknown();
  return *(unknown != nullptr && unknown->hidden ? &*unknown->hidden : &value);
}

std::optional<double> number_in(const Value& value) {
  if (value.boolean() != nullptr) return *value.boolean() ? 1 : 0;
  if (value.integer() != nullptr) return static_cast<double>(*value.integer());
  return value.real() != nullptr ? std::optional(*value.real()) : std::nullopt;
}

bool is_truthy(const Value& value) {
  if (const std::optional<double> number = number_in(value)) return *number != 0;
  if (value.text() != nullptr) return !value.characters().empty();
  if (value.list() != nullptr)
    return !value.list()->items.empty() || value.list()->flow != List::Flow::kStored;
  if (value.dict() != nullptr) return !value.dict()->entries.empty();
  return !value.is_absent();
}

bool equals(const Value& a, const Value& b) {
  if (a.text() != nullptr && b.text() != nullptr) return a.characters() == b.characters();
  if (a.integer() != nullptr && b.integer() != nullptr) return *a.integer() == *b.integer();
  if (number_in(a) && number_in(b)) return number_in(a) == number_in(b);
  if (a.list() != nullptr && b.list() != nullptr) {
    const WalkGuard guard(a.list()->items.size());
    return std::ranges::equal(a.list()->items, b.list()->items, equals);
  }
  if (a.dict() != nullptr && b.dict() != nullptr) {
    const WalkGuard guard(a.dict()->entries.size());
    return a.dict()->entries.size() == b.dict()->entries.size() &&
           std::ranges::all_of(a.dict()->entries, [&b](const auto& entry) {
             const Value* other = b.dict()->find(entry.first);
             return other != nullptr && equals(entry.second, *other);
           });
  }
  if (a.object() != nullptr && b.object() != nullptr) return a.object()->text() == b.object()->text();
  if (a.unknown() != nullptr && b.unknown() != nullptr) return a.unknown()->label == b.unknown()->label;
  return (a.is_none() && b.is_none()) || (a.is_undefined() && b.is_undefined());
}

Value deep_copy(const Value& value) {
  Value copy = value;
  if (const List* list = value.list()) {
    const WalkGuard guard(list->items.size());
    List items = *list;
    for (Value& item : items.items) item = deep_copy(item);
    copy = Value::of(std::move(items));
  } else if (const Dict* dict = value.dict()) {
    const WalkGuard guard(dict->entries.size());
    Dict entries = *dict;
    for (auto& entry : entries.entries) entry.second = deep_copy(entry.second);
    copy = Value::of(std::move(entries));
  }
  copy.setting = value.setting;
  return copy;
}

}  // namespace prunelint::jinja
