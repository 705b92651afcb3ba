#include "analysis/script/folding.h"

#include <algorithm>

#include "analysis/names/resolve.h"
#include "syntax/string_literal.h"
#include "text/format.h"

namespace prunelint {
namespace {

using ast::Expr;
using ast::Kind;
using Known = std::optional<Scalar>;

// Options are short, and a longer text would be copied at each use.
constexpr size_t kLongestScalar = size_t{16} << 10;

Scalar truth(bool holds) { return {Scalar::Kind::kBool, holds ? "true" : "false"}; }

bool is_null(const Known& value) { return value && value->kind == Scalar::Kind::kNull; }

Known negation(const Known& value) {
  return value && value->kind == Scalar::Kind::kBool ? truth(!value->is_true()) : value;
}

// Evaluates an AND if `decisive` is false, and an OR if it is true.
Known junction(const std::vector<Known>& terms, bool decisive) {
  if (std::ranges::find(terms, Known(truth(decisive))) != terms.end()) return truth(decisive);
  if (std::ranges::find(terms, Known()) != terms.end()) return std::nullopt;
  return std::ranges::any_of(terms, is_null) ? Scalar() : truth(!decisive);
}

Known cast_to(Type type, const Known& value) {
  if (!value || is_null(value)) return value;
  const std::string text = lower_case(value->text);
  if (type == Type::kString) return Scalar{Scalar::Kind::kText, value->text};
  if (type == Type::kBool && (text == "true" || text == "false")) return truth(text == "true");
  const std::optional<int64_t> number = type == Type::kInt64 ? parse_integer(text) : std::nullopt;
  return number ? Known({Scalar::Kind::kInteger, std::to_string(*number)}) : std::nullopt;
}

bool is_call_of(const Expr& expr, std::initializer_list<std::string_view> names) {
  const std::string name = lower_case(expr.kind == Kind::kCall ? expr.text : "");
  return expr.arity > 0 && std::ranges::find(names, name) != names.end();
}

class Folder {
 public:
  Folder(Context& context, Scope& scope) : context_(context), scope_(scope) {}

  Known value(const Expr& expr) {
    const Descent descent(context_.graph);
    const auto signed_as_written = [&expr](const Known& result) {
      return expr.negated ? negation(result) : result;
    };
    switch (expr.kind) {
      case Kind::kNull: return Scalar();
      case Kind::kBool: return truth(!expr.negated);
      case Kind::kInteger: return cast_to(Type::kInt64, Scalar{Scalar::Kind::kText, std::string(expr.text)});
      case Kind::kString: return literal(expr);
      case Kind::kName: return variable(expr);
      case Kind::kCast: return expr.children.size() == 1 ? cast_to(expr.type, value(expr[0])) : std::nullopt;
      case Kind::kCall: return call(expr);
      case Kind::kNot: return negation(value(expr[0]));
      case Kind::kAnd:
      case Kind::kOr: return junction(values(expr.children), expr.kind == Kind::kOr);
      case Kind::kCompare: return comparison(expr);
      case Kind::kInList: return signed_as_written(membership(expr));
      case Kind::kIsNull:
      case Kind::kIsBool: return signed_as_written(identity_test(expr));
      default: return std::nullopt;
    }
  }

  // Returns the expression's text, with 0 for each part that is only known at run time.
  std::string outline(const Expr& expr) {
    std::string text;
    if (expr.calls(Builtin::kConcat) ||
        (expr.kind == Kind::kArithmetic && expr[1].op == ast::Operator::kConcat)) {
      for (const Expr* part : expr.children) text += outline(*part);
      return text;
    }
    if (!expr.calls(Builtin::kFormat) || expr.arity == 0)
      return value(expr).value_or(Scalar{Scalar::Kind::kText, "0"}).text;
    text = outline(expr[0]);
    for (size_t at = text.find('%'), next = 1; at != std::string::npos && next < expr.arity; ++next) {
      const std::string argument = outline(expr[next]);
      at = text.replace(at, 2, argument).find('%', at + argument.size());
    }
    return text;
  }

 private:
  std::vector<Known> values(ast::List<const Expr*> list) {
    std::vector<Known> result;
    for (const Expr* each : list) result.push_back(value(*each));
    return result;
  }

  static Known literal(const Expr& expr) {
    const bool is_json = same_name(expr.source.substr(0, 4), "json");
    if (expr.templated || (expr.type != Type::kUnknown && !is_json) || expr.text.size() > kLongestScalar)
      return std::nullopt;
    DerivedText text;
    append_string_value(expr, text);
    return Scalar{Scalar::Kind::kText, std::string(text.text())};
  }

  Known variable(const Expr& name) {
    const Binding& binding = resolve(context_.graph, name, scope_);
    if (binding.variable == nullptr) return std::nullopt;
    const Known& whole = binding.variable->scalar;
    if (!binding.is_part || !whole) return whole;
    return member_of_json(*whole, name.path.subspan(1));
  }

  Known comparison(const Expr& expr) {
    if (expr.compare != ast::Compare::kEq && expr.compare != ast::Compare::kNe) return std::nullopt;
    const Known equal = equality_of(value(expr[0]), value(expr[1]));
    return expr.compare == ast::Compare::kEq ? equal : negation(equal);
  }

  Known membership(const Expr& expr) {
    const Known sought = value(expr[0]);
    std::vector<Known> matches = values(expr.children.subspan(1));
    for (Known& each : matches) each = equality_of(sought, each);
    return junction(matches, true);
  }

  Known identity_test(const Expr& expr) {
    const Known tested = value(expr[0]);
    if (!tested) return std::nullopt;
    return truth(*tested == (expr.kind == Kind::kIsNull ? Scalar() : truth(same_name(expr.text, "TRUE"))));
  }

  Known call(const Expr& expr) {
    std::vector<Known> given = values(expr.children.first(expr.arity));
    if (expr.calls(Builtin::kCoalesce)) {
      const auto first = std::ranges::find_if_not(given, is_null);
      return first != given.end() ? *first : Scalar();
    }
    if (given.empty() || std::ranges::find(given, Known()) != given.end()) return std::nullopt;
    if (expr.calls(Builtin::kIf) && given.size() == 3) return given[given[0]->is_true() ? 1 : 2];
    Scalar& first = *given[0];
    if (is_call_of(expr, {"parse_json"})) return first;
    if (is_call_of(expr, {"json_value", "json_extract_scalar"}))
      return scalar_in_json(first, given.size() > 1 ? given[1]->text : "$");
    if (is_call_of(expr, {"string", "lax_string"}) && given.size() == 1) return scalar_in_json(first, "$");
    if (is_call_of(expr, {"bool", "lax_bool"})) return cast_to(Type::kBool, scalar_in_json(first, "$"));
    if (is_call_of(expr, {"int64", "lax_int64"})) return cast_to(Type::kInt64, scalar_in_json(first, "$"));
    const bool is_ascii =
        std::ranges::all_of(first.text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
    if (!is_call_of(expr, {"lower", "upper"}) || !is_ascii) return std::nullopt;
    first.text = same_name(expr.text, "lower") ? lower_case(first.text) : upper_case(first.text);
    return first;
  }

  Context& context_;
  Scope& scope_;
};

}  // namespace

std::optional<Scalar> folded(Context& context, const Expr& expr, Scope& scope) {
  return Folder(context, scope).value(expr);
}

std::optional<Scalar> equality_of(const std::optional<Scalar>& a, const std::optional<Scalar>& b) {
  if (is_null(a) || is_null(b)) return Scalar();
  return a && b && a->kind == b->kind ? Known(truth(a == b)) : std::nullopt;
}

bool asks_for_full_run(Context& context, const Expr& expr, Scope& scope) {
  constexpr std::string_view kKey = "run_mode";
  if (is_call_of(expr, {"to_json", "to_json_string", "parse_json"}))
    return asks_for_full_run(context, expr[0], scope);
  Folder folder(context, scope);
  Known mode;
  if (is_call_of(expr, {"json_object"})) {
    for (size_t key = 0; key + 1 < expr.arity; key += 2) {
      if (folder.value(expr[key]).value_or(Scalar()).text == kKey) mode = folder.value(expr[key + 1]);
    }
  } else if (expr.fields != nullptr) {
    const auto field = static_cast<size_t>(std::ranges::find(*expr.fields, kKey) - expr.fields->begin());
    if (field < expr.fields->size() && expr.fields->size() == expr.children.size())
      mode = folder.value(expr[field]);
  } else {
    mode = scalar_in_json({Scalar::Kind::kText, folder.outline(expr)}, formatted("$.{}", kKey));
  }
  return mode && same_name(mode->text, "full");
}

}  // namespace prunelint
