#include <algorithm>

#include "frontends/jinja/operations.h"
#include "frontends/jinja/spelling.h"
#include "syntax/holes.h"
#include "text/format.h"

namespace prunelint::jinja {
namespace {

template <typename Test>
bool all_arguments(const Call& call, const Test& test) {
  return std::ranges::all_of(call.positional, test) &&
         std::ranges::all_of(call.keywords, test, &Call::Keyword::value);
}

std::string written(const Shape& shape, const std::string& subject, const std::string& arguments) {
  return formatted("{}{}{}{}{}{}{}", shape.open, subject, shape.before_name, shape.name, shape.after_name,
                   arguments, shape.close);
}

Setting setting_for(const Shape& shape, const Value& subject, const Call& call) {
  Setting setting;
  gather_flags(subject, setting);
  const std::optional<std::string> own = formula_of(subject);
  bool whole = own.has_value();
  std::string arguments;
  const auto add = [&](std::string_view keyword, const Value& value) {
    gather_flags(value, setting);
    const std::optional<std::string> formula = whole ? formula_of(value) : std::nullopt;
    whole = formula.has_value();
    arguments += formatted("{}{}{}{}", arguments.empty() ? "" : ", ", keyword, keyword.empty() ? "" : "=",
                           formula.value_or(""));
  };
  for (const Value& value : call.positional) add("", value);
  for (const auto& [name, value] : call.keywords) add(name.characters(), value);
  if (whole) setting.formula = written(shape, *own, arguments);
  return setting;
}

Call with_hidden_values(Call call) {
  for (Value& value : call.positional) value = Value(revealed(value));
  for (Call::Keyword& keyword : call.keywords) keyword.value = Value(revealed(keyword.value));
  return call;
}

}  // namespace

Value derive(const Shape& shape, const Value& subject, const Call& call, Reach reach,
             const Compute& compute) {
  const bool deep = reach == Reach::kDeep;
  const auto is_enough = [deep](const Value& value) { return !deep || is_known(value); };
  const bool computable = compute && !call.has_unknown_spread;
  std::optional<Value> result;
  if (computable && subject.unknown() == nullptr && is_enough(subject) && all_arguments(call, is_enough))
    result = compute(subject, call);
  if (result) {
    const bool constant = deep ? is_constant(subject) && all_arguments(call, is_constant) : !subject.setting;
    if (constant) return std::move(*result);
    Setting setting = setting_for(shape, subject, call);
    setting.unknown = result->unknown() != nullptr;
    result->setting = std::make_shared<const Setting>(std::move(setting));
    return std::move(*result);
  }
  const auto is_known_inside = [](const Value& value) { return is_known(revealed(value)); };
  const bool has_hole = !is_known(subject) || !all_arguments(call, is_known);
  if (computable && has_hole && is_known_inside(subject) && all_arguments(call, is_known_inside))
    result = compute(revealed(subject), with_hidden_values(call));
  Setting setting = setting_for(shape, subject, call);
  // A boolean result does not leak a hidden value, so it need not become a hole.
  if (result && result->boolean() != nullptr) {
    result->setting = std::make_shared<const Setting>(std::move(setting));
    return std::move(*result);
  }
  return Value::of(Unknown{written(shape, describe(subject), describe(call)), std::move(result)},
                   std::move(setting));
}

SettingPtr unsettled_setting(const Value& value) {
  static const SettingPtr kPlain = std::make_shared<const Setting>();
  if (!value.setting) return kPlain;
  return std::make_shared<const Setting>(Setting{{}, value.setting->unknown, value.setting->reads_clock});
}

bool is_settled_test(const Value& value) {
  if (value.setting) return false;
  if (const List* list = value.list()) return list->tail.empty();
  return value.text() == nullptr || is_constant(value);
}

Value opposite(const Value& test) {
  Value result = Value::of_bool(!is_truthy(revealed(test)));
  if (test.unknown() != nullptr && !test.unknown()->hidden) {
    Unknown flipped = *test.unknown();
    flipped.negated = !flipped.negated;
    return Value::of(std::move(flipped));
  }
  if (test.setting) result.setting = unsettled_setting(result);
  return result;
}

bool is_plain_marker(std::string_view tag) { return hole_length(tag, true) == tag.size(); }

}  // namespace prunelint::jinja
