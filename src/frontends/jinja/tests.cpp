#include <array>

#include "frontends/jinja/library.h"

namespace prunelint::jinja {
namespace {

constexpr auto kComparisons = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"eq", "=="},
    {"equalto", "=="},
    {"==", "=="},
    {"sameas", "=="},
    {"ne", "!="},
    {"!=", "!="},
    {"lt", "<"},
    {"lessthan", "<"},
    {"<", "<"},
    {"le", "<="},
    {"<=", "<="},
    {"gt", ">"},
    {"greaterthan", ">"},
    {">", ">"},
    {"ge", ">="},
    {">=", ">="},
    {"in", "in"},
});

std::optional<bool> is_of_kind(std::string_view name, const Value& value) {
  if (name == "defined" || name == "undefined") return value.is_undefined() == (name == "undefined");
  if (name == "none") return value.is_none();
  if (name == "string") return value.text() != nullptr;
  if (name == "number") return number_in(value).has_value();
  if (name == "integer") return value.integer() != nullptr;
  if (name == "float") return value.real() != nullptr;
  if (name == "boolean") return value.boolean() != nullptr;
  if (name == "true" || name == "false")
    return value.boolean() != nullptr && *value.boolean() == (name == "true");
  if (name == "mapping") return value.dict() != nullptr;
  if (name == "list") return value.list() != nullptr;
  if (name == "callable") return value.object() != nullptr;
  if (name != "iterable" && name != "sequence") return std::nullopt;
  return value.text() != nullptr || value.list() != nullptr || value.dict() != nullptr ||
         value.is_undefined();
}

}  // namespace

Value apply_test(std::string_view name, const Value& value, const Call& call) {
  for (const auto& [test, sign] : kComparisons) {
    if (test == name) return operate(sign, value, call.get(0));
  }
  if (name == "odd" || name == "even" || name == "divisibleby") {
    const Value rest = operate("%", value, name == "divisibleby" ? call.get(0) : Value::of_int(2));
    return operate("==", rest, Value::of_int(name == "odd" ? 1 : 0));
  }
  return derive({"(", " is ", name, "", ")"}, value, {}, Reach::kOuter,
                [name](const Value& subject, const Call& none) -> std::optional<Value> {
                  if (subject.text() != nullptr && (name == "lower" || name == "upper"))
                    return text_method(name == "lower" ? "islower" : "isupper", subject, none);
                  const std::optional<bool> answer = is_of_kind(name, subject);
                  return answer ? std::optional(Value::of_bool(*answer)) : std::nullopt;
                });
}

}  // namespace prunelint::jinja
