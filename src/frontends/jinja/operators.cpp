#include <algorithm>
#include <array>
#include <cmath>

#include "frontends/jinja/library.h"
#include "frontends/jinja/operations.h"
#include "frontends/jinja/spelling.h"
#include "frontends/jinja/walk_guard.h"
#include "text/unicode.h"

namespace prunelint::jinja {
namespace {

// Past this a double no longer holds every whole number.
constexpr double kLargestExact = 9e15;

std::optional<Value> arithmetic(std::string_view sign, const Value& left, const Value& right) {
  const double a = *number_in(left);
  const double b = *number_in(right);
  double result = 0;
  if (sign == "+" || sign == "-") {
    result = sign == "+" ? a + b : a - b;
  } else if (sign == "*" || sign == "**") {
    result = sign == "*" ? a * b : std::pow(a, b);
  } else {
    result = sign == "/" ? a / b : std::floor(a / b);
    if (sign == "%") result = a - (result * b);
  }
  if (!(std::abs(result) < kLargestExact)) return std::nullopt;
  const bool whole =
      left.real() == nullptr && right.real() == nullptr && sign != "/" && (sign != "**" || b >= 0);
  return whole ? Value::of_int(static_cast<int64_t>(result)) : Value::of_float(result);
}

constexpr size_t kManyPieces = 32;
constexpr size_t kScrapBytes = 200;

// Either operand may be a hole.
Value joined_lists(const Value& left, const Value& right) {
  List sum;
  for (const Value* part : {&left, &right}) {
    const List items = items_of(*part).value_or(List{{}, as_label(describe(*part))});
    sum.items.insert(sum.items.end(), items.items.begin(), items.items.end());
    if (!items.tail.empty()) sum.tail = items.tail;
  }
  Value result = Value::of(std::move(sum));
  if (left.setting || right.setting) result.setting = unsettled_setting(result);
  return result;
}

Value repeated(const Value& value, int64_t times) {
  DerivedText text;
  List list;
  for (int64_t i = 0; i < times; ++i) {
    spend(1 + (value.list() != nullptr ? value.list()->items.size() : 0));
    if (value.list() == nullptr) {
      write_value(value, text);
    } else {
      list.items.insert(list.items.end(), value.list()->items.begin(), value.list()->items.end());
    }
  }
  return value.list() != nullptr ? Value::of(std::move(list)) : Value::of_text(std::move(text));
}

std::optional<Value> holds(const Value& whole, const Value& part) {
  if (whole.dict() != nullptr) return Value::of_bool(whole.dict()->find(part) != nullptr);
  if (whole.text() != nullptr && part.text() != nullptr) {
    spend_on_text(whole.characters().size());
    return Value::of_bool(whole.characters().find(part.characters()) != std::string_view::npos);
  }
  const std::optional<List> list = items_of(whole);
  if (!list) return std::nullopt;
  return Value::of_bool(
      std::ranges::any_of(list->items, [&part](const Value& item) { return equals(item, part); }));
}

std::optional<Value> binary(std::string_view sign, const Value& left, const Value& right) {
  if (sign == "==") return Value::of_bool(equals(left, right));
  if (sign == "in") return holds(right, left);
  if (sign[0] == '<' || sign[0] == '>') {
    const std::optional<int> order = order_of(left, right);
    if (!order) return std::nullopt;
    return Value::of_bool(*order == 0 ? sign.size() == 2 : (*order < 0) == (sign[0] == '<'));
  }
  if (number_in(left) && number_in(right)) return arithmetic(sign, left, right);
  const auto is_sequence = [](const Value& value) {
    return value.text() != nullptr || value.list() != nullptr;
  };
  if (sign == "*" && is_sequence(left) && right.integer() != nullptr) return repeated(left, *right.integer());
  if (sign == "*" && is_sequence(right) && left.integer() != nullptr) return repeated(right, *left.integer());
  return std::nullopt;
}

// Returns the result if holes inside the operands cannot change it.
std::optional<Value> despite_holes(std::string_view sign, const Value& left, const Value& right) {
  if (left.unknown() != nullptr || right.unknown() != nullptr) return std::nullopt;
  std::optional<Value> result;
  if (sign == "==" &&
      (left.is_absent() || right.is_absent() || left.boolean() != nullptr || right.boolean() != nullptr)) {
    result = binary(sign, left, right);
  } else if (sign == "in" && is_known(left)) {
    result = holds(right, left);
    const bool has_all_keys = right.dict() != nullptr && right.dict()->rest.empty();
    if (result && !is_truthy(*result) && !has_all_keys) result.reset();
  }
  if (result && (left.setting || right.setting)) result->setting = unsettled_setting(*result);
  return result;
}

std::optional<size_t> position_in(size_t size, const Value& key) {
  if (key.integer() == nullptr) return std::nullopt;
  const int64_t index = *key.integer() < 0 ? *key.integer() + static_cast<int64_t>(size) : *key.integer();
  return index >= 0 && std::cmp_less(index, size) ? std::optional(static_cast<size_t>(index)) : std::nullopt;
}

std::optional<Value> element(const Value& value, const Call& call) {
  const Value& key = call.positional[0];
  if (!is_known(key)) return std::nullopt;
  if (value.object() != nullptr) return value.object()->attribute(key.characters());
  if (const Dict* dict = value.dict()) {
    if (const Value* found = dict->find(key)) return *found;
    return dict->rest.empty() ? std::optional(Value())
                              : Value::hole(dict->rest + "." + std::string(key.characters()));
  }
  if (value.is_undefined() || (value.text() != nullptr && key.integer() != nullptr && !is_known(value)))
    return std::nullopt;
  if (key.integer() == nullptr) return Value();
  const std::optional<List> characters = value.list() == nullptr ? items_of(value) : std::nullopt;
  const List* list = characters ? &*characters : value.list();
  if (list == nullptr) return Value();
  const std::optional<size_t> position = position_in(list->items.size(), key);
  if (!list->tail.empty() && (!position || *key.integer() < 0)) return std::nullopt;
  return position ? list->items[*position] : Value();
}

std::optional<Value> sliced(const Value& value, const Call& bounds) {
  const std::optional<List> all = value.dict() == nullptr ? items_of(value) : std::nullopt;
  const int64_t step = bounds.get(2).integer() != nullptr ? *bounds.get(2).integer() : 1;
  if (!all || step == 0 || std::abs(step) > static_cast<int64_t>(limits::kTemplateOutput))
    return std::nullopt;
  const auto size = static_cast<int64_t>(all->items.size());
  const int64_t lowest = step < 0 ? -1 : 0;
  const auto end_at = [&](size_t position, bool from_start) {
    const int64_t* given = bounds.get(position).integer();
    if (given == nullptr) return from_start == (step > 0) ? lowest : lowest + size;
    return std::clamp(*given < 0 ? *given + size : *given, lowest, lowest + size);
  };
  List part;
  for (int64_t i = end_at(0, true), end = end_at(1, false); step > 0 ? i < end : i > end; i += step)
    part.items.push_back(all->items[static_cast<size_t>(i)]);
  return value.text() != nullptr ? joined(part, Value()) : Value::of(std::move(part));
}

}  // namespace

Value concatenated(std::span<const Value> parts) {
  size_t bytes = 0;
  size_t count = 0;
  for (const Value& part : parts) {
    bytes += part.characters().size();
    count += part.text() != nullptr ? part.text()->pieces().size() : 1;
  }
  check_text_size(bytes);
  DerivedText text;
  text.reserve(bytes, count);
  for (const Value& part : parts) write_value(part, text);
  const std::span<const DerivedText::Piece> pieces = text.pieces();
  spend(pieces.size() / 4);
  // Tiny pieces are merged, or a macro that nests many REPLACE calls would copy ever more of them.
  if (pieces.size() > kManyPieces && text.text().size() < pieces.size() * kScrapBytes &&
      std::ranges::none_of(pieces, [](const DerivedText::Piece& piece) { return piece.setting != nullptr; }))
    return Value::of_text(DerivedText(text.text(), pieces[0].origin));
  return Value::of_text(std::move(text));
}

std::optional<List> items_of(const Value& value) {
  List items;
  if (List* list = value.list()) {
    if (list->flow != List::Flow::kSpent) items = *list;
    if (list->flow == List::Flow::kFresh) list->flow = List::Flow::kSpent;
    items.flow = List::Flow::kStored;
  } else if (value.dict() != nullptr) {
    for (const auto& entry : value.dict()->entries) items.items.push_back(entry.first);
    items.tail = value.dict()->rest;
  } else if (value.text() != nullptr && is_known(value)) {
    // Each character becomes a string of its own, with its origin.
    spend(16 * value.characters().size());
    for (std::string_view rest = value.characters(); !rest.empty();
         rest.remove_prefix(character_length(rest)))
      items.items.push_back(Value::of_text(value.text()->slice(rest.substr(0, character_length(rest)))));
  } else if (!value.is_undefined()) {
    return std::nullopt;
  }
  spend(items.items.size());
  return items;
}

std::optional<int> order_of(const Value& a, const Value& b) {
  if (number_in(a) && number_in(b))
    return static_cast<int>(number_in(a) > number_in(b)) - static_cast<int>(number_in(a) < number_in(b));
  if (a.text() != nullptr && b.text() != nullptr) return a.characters().compare(b.characters());
  if (a.list() == nullptr || b.list() == nullptr) return std::nullopt;
  const WalkGuard guard;
  const auto [left, right] = std::ranges::mismatch(a.list()->items, b.list()->items, equals);
  const bool left_ends = left == a.list()->items.end();
  const bool right_ends = right == b.list()->items.end();
  return left_ends || right_ends ? static_cast<int>(right_ends) - static_cast<int>(left_ends)
                                 : order_of(*left, *right);
}

Value operate(std::string_view sign, const Value& left, const Value& right) {
  if (sign == "!=" || sign == "not in") return opposite(operate(sign == "!=" ? "==" : "in", left, right));
  if (sign == "~" || (sign == "+" && (left.text() != nullptr || right.text() != nullptr)))
    return concatenated(std::array{left, right});
  if (sign == "+" && (left.list() != nullptr || right.list() != nullptr)) return joined_lists(left, right);
  if (sign == "%" && left.text() != nullptr) {
    const bool is_tuple = right.list() != nullptr && right.list()->is_tuple;
    if (std::optional<Value> text =
            percent_format(left, {is_tuple ? right.list()->items : std::vector{right}}))
      return std::move(*text);
  }
  if (!is_known(left) || !is_known(right)) {
    if (std::optional<Value> result = despite_holes(sign, left, right)) return std::move(*result);
  }
  Value result =
      derive({"(", " ", sign, " ", ")"}, left, {{right}}, Reach::kDeep,
             [sign](const Value& a, const Call& call) { return binary(sign, a, call.positional[0]); });
  if (sign != "==" || result.unknown() == nullptr || left.unknown() == nullptr ||
      (right.text() == nullptr && right.integer() == nullptr) || !is_known(right))
    return result;
  return Value::of(Unknown{result.unknown()->label, std::nullopt, false, left.unknown()->label});
}

Value attribute_of(const Value& value, std::string_view name) {
  if (value.object() != nullptr && !value.setting) {
    if (std::optional<Value> own = value.object()->attribute(name)) return std::move(*own);
  }
  return derive({"", ".", name, "", ""}, value, {}, Reach::kOuter,
                [name](const Value& subject, const Call& /*none*/) {
                  return element(subject, {{Value::of_text(name)}});
                });
}

Value item_at(const Value& value, const Value& key) {
  Value item = derive({"", "[", "", "", "]"}, value, {{key}}, Reach::kOuter, element);
  if (!is_constant(key)) item.setting = unsettled_setting(item);
  return item;
}

Value slice_of(const Value& value, const Call& bounds) {
  Value part = derive({"", "[", "", "", ":]"}, value, bounds, Reach::kDeep, sliced);
  if (part.setting) part.setting = unsettled_setting(part);
  return part;
}

}  // namespace prunelint::jinja
