// Evaluates terms as BigQuery would.
#include <algorithm>

#include "text/ascii.h"
#include "verify/operations.h"

namespace prunelint::verify {
namespace {

using ast::Compare;
using ast::Kind;
using enum Value::State;

Value truth(bool holds) { return {kKnown, Type::kBool, holds ? 1 : 0}; }

Value negated(Value value, bool negates = true) {
  if (negates) value.number = 1 - value.number;
  return value;
}

// AND, or OR if `decisive` is true.
Value joined(const Value& a, const Value& b, bool decisive) {
  const Value::State worst = std::max(a.state, b.state);
  const auto decides = [decisive](const Value& each) {
    return each.state == kKnown && each.is_true() == decisive;
  };
  if (worst < kFails && (decides(a) || decides(b))) return truth(decisive);
  return {worst, Type::kBool, decisive ? 0 : 1};
}

Micros unix_unit(const ast::Expr& call) {
  if (call.function.family == Type::kDate) return kDay;
  const std::string name = upper_case(call.text);
  return name.ends_with("MICROS") ? 1 : (name.ends_with("MILLIS") ? 1'000 : kSecond);
}

class Evaluation {
 public:
  Evaluation(const Term& term, World& world) : term_(term), node_(*term.node), world_(world) {}

  Value run() {
    switch (node_.kind) {
      case Kind::kNull: return {kNull};
      case Kind::kBool: return truth(!node_.negated);
      case Kind::kInteger: return {kKnown, Type::kInt64, parse_integer(node_.text).value_or(0)};
      case Kind::kString: return literal();
      case Kind::kCast:
        return term_.is_assignment ? coerced(operand(0), node_.type, world_)
                                   : converted(operand(0), node_.type, nullptr);
      case Kind::kExtract: return converted(operand(0), Type::kDate, zone());
      case Kind::kInterval: return operand(0);
      case Kind::kNegate: return product(operand(0), {kKnown, Type::kInt64, -1});
      case Kind::kArithmetic: return arithmetic();
      case Kind::kCall: return call();
      case Kind::kNot: return negated(operand(0));
      case Kind::kCompare: return compared(operand(0), node_.compare, operand(1));
      case Kind::kBetween: return between();
      case Kind::kIsNull: return negated(compared(operand(0), Compare::kNotDistinct, {kNull}), node_.negated);
      default: return junction();
    }
  }

 private:
  Value operand(size_t index) { return evaluate(term_[index], world_); }

  const Zone* zone() const {
    const size_t position = zone_position(node_);
    return position < node_.children.size() ? Zone::named(node_[position].text) : nullptr;
  }

  Value literal() {
    Value value = coerced({kKnown, Type::kString, 0, std::string(node_.text), true}, node_.type, world_);
    return value.state == kFails ? kRefused : value;
  }

  void unify(Value& a, Value& b) {
    const bool takes_b = a.type == Type::kUnknown || (a.is_literal && b.type != Type::kUnknown) ||
                         (a.type == Type::kDate && b.type == Type::kDatetime);
    (takes_b ? a : b) = coerced(takes_b ? a : b, takes_b ? b.type : a.type, world_);
  }

  Value compared(Value a, Compare how, Value b) {
    if (a.type != b.type) unify(a, b);
    const Value::State state = std::max(a.state, b.state);
    if (state == kNull && how >= Compare::kNotDistinct)
      return truth((a.state == b.state) == (how == Compare::kNotDistinct));
    if (state != kKnown) return {state, Type::kBool};
    const auto order = a.type == Type::kString ? a.text <=> b.text : a.number <=> b.number;
    switch (how) {
      case Compare::kLt: return truth(std::is_lt(order));
      case Compare::kLe: return truth(std::is_lteq(order));
      case Compare::kGt: return truth(std::is_gt(order));
      case Compare::kGe: return truth(std::is_gteq(order));
      default: return truth(std::is_eq(order) == (how == Compare::kEq || how == Compare::kNotDistinct));
    }
  }

  Value between() {
    const Value tested = operand(0);
    return negated(
        joined(compared(tested, Compare::kGe, operand(1)), compared(tested, Compare::kLe, operand(2)), false),
        node_.negated);
  }

  // AND, OR, or IN over a list.
  Value junction() {
    const bool is_list = node_.kind != Kind::kAnd && node_.kind != Kind::kOr;
    const Value tested = is_list ? operand(0) : Value();
    Value result = truth(node_.kind == Kind::kAnd);
    for (size_t index = is_list ? 1 : 0; index < term_.operands.size(); ++index)
      result = joined(result, is_list ? compared(tested, Compare::kEq, operand(index)) : operand(index),
                      node_.kind != Kind::kAnd);
    return negated(result, node_.negated);
  }

  static Value product(const Value& a, const Value& b) {
    if (is_temporal(a.type) || is_temporal(b.type) || a.type == Type::kString || b.type == Type::kString)
      return kRefused;
    const bool is_large = std::abs(static_cast<double>(a.number) * static_cast<double>(b.number)) > 0x1p61;
    return {std::max({a.state, b.state, is_large ? kUnknown : kKnown}), Type::kInt64,
            is_large ? 0 : a.number * b.number};
  }

  Value arithmetic() {
    Value sum = operand(0);
    for (size_t index = 1; index < term_.operands.size(); ++index) {
      const Value next = operand(index);
      const int64_t sign = node_[index].op == ast::Operator::kMinus ? -1 : 1;
      if (node_[index].op == ast::Operator::kTimes) {
        sum = product(sum, next);
      } else if (node_[index].kind == Kind::kInterval) {
        // The operator takes weeks on a TIMESTAMP, which the function does not.
        const bool is_week = term_[index].grain == TimeUnit::kSundayWeek;
        sum = moved(as_argument(sum, Type::kDatetime, world_),
                    is_week ? product(next, {kKnown, Type::kInt64, 7}) : next,
                    is_week ? TimeUnit::kDay : *term_[index].grain, sign);
      } else if (sum.type == Type::kDate || sum.is_literal) {
        sum = moved(coerced(sum, Type::kDate, world_), next, TimeUnit::kDay, sign);
      } else {
        const Value left = product(sum, {kKnown, Type::kInt64, 1});
        const Value right = product(next, {kKnown, Type::kInt64, sign});
        sum = {std::max(left.state, right.state), sum.type, left.number + right.number};
      }
    }
    return sum;
  }

  // COALESCE, LEAST and GREATEST.
  Value picked() {
    Value result = operand(0);
    for (size_t index = 1; index < node_.arity; ++index) {
      Value next = operand(index);
      if (result.type != next.type) unify(result, next);
      const Value::State worst = std::max(result.state, next.state);
      if (node_.calls(Builtin::kCoalesce) && worst < kFails) {
        if (result.state == kNull) result = next;
      } else if (worst != kKnown) {
        result.state = worst;
      } else if (compared(next, same_name(node_.text, "LEAST") ? Compare::kLt : Compare::kGt, result)
                     .is_true()) {
        result = next;
      }
    }
    return result;
  }

  Value call() {
    const Type family = node_.function.family;
    const auto argument = [&](size_t index) { return as_argument(operand(index), family, world_); };
    switch (node_.function.builtin) {
      case Builtin::kCurrent:
        return converted(
            {kKnown, Type::kTimestamp, world_.clock + (term_.statement == world_.latest ? world_.lag : 0)},
            family, zone());
      case Builtin::kConstruct: return converted(operand(0), family, zone());
      case Builtin::kAdd: return moved(argument(0), operand(1), *term_[1].grain, 1);
      case Builtin::kSubtract: return moved(argument(0), operand(1), *term_[1].grain, -1);
      case Builtin::kTruncate: return truncated(argument(0), *term_.grain, zone());
      case Builtin::kFormatTime: return formatted_time(argument(1), node_[0].text, zone());
      case Builtin::kParseTime: return parsed_time(operand(1), node_[0].text, family);
      case Builtin::kDifference: {
        Value later = argument(0);
        Value earlier = argument(1);
        if (later.type != earlier.type) unify(later, earlier);
        return difference(later, earlier, *term_.grain);
      }
      case Builtin::kToUnix: {
        const Value time = coerced(operand(0), family, world_);
        const Micros unit = unix_unit(node_);
        return {time.state, Type::kInt64, (time.number / unit) - (time.number % unit < 0 ? 1 : 0)};
      }
      case Builtin::kFromUnix: {
        const Value time = product(operand(0), {kKnown, Type::kInt64, unix_unit(node_)});
        return time_value(time.state, family, time.number);
      }
      default: return picked();
    }
  }

  const Term& term_;
  const ast::Expr& node_;
  World& world_;
};

bool is_plain_string(const ast::Expr& expr) {
  return expr.kind == Kind::kString && !expr.templated && expr.type == Type::kUnknown;
}

bool is_interval(const ast::Expr& expr) {
  return expr.kind == Kind::kInterval && grain_named(expr.text) && expr[0].kind != Kind::kString;
}

bool is_understood_call(const ast::Expr& call) {
  if (call.over != nullptr || call.children.size() != call.arity) return false;
  switch (call.function.builtin) {
    case Builtin::kCurrent: return is_temporal(call.function.family);
    case Builtin::kConstruct: return call.arity == 1 || call.arity == 2;
    case Builtin::kAdd:
    case Builtin::kSubtract: return call.arity == 2 && is_interval(call[1]);
    case Builtin::kTruncate: return call.arity >= 2 && grain_named(call[1].text);
    case Builtin::kDifference: return call.arity == 3 && grain_named(call[2].text);
    case Builtin::kFormatTime: return call.arity >= 2 && is_plain_string(call[0]);
    case Builtin::kParseTime: return call.arity == 2 && is_plain_string(call[0]);
    case Builtin::kToUnix:
    case Builtin::kFromUnix:
    case Builtin::kCoalesce:
    case Builtin::kLeastOrGreatest: return call.arity >= 1;
    default: return false;
  }
}

}  // namespace

size_t zone_position(const ast::Expr& call) {
  if (call.calls(Builtin::kCurrent)) return 0;
  if (call.kind == Kind::kExtract || call.calls(Builtin::kConstruct)) return 1;
  return call.calls(Builtin::kTruncate) || call.calls(Builtin::kFormatTime) ? 2 : call.children.size();
}

bool is_understood(const ast::Expr& expr) {
  if (const size_t zone = zone_position(expr);
      zone < expr.children.size() &&
      (!is_plain_string(expr[zone]) || Zone::named(expr[zone].text) == nullptr))
    return false;
  switch (expr.kind) {
    case Kind::kInteger: return parse_integer(expr.text).has_value();
    case Kind::kString:
      return !expr.templated &&
             (expr.type == Type::kUnknown || (is_temporal(expr.type) && parse_time(expr.text)));
    case Kind::kCall: return is_understood_call(expr);
    case Kind::kCast:
      return expr.children.size() == 1 && (is_temporal(expr.type) || expr.type == Type::kString);
    case Kind::kExtract: return same_name(expr.text, "DATE");
    case Kind::kInterval: return is_interval(expr);
    case Kind::kArithmetic:
      return std::ranges::all_of(expr.children.subspan(1), [](const ast::Expr* term) {
        return term->op <= ast::Operator::kTimes && (term->kind != Kind::kInterval || is_interval(*term));
      });
    default:
      return expr.kind <= Kind::kBool || (expr.kind >= Kind::kNegate && expr.kind <= Kind::kInList) ||
             expr.kind == Kind::kIsNull;
  }
}

Value evaluate(const Term& term, World& world) {
  if (term.leaf != nullptr) return term.leaf->value;
  if (term.node == nullptr) return {};
  if (!term.varies_by_row && term.world == world.number) return term.value;
  Value value = Evaluation(term, world).run();
  if (term.node->safe && value.state == kFails) value.state = kNull;
  if (term.varies_by_row) return value;
  term.world = world.number;
  return term.value = value;
}

}  // namespace prunelint::verify
