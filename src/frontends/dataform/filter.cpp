#include "frontends/dataform/filter.h"

#include <algorithm>
#include <vector>

#include "analysis/names/resolve.h"
#include "analysis/values/point.h"
#include "syntax/parser.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint::dataform {
namespace {

using ast::Compare;
using ast::Expr;
using ast::Kind;
using Fault = ConfigFault::Kind;

// A condition with its syntax tree.
class Condition {
 public:
  explicit Condition(const DerivedText& condition) : text(script_for(condition)), parser_(text.text()) {
    const ast::Statement* statement = parser_.next();
    const auto* set = statement != nullptr ? std::get_if<ast::SetVariables>(&statement->body) : nullptr;
    if (set != nullptr) root = set->value;
  }

  const DerivedText text;
  const Expr* root = nullptr;  // null if it does not parse

 private:
  static DerivedText script_for(const DerivedText& condition) {
    DerivedText script("set filter = ");
    script.copy_from(condition);
    return script;
  }

  ScriptParser parser_;
};

bool is_alias(std::string_view name) {
  return same_name(name, "T") || same_name(name, "S") || same_name(name, "DATAFORM_DEST") ||
         same_name(name, "DATAFORM_SOURCE");
}

// The part of an expression that its text starts with.
const Expr& leftmost(const Expr* expr) {
  while (!expr->children.empty() && expr->children[0]->source.data() == expr->source.data())
    expr = expr->children[0];
  return *expr;
}

const Expr* bare_column(const Expr& expr, const Expr& first, std::string_view pre_operations) {
  if (expr.kind == Kind::kName && expr.path.size() == 1 && &expr != &first && !expr.traits.hole &&
      find_name(pre_operations, expr.text).empty())
    return &expr;
  for (const Expr* child : expr.children) {
    if (const Expr* found = bare_column(*child, first, pre_operations)) return found;
  }
  return nullptr;
}

bool names_another_column(const Expr& expr, std::string_view column, std::string_view pre_operations) {
  if (expr.kind == Kind::kName && !same_name(expr.path.back(), column) &&
      find_name(pre_operations, expr.path[0]).empty())
    return true;
  return std::ranges::any_of(
      expr.children, [&](const Expr* child) { return names_another_column(*child, column, pre_operations); });
}

// A column, perhaps as a date or cut to a grain.
struct Side {
  const Expr* name = nullptr;
  bool as_date = false;
  bool is_cut = false;
  std::string_view zone;
};

Side side_of(const Expr& expr) {
  const auto is_column = [](const Expr& each) {
    return each.kind == Kind::kName &&
           (each.path.size() == 1 || (each.path.size() == 2 && is_alias(each.path[0])));
  };
  if (is_column(expr)) return {&expr};
  if (expr.children.empty() || !is_column(expr[0]) || expr.safe) return {};
  const bool is_date =
      (expr.kind == Kind::kCast && expr.type == Type::kDate) ||
      (expr.calls(Builtin::kConstruct) && expr.function.family == Type::kDate && expr.arity < 3);
  if (is_date)
    return {expr.children[0], true, false, expr.children.size() > 1 ? expr[1].source : std::string_view()};
  return expr.calls(Builtin::kTruncate) && expr.arity == 2 ? Side{expr.children[0], false, true} : Side();
}

struct Bounds {
  Side side;
  const Expr* low = nullptr;
  const Expr* high = nullptr;
  bool is_exact = true;

  // False for a test that is no bound on the same column.
  bool add(const Expr& test) {
    const bool is_range = test.kind == Kind::kBetween && !test.negated;
    if (!is_range &&
        (test.kind != Kind::kCompare || test.compare > Compare::kGe || test.compare == Compare::kNe))
      return false;
    const bool flipped = !is_range && side_of(test[0]).name == nullptr;
    const Side own = side_of(test[flipped ? 1 : 0]);
    if (own.name == nullptr ||
        (side.name != nullptr &&
         (!same_name(side.name->path.back(), own.name->path.back()) || side.as_date != own.as_date)))
      return false;
    side = own;
    const bool is_equal = !is_range && test.compare == Compare::kEq;
    const bool is_low = (test.compare == Compare::kGt || test.compare == Compare::kGe) != flipped;
    const bool sets_low = is_range || is_equal || is_low;
    const bool sets_high = is_range || is_equal || !is_low;
    if ((sets_low && low != nullptr) || (sets_high && high != nullptr)) return false;
    if (sets_low) low = test.children[flipped ? 0 : 1];
    if (sets_high) high = test.children[is_range ? 2 : (flipped ? 0 : 1)];
    is_exact = is_exact && !own.is_cut &&
               (is_range || (test.compare != Compare::kGt && test.compare != Compare::kLt));
    return true;
  }
};

std::optional<ConfigFault> fault_at_start(const Expr& first) {
  const std::string start = excerpt(first.source, 30);
  if (first.kind == Kind::kName && first.path.size() > 1 && is_alias(first.path[0]) && !first.parenthesized)
    return ConfigFault{Fault::kFilterHasAlias, {}, start};
  if ((first.kind == Kind::kName || first.kind == Kind::kHole) && !first.parenthesized) return std::nullopt;
  return ConfigFault{Fault::kFilterStartsWithNoColumn, {}, start};
}

}  // namespace

std::optional<ConfigFault> pasting_fault(std::string_view filter, std::string_view pre_operations,
                                         bool is_keyed) {
  if (filter.find("${") != std::string_view::npos) return ConfigFault{Fault::kPlaceholderInQuotes};
  const Condition condition((DerivedText(filter)));
  if (condition.root == nullptr) {
    const bool has_hole = filter.find("{{") != std::string_view::npos;
    return has_hole ? std::nullopt : std::optional(ConfigFault{Fault::kUnparsableFilter});
  }
  const Expr& first = leftmost(condition.root);
  if (std::optional<ConfigFault> fault = fault_at_start(first)) return fault;
  if (const Expr* column = is_keyed ? bare_column(*condition.root, first, pre_operations) : nullptr)
    return ConfigFault{Fault::kAmbiguousInFilter, {}, std::string(column->text)};
  if (condition.root->kind != Kind::kOr) return std::nullopt;
  return ConfigFault{is_keyed ? Fault::kOrEscapesKey : Fault::kOrEscapesPartitions};
}

bool is_or_on(std::string_view filter, std::string_view column, std::string_view pre_operations) {
  const Condition condition((DerivedText(filter)));
  return condition.root != nullptr && condition.root->kind == Kind::kOr &&
         !names_another_column(*condition.root, column, pre_operations);
}

std::string ambiguous_column(std::string_view predicate, std::string_view pre_operations) {
  const Condition condition((DerivedText(predicate)));
  const Expr* column =
      condition.root != nullptr ? bare_column(*condition.root, Expr(), pre_operations) : nullptr;
  return column != nullptr ? std::string(column->text) : "";
}

std::optional<PortableFilter> portable_filter(const DerivedText& predicate, Type type, bool upper_case) {
  const Condition condition(predicate);
  if (condition.root == nullptr) return std::nullopt;
  const std::vector<const Expr*> tests = conjuncts(condition.root);
  PortableFilter result;
  const auto add = [&](std::string_view words) { result.text.substitute(keyword(words, !upper_case), {}); };
  const auto copy = [&](std::string_view part) { result.text.copy_from(condition.text, part); };
  const auto add_column = [&](const Expr& name) {
    copy(name.source.substr(name.path.size() == 1 ? 0 : name.source.find('.') + 1));
  };

  const Expr& only = *tests[0];
  const bool is_plain_test = only.kind == Kind::kCompare || only.kind == Kind::kBetween ||
                             only.kind == Kind::kInList || only.kind == Kind::kInArray ||
                             only.kind == Kind::kIsNull;
  if (tests.size() == 1 && is_plain_test && side_of(only[0]).name == only.children[0] &&
      !only[0].parenthesized) {
    const std::string_view rest(only[0].source.data() + only[0].source.size(),
                                only.source.data() + only.source.size());
    add_column(only[0]);
    copy(only.parenthesized ? rest.substr(0, rest.rfind(')')) : rest);
    return result;
  }
  Bounds bounds;
  if (!std::ranges::all_of(tests, [&bounds](const Expr* test) { return bounds.add(*test); }) ||
      bounds.low == nullptr || bounds.side.name->parenthesized)
    return std::nullopt;
  const bool keeps_high = bounds.high != nullptr && !bounds.side.as_date && !bounds.side.is_cut;
  result.is_exact = bounds.is_exact && (keeps_high || bounds.high == nullptr);
  add_column(*bounds.side.name);
  add(keeps_high ? " BETWEEN " : " >= ");
  const bool converts = bounds.side.as_date && type != Type::kDate;
  if (converts) add(type == Type::kDatetime ? "DATETIME(" : "TIMESTAMP(");
  copy(bounds.low->source);
  if (converts && !bounds.side.zone.empty()) {
    add(", ");
    copy(bounds.side.zone);
  }
  if (converts) add(")");
  if (converts && type == Type::kUnknown)
    result.condition = formatted("`{}` is a TIMESTAMP", bounds.side.name->path.back());
  if (keeps_high) {
    add(" AND ");
    copy(bounds.high->source);
  }
  return result;
}

}  // namespace prunelint::dataform
