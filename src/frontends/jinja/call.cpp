#include "frontends/jinja/call.h"

#include "frontends/jinja/spelling.h"

namespace prunelint::jinja {
namespace {

class NativeFunction final : public Object {
 public:
  NativeFunction(std::string_view name, Function function) : name_(name), function_(std::move(function)) {}

  std::string text() const override { return name_; }
  std::optional<Value> call(Evaluator& evaluator, const Call& call) const override {
    return function_(evaluator, call);
  }

 private:
  std::string name_;
  Function function_;
};

}  // namespace

const Value& Call::get(size_t position, std::string_view name) const {
  static const Value kMissing;
  if (position < positional.size()) return positional[position];
  for (const Keyword& keyword : keywords) {
    if (keyword.name.characters() == name) return keyword.value;
  }
  return kMissing;
}

Value function_value(std::string_view name, Function function) {
  return Value::make<NativeFunction>(name, std::move(function));
}

std::string describe(const Call& call) {
  std::string text;
  for (const Value& value : call.positional) text += (text.empty() ? "" : ", ") + describe(value);
  for (const auto& [name, value] : call.keywords)
    text.append(text.empty() ? "" : ", ").append(name.characters()).append("=").append(describe(value));
  return text;
}

}  // namespace prunelint::jinja
