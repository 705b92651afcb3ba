// Evaluates Jinja expressions.

#include <algorithm>
#include "frontends/jinja/evaluator.h"
#include "frontends/jinja/library.h"
#include "frontends/jinja/operations.h"
#include "frontends/jinja/walk_guard.h"

namespace prunelint::jinja {
namespace {

using Kind = Expr::Kind;

// Marks `result` as unsettled if the test that chose it may differ between runs.
Value chosen_by(const Value& test, Value result) {
  if (!is_settled_test(test)) result.setting = unsettled_setting(result);
  return result;
}

void spread(const Value& value, bool by_keyword, Call& call) {
  const std::optional<List> items = by_keyword ? std::nullopt : items_of(value);
  if (items) call.positional.insert(call.positional.end(), items->items.begin(), items->items.end());
  const Dict* entries = by_keyword ? value.dict() : nullptr;
  for (size_t i = 0; entries != nullptr && i < entries->entries.size(); ++i) {
    const Value& key = entries->entries[i].first;
    call.keywords.push_back({key, item_at(value, key)});
  }
  if (items ? !items->tail.empty() : entries == nullptr || !entries->rest.empty())
    call.has_unknown_spread = true;
}

}  // namespace

void Evaluator::inspect(const Value& value) const {
  if (cuts_stencil && !is_constant(value)) throw NoStencil();
}

void Evaluator::inspect(const Call& call) const {
  if (!cuts_stencil) return;
  for (const Value& value : call.positional) inspect(value);
  for (const Call::Keyword& keyword : call.keywords) inspect(keyword.value);
}

void Evaluator::note_test_of(const Value& value) {
  if (value.object() == nullptr) return;
  if (cuts_stencil) throw NoStencil();
  globals_.note_test_of(*value.object(), tag_);
}

bool Evaluator::truth_of(const Value& given) {
  inspect(given);
  note_test_of(given);
  const Value& value = revealed(given);
  if (value.unknown() != nullptr) return variants_.decide(*value.unknown());
  if (const List* list = value.list();
      list != nullptr && list->items.empty() && !list->tail.empty() && list->flow == List::Flow::kStored)
    return variants_.decide({list->tail});
  return is_truthy(value) || (value.dict() != nullptr && !value.dict()->rest.empty());
}

Value Evaluator::look_up(std::string_view name) {
  if (const Value* local = frame_->find(name)) {
    ++local_reads_;
    return *local;
  }
  if (std::optional<Value> standard = standard_function(name)) return std::move(*standard);
  Value global = globals_.find(name, *this);
  if (cuts_stencil && (global.object() == nullptr || !global.object()->only_passes_on())) throw NoStencil();
  return global;
}

Value Evaluator::evaluate(const Expr& expr) {
  if (expr.kind == Kind::kConstant) return expr.constant;
  const WalkGuard guard;
  const std::vector<Expr>& parts = expr.children;
  switch (expr.kind) {
    case Kind::kName: return look_up(expr.name);
    case Kind::kList:
    case Kind::kTuple: {
      List list{{}, {}, expr.kind == Kind::kTuple};
      for (const Expr& item : parts) list.items.push_back(evaluate(item));
      return Value::of(std::move(list));
    }
    case Kind::kDict: {
      Dict dict;
      for (size_t i = 0; i < parts.size(); i += 2) {
        Value key = evaluate(parts[i]);
        inspect(key);
        dict.set(std::move(key), evaluate(parts[i + 1]));
      }
      return Value::of(std::move(dict));
    }
    case Kind::kConditional: {
      const Value test = evaluate(parts[1]);
      if (!is_settled_test(test)) unsettled_.push_back(parts[1].source);
      if (truth_of(test)) return chosen_by(test, evaluate(parts[0]));
      return chosen_by(test, parts.size() > 2 ? evaluate(parts[2]) : Value());
    }
    case Kind::kOr:
    case Kind::kAnd: return evaluate_logic(expr);
    case Kind::kNot: {
      const Value operand = evaluate(parts[0]);
      return chosen_by(operand, Value::of_bool(!truth_of(operand)));
    }
    case Kind::kNegate: return operate_on("-", Value::of_int(0), evaluate(parts[0]));
    case Kind::kCompare: return evaluate_comparison(expr);
    case Kind::kArithmetic: return evaluate_arithmetic(expr);
    default: return evaluate_chain(expr, nullptr);
  }
}

Value Evaluator::operate_on(std::string_view sign, const Value& left, const Value& right) const {
  inspect(left);
  inspect(right);
  return operate(sign, left, right);
}

Value Evaluator::evaluate_arithmetic(const Expr& expr) {
  const std::vector<Expr>& parts = expr.children;
  // Joining a pair at a time would copy the first parts again for each later one.
  if (std::all_of(parts.begin() + 1, parts.end(), [](const Expr& part) { return part.lead == "~"; })) {
    std::vector<Value> values;
    values.reserve(parts.size());
    for (const Expr& part : parts) values.push_back(evaluate(part));
    return concatenated(values);
  }
  Value value = evaluate(parts[0]);
  for (size_t i = 1; i < parts.size(); ++i) value = operate_on(parts[i].lead, value, evaluate(parts[i]));
  return value;
}

Value Evaluator::evaluate_logic(const Expr& expr) {
  bool settled = true;
  Value value;
  for (const Expr& operand : expr.children) {
    value = evaluate(operand);
    if (&operand == &expr.children.back()) break;
    settled = settled && is_settled_test(value);
    if (truth_of(value) == (expr.kind == Kind::kOr)) break;
  }
  if (!settled) value.setting = unsettled_setting(value);
  return value;
}

Value Evaluator::evaluate_comparison(const Expr& expr) {
  Value left = evaluate(expr.children[0]);
  Value result;
  for (size_t i = 1; i < expr.children.size() && (i == 1 || truth_of(result)); ++i) {
    Value right = evaluate(expr.children[i]);
    if (right.boolean() != nullptr) note_test_of(left);
    result = chosen_by(result, operate_on(expr.children[i].lead, left, right));
    left = std::move(right);
  }
  return result;
}

Call Evaluator::arguments_of(const Expr& step) {
  Call call;
  call.written = &step;
  for (const Expr& argument : step.children) {
    Value value = evaluate(argument);
    if (argument.lead.empty()) {
      call.positional.push_back(std::move(value));
    } else if (argument.lead.starts_with('*')) {
      inspect(value);
      spread(value, argument.lead == "**", call);
    } else {
      call.keywords.push_back({Value::of_text(DerivedText(argument.lead, argument.lead)), std::move(value)});
    }
  }
  return call;
}

Value Evaluator::evaluate_chain(const Expr& chain, const Value* caller) {
  const std::vector<Expr>& steps = chain.children;
  Value value = evaluate(steps[0]);
  for (size_t i = 1; i < steps.size(); ++i) {
    spend();
    const bool is_method = steps[i].kind == Kind::kAttribute && i + 1 < steps.size() &&
                           steps[i + 1].kind == Kind::kCall && value.object() == nullptr;
    if (is_method) {
      const std::string_view name = steps[i].name;
      const Call arguments = arguments_of(steps[++i]);
      inspect(value);
      inspect(arguments);
      value = call_method(*this, value, name, arguments);
    } else if (steps[i].kind == Kind::kCall) {
      Call arguments = arguments_of(steps[i]);
      if (caller != nullptr && i + 1 == steps.size()) arguments.add("caller", *caller);
      value = call(value, arguments);
    } else {
      value = apply_step(value, steps[i]);
    }
  }
  return value;
}

Value Evaluator::apply_step(const Value& value, const Expr& step) {
  if (step.kind != Kind::kAttribute || value.dict() == nullptr) inspect(value);
  if (step.kind == Kind::kAttribute) return attribute_of(value, step.name);
  const Call arguments = arguments_of(step);
  inspect(arguments);
  switch (step.kind) {
    case Kind::kIndex: return item_at(value, arguments.positional[0]);
    case Kind::kSlice: return slice_of(value, arguments);
    case Kind::kFilter:
      // These only mark a value for the YAML reader, and do nothing in a model.
      if (!reads_yaml && (step.name == "as_bool" || step.name == "as_number" || step.name == "as_native" ||
                          step.name == "as_text"))
        return value;
      return apply_filter(*this, step.name, value, arguments);
    case Kind::kTest: return apply_test(step.name, value, arguments);
    default: return opposite(apply_test(step.name, value, arguments));
  }
}

}  // namespace prunelint::jinja
