#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontends/jinja/template.h"

namespace prunelint::jinja {

// The arguments of a function, a method, a filter or a test.
struct Call {
  struct Keyword {
    Value name;  // a string, whose origin is where it is written
    Value value;
  };

  std::vector<Value> positional;
  std::vector<Keyword> keywords;
  bool has_unknown_spread = false;  // An unknown value was spread by `*` or `**`.
  const Expr* written = nullptr;

  // Returns an undefined value if the argument was given neither by position nor by name.
  const Value& get(size_t position, std::string_view name = {}) const;
  void add(std::string_view name, Value value) {
    keywords.push_back({Value::of_text(name), std::move(value)});
  }
};

using Function = std::function<std::optional<Value>(Evaluator&, const Call&)>;

Value function_value(std::string_view name, Function function);

// Writes the arguments as `a, b=c`, for the label of a hole.
std::string describe(const Call& call);

}  // namespace prunelint::jinja
