// Evaluates calls of macros and functions.
#include <algorithm>

#include "frontends/jinja/evaluator.h"
#include "frontends/jinja/operations.h"
#include "frontends/jinja/restore.h"
#include "frontends/jinja/walk_guard.h"

namespace prunelint::jinja {
namespace {

class Macro final : public Object {
 public:
  Macro(const Node& definition, std::weak_ptr<Frame> closure)
      : definition_(definition), closure_(std::move(closure)) {}

  std::string text() const override { return std::string(definition_.name); }
  bool only_passes_on() const override { return true; }
  std::optional<Value> call(Evaluator& evaluator, const Call& call) const override {
    return evaluator.run_macro(definition_, closure_.lock(), call);
  }

 private:
  const Node& definition_;
  std::weak_ptr<Frame> closure_;  // the evaluator keeps it alive
};

class Return final : public Object {
 public:
  std::string text() const override { return "return"; }
  bool only_passes_on() const override { return true; }
  std::optional<Value> call(Evaluator& evaluator, const Call& call) const override {
    evaluator.finish_macro(call.get(0));
    return Value::of_text("");
  }
};

}  // namespace

Value return_function() { return Value::make<Return>(); }

Value closure_value(const Node& definition, const std::shared_ptr<Frame>& closure) {
  return Value::make<Macro>(definition, closure);
}

Value macro_value(const Node& definition) { return closure_value(definition, nullptr); }

Value Evaluator::call(const Value& callee, const Call& call) {
  const WalkGuard guard;
  if (cuts_stencil && (callee.object() == nullptr || !callee.object()->only_passes_on())) {
    inspect(callee);
    // A namespace holds its keywords as they are.
    const bool is_namespace = callee.object() != nullptr && callee.object()->text() == "namespace";
    if (!is_namespace || !call.positional.empty()) inspect(call);
  }
  if (callee.object() != nullptr) {
    if (std::optional<Value> result = callee.object()->call(*this, call)) return std::move(*result);
  }
  // Calling a number or a string without arguments gives the value itself.
  const bool is_scalar = number_in(callee) || callee.text() != nullptr;
  if (is_scalar && call.positional.empty() && call.keywords.empty()) return callee;
  return derive({"", "(", "", "", ")"}, callee, call, Reach::kDeep, nullptr);
}

void Evaluator::finish_macro(Value result) {
  if (flow_ == Flow::kReturn) return;
  returned_ = std::move(result);
  flow_ = Flow::kReturn;
}

void Evaluator::bind_parameters(const Node& definition, const Call& call) {
  const std::vector<Expr>& parameters = definition.targets;
  const auto extra = static_cast<ptrdiff_t>(std::min(parameters.size(), call.positional.size()));
  Dict other_keywords;
  for (const auto& [name, value] : call.keywords) {
    if (name.characters() == "caller") {
      frame_->set("caller", value);
    } else if (std::ranges::find(parameters, name.characters(), &Expr::name) == parameters.end()) {
      other_keywords.set(name, value);
    }
  }
  if (call.has_unknown_spread) other_keywords.rest = "kwargs";
  if (definition.kind == Node::Kind::kMacro) {
    frame_->set("varargs",
                Value::of(List{{call.positional.begin() + extra, call.positional.end()}, {}, true}));
    frame_->set("kwargs", Value::of(std::move(other_keywords)));
  }
  for (size_t i = 0; i < parameters.size(); ++i) {
    Value value = call.get(i, parameters[i].name);
    if (value.is_undefined() && call.has_unknown_spread) value = Value::hole(parameters[i].name);
    if (value.is_undefined() && !parameters[i].children.empty()) value = evaluate(parameters[i].children[0]);
    frame_->set(parameters[i].name, std::move(value));
  }
}

Value Evaluator::run_macro(const Node& definition, std::shared_ptr<Frame> closure, const Call& call) {
  // In `return(a) ~ b()`, the second call is never made.
  if (flow_ == Flow::kReturn) return {};
  if (const Stencils* stencils = closure == nullptr && !cuts_stencil ? globals_.stencils() : nullptr) {
    if (std::optional<Value> result = stencils->result_of(definition, call, globals_))
      return std::move(*result);
  }
  const Restore scope(frame_, std::make_shared<Frame>(Frame{std::move(closure)}));
  const Restore count(macros_, macros_ + 1);
  const Restore flow(flow_, Flow::kOn);
  const size_t unsettled_before = unsettled_.size();
  bind_parameters(definition, call);
  // A caller's body is the user's own text, and keeps its place in messages.
  Sink out{{}, definition.source, true};
  run(definition.bodies[0], out);
  if (flow_ != Flow::kReturn) return Value::of_text(std::move(out.text));
  Value result = std::exchange(returned_, {});
  if (unsettled_.size() > unsettled_before) result.setting = unsettled_setting(result);
  return result;
}

}  // namespace prunelint::jinja
