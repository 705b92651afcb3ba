#include <cstdlib>

#include "analysis/names/lineage.h"
#include "analysis/names/types.h"
#include "analysis/windows/constants.h"

namespace prunelint {
namespace {

using ast::Expr;
using TransformKind = Transform::Kind;

// Appends the transforms of one layer. Each step returns whether it could.
class LayerReader {
 public:
  LayerReader(Context& context, const Layer& layer, Type input)
      : context_(context), expr_(*layer.expr), scope_(*layer.scope), type_(input) {}

  std::optional<Transforms> read() && {
    bool understood = false;
    switch (expr_.kind) {
      case ast::Kind::kCall: understood = expr_.over == nullptr && call(); break;
      case ast::Kind::kCast: understood = expr_.children.size() == 1 && cast(); break;
      case ast::Kind::kExtract: understood = same_name(expr_.text, "DATE") && convert(Type::kDate, 1); break;
      case ast::Kind::kArithmetic: understood = sum(); break;
      default: break;
    }
    return understood ? std::optional(std::move(transforms_)) : std::nullopt;
  }

 private:
  Transform& add(TransformKind kind, Type likely_input, Type to) {
    const bool assumed = type_ == Type::kUnknown;
    Transform& transform = transforms_.emplace_back(Transform{kind, assumed ? likely_input : type_, to});
    transform.assumed = assumed;
    if (to == Type::kUnknown) transform.to = transform.from;
    if (to != Type::kUnknown) type_ = to;
    return transform;
  }

  bool takes_times() const { return type_ == Type::kUnknown || is_temporal(type_); }

  std::optional<std::string> zone_at(size_t position) {
    if (position >= expr_.children.size()) return std::string();
    const Expr& zone = expr_[position];
    if (zone.kind == ast::Kind::kString && zone.type == Type::kUnknown && !zone.templated) {
      return parse_utc_offset(zone.text) == 0 ? std::string() : std::string(zone.text);
    }
    const Type type = type_of(context_.graph, zone, scope_);
    if (type != Type::kString && type != Type::kUnknown) return std::nullopt;
    if (dependence_of(context_.graph, zone, scope_) != Dependence::kConstant) return std::nullopt;
    return "?" + std::to_string(evaluate(context_, zone, scope_).identity());
  }

  bool convert(Type to, size_t zone_position) {
    const std::optional<std::string> zone = zone_at(zone_position);
    if (!zone || !takes_times()) return false;
    if (type_ == to) return zone->empty();
    add(TransformKind::kConvert, to == Type::kTimestamp ? Type::kDatetime : Type::kTimestamp, to).zone =
        *zone;
    return true;
  }

  bool shift(const Expr& interval, int64_t sign, Type family, Type to) {
    if (interval.kind != ast::Kind::kInterval || !takes_times()) return false;
    const std::optional<TimeUnit> part = grain_named(interval.text);
    const std::optional<int64_t> count = integer_value(context_, interval[0], scope_);
    if (!part || !count) return false;
    const bool in_months = *part >= TimeUnit::kMonth;
    const int64_t unit = in_months ? months_in(*part) : length_of(*part);
    if (std::abs(*count) > (in_months ? 120'000 : kAllTime) / unit) return false;
    if (family == Type::kDate && *part < TimeUnit::kDay) family = Type::kTimestamp;
    if (type_ == Type::kDate && to == Type::kUnknown && *part < TimeUnit::kDay) return false;
    if (type_ == Type::kDate && to == Type::kDatetime) add(TransformKind::kConvert, type_, to);
    add(in_months ? TransformKind::kMonths : TransformKind::kShift, family, Type::kUnknown).amount =
        sign * *count * unit;
    return true;
  }

  bool sum() {
    for (const Expr* term : expr_.children.subspan(1)) {
      if (term->op != ast::Operator::kPlus && term->op != ast::Operator::kMinus) return false;
      const int64_t sign = term->op == ast::Operator::kPlus ? 1 : -1;
      if (term->kind == ast::Kind::kInterval) {
        if (!shift(*term, sign, Type::kTimestamp, Type::kDatetime)) return false;
        continue;
      }
      const std::optional<int64_t> count = integer_value(context_, *term, scope_);
      const int64_t unit = type_ == Type::kInt64 ? 1 : kDay;
      if (!count || std::abs(*count) > kAllTime / unit || (type_ != Type::kInt64 && !takes_times()))
        return false;
      add(TransformKind::kShift, Type::kDate, Type::kUnknown).amount = sign * *count * unit;
    }
    return true;
  }

  bool truncate() {
    if (expr_.arity < 2) return false;
    const std::optional<TimeUnit> grain = grain_named(expr_[1].text);
    const std::optional<std::string> zone = zone_at(2);
    if (!grain || !zone || !takes_times()) return false;
    if (!zone->empty()) {
      type_ = Type::kTimestamp;
      add(TransformKind::kConvert, type_, *grain >= TimeUnit::kDay ? Type::kDate : Type::kDatetime).zone =
          *zone;
    }
    add(TransformKind::kFloor, expr_.function.family, Type::kUnknown).grain = *grain;
    if (!zone->empty()) add(TransformKind::kConvert, type_, Type::kTimestamp).zone = *zone;
    return true;
  }

  bool text(TransformKind kind, std::string_view pattern, Type from, Type to) {
    const std::optional<TimeFormat> format = TimeFormat::from(pattern);
    if (!format || (from == Type::kDate && format->grain < TimeUnit::kDay)) return false;
    add(kind, from, to).format = *format;
    return true;
  }

  bool format_or_parse() {
    const Type family = expr_.function.family;
    if (expr_.arity < 2 || expr_[0].kind != ast::Kind::kString) return false;
    if (expr_.calls(Builtin::kParseTime)) {
      type_ = Type::kString;
      return expr_.arity == 2 && text(TransformKind::kParse, expr_[0].text, Type::kString, family);
    }
    if (expr_.arity == 3 && !convert(Type::kDatetime, 2)) return false;
    return takes_times() && text(TransformKind::kFormat, expr_[0].text, family, Type::kString);
  }

  bool cast() {
    if (is_temporal(expr_.type)) return convert(expr_.type, 1);
    return expr_.type == Type::kString && type_ == Type::kDate &&
           text(TransformKind::kFormat, "%F", type_, Type::kString);
  }

  bool unix_time() {
    TimeUnit grain = expr_.function.family == Type::kDate ? TimeUnit::kDay : TimeUnit::kSecond;
    if (same_name(expr_.text, "UNIX_MILLIS")) grain = TimeUnit::kMillisecond;
    if (same_name(expr_.text, "UNIX_MICROS")) grain = TimeUnit::kMicrosecond;
    add(TransformKind::kToUnix, expr_.function.family, Type::kInt64).grain = grain;
    return true;
  }

  bool call() {
    const Type family = expr_.function.family;
    const Type widened = family == Type::kDate ? Type::kUnknown : Type::kDatetime;
    switch (expr_.function.builtin) {
      case Builtin::kConstruct: return expr_.arity <= 2 && convert(family, 1);
      case Builtin::kAdd: return expr_.arity == 2 && shift(expr_[1], 1, family, widened);
      case Builtin::kSubtract: return expr_.arity == 2 && shift(expr_[1], -1, family, widened);
      case Builtin::kTruncate: return truncate();
      case Builtin::kFormatTime:
      case Builtin::kParseTime: return format_or_parse();
      case Builtin::kToUnix: return unix_time();
      default: return false;
    }
  }

  Context& context_;
  const Expr& expr_;
  Scope& scope_;
  Type type_;
  Transforms transforms_;
};

}  // namespace

size_t main_operand(const Expr& expr) {
  return expr.calls(Builtin::kFormatTime) || expr.calls(Builtin::kParseTime) ? 1 : 0;
}

std::optional<Transforms> transforms_of(Context& context, const Layer& layer, Type input) {
  if (layer.operand != main_operand(*layer.expr) || layer.operand >= layer.expr->children.size())
    return std::nullopt;
  return LayerReader(context, layer, input).read();
}

std::optional<Transforms> transforms_of(Context& context, const WrappedColumn& carrier) {
  Transforms all;
  Type type = carrier.type;
  for (const Layer& layer : carrier.layers) {
    const std::optional<Transforms> own = transforms_of(context, layer, type);
    if (!own) return std::nullopt;
    for (const Transform& transform : *own) {
      if (!transform.assumed || transform.from != transform.to) type = transform.to;
      all.push_back(transform);
    }
  }
  return all;
}

}  // namespace prunelint
