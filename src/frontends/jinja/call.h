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
  bool has_unknown_spread = false;  // by `*` or `**`
  const Expr* written = nullptr;

  // Undefined if it was given neither way.
  const Value& get(size_t position, std::string_view name = {}) const;
  void add(std::string_view name, Value value) {
    keywords.push_back({Value::of_text(name), std::move(value)});
  }
};

using Function = std::function<std::optional<Value>(Evaluator&, const Call&)>;

Value function_value(std::string_view name, Function function);

// `a, b=c`, as the label of a hole has them.
std::string describe(const Call& call);

}  // namespace prunelint::jinja
