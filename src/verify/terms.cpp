// Turns expressions into terms.
#include <algorithm>
#include <bit>
#include <utility>

#include "text/ascii.h"
#include "verify/rows.h"

namespace prunelint::verify {
namespace {

using ast::Expr;
using ast::Kind;

uint64_t blended(uint64_t hash, uint64_t value) { return (std::rotl(hash, 23) ^ value) * 0x9E3779B97F4A7C15; }

bool is_unknown(const Term& term) { return term.node == nullptr && term.leaf == nullptr; }

// The type that an expression has whatever its operands are.
Type fixed_type(const Expr& expr) {
  if (expr.kind == Kind::kCast || expr.kind == Kind::kString) return expr.type;
  const bool names_its_type = expr.calls(Builtin::kCurrent) || expr.calls(Builtin::kConstruct) ||
                              expr.calls(Builtin::kLastDay) || expr.calls(Builtin::kParseTime);
  if (names_its_type) return expr.function.family;
  if (expr.kind == Kind::kParameter && same_name(expr.text, "@run_date")) return Type::kDate;
  return expr.kind == Kind::kParameter && same_name(expr.text, "@run_time") ? Type::kTimestamp
                                                                            : Type::kUnknown;
}

}  // namespace

const Term& Rows::leaf(Leaf made, uint64_t identity) {
  const bool is_column = made.is_column;
  const auto known = is_column ? inputs_.end() : inputs_.find(identity);
  if (known != inputs_.end()) return *known->second;
  const Term& term = terms_.emplace_back(
      Term{.leaf = &leaves_.emplace_back(std::move(made)), .identity = identity, .varies_by_row = is_column});
  if (!is_column) inputs_[identity] = &term;
  return term;
}

const Term& Rows::combined(const Expr& shape, std::vector<const Term*> operands) {
  Term& term = terms_.emplace_back(Term{&shapes_.emplace_back(shape), std::move(operands)});
  term.identity = blended(std::hash<std::string_view>()(shape.text), static_cast<uint64_t>(shape.kind));
  for (const Term* operand : term.operands) {
    term.identity = blended(term.identity, operand->identity);
    term.varies_by_row = term.varies_by_row || operand->varies_by_row || is_unknown(*operand);
    term.size += operand->size;
  }
  // Terms share their parts, so their size can double with each step.
  steps_ += term.size / 16;
  return term;
}

const Term& Rows::assigned(const Term* value, Type type) {
  if (!is_temporal(type) && type != Type::kInt64) return *value;
  combined({.kind = Kind::kCast, .type = type}, {value});
  terms_.back().is_assignment = true;
  return terms_.back();
}

const Term* Rows::variable(std::string_view name, const Moment& moment) {
  std::vector<const Event*> doubts;
  const Event* event = moment.latest;
  for (; event != nullptr && (event->kind != Event::Kind::kVariable || !same_name(event->name, name));
       event = event->before) {
    const Step step(*this);
    if (event->kind == Event::Kind::kDoubt) doubts.push_back(event);
  }
  if (event == nullptr) return nullptr;
  std::erase_if(doubts, [event](const Event* doubt) { return doubt->since > event->statement; });
  if (doubts.empty() && event->value != nullptr) {
    const Term& value = term(*event->value, add_scope({moment_before(*event)}));
    if (!value.varies_by_row && !is_unknown(value)) return &assigned(&value, event->type);
  }
  return &leaf({false, name, event->type == Type::kOther ? Type::kUnknown : event->type},
               blended(hash_name(name), (doubts.empty() ? event : doubts[0])->statement));
}

const Term& Rows::named(const Expr& name, Scope& scope, Depth depth) {
  const std::string_view first = name.path[0];
  std::pair<Row*, Presence> assumed{nullptr, Presence::kAbsent};
  for (Scope* level = &scope; level != nullptr; level = level->around.outer) {
    const auto is_output = [first](const ast::SelectItem& item) { return same_name(item.alias, first); };
    if (level->outputs_of != nullptr && name.path.size() == 1 &&
        std::ranges::any_of(level->outputs_of->select->items, is_output))
      return selected(*level->outputs_of, first, std::nullopt, depth);
    for (Row* row : level->rows) {
      if (name.path.size() == 2 && same_name(row->alias, first))
        return column(*row, name.path[1], std::nullopt, depth);
    }
    const auto found = holder_of(*level, first);
    if (assumed.second == Presence::kAbsent) assumed = found;
    // A column hides a variable, but only one that is known to be there.
    if (found.second == Presence::kPresent)
      return assumed.first != nullptr && name.path.size() == 1
                 ? column(*assumed.first, first, std::nullopt, depth)
                 : terms_[0];
  }
  if (const Term* value = variable(first, scope.around.moment))
    return name.path.size() == 1 ? *value
                                 : leaf({false, name.text}, blended(value->identity, hash_name(name.source)));
  // dbt declares this variable in text of its own.
  if (assumed.second == Presence::kAbsent || same_name(first, "_dbt_max_partition"))
    return leaf({false, name.text}, hash_name(name.source));
  if (assumed.first != nullptr && name.path.size() == 1)
    return column(*assumed.first, first, std::nullopt, depth);
  // Whichever of the rows has it, the name means one column throughout the scope.
  if (name.path.size() > 1 || scope.rows.empty() || std::ranges::any_of(scope.rows, &Row::may_be_missing))
    return terms_[0];
  const Term*& unplaced = scope.rows[0]->columns["." + lower_case(first)];
  if (unplaced == nullptr) unplaced = &leaf({true, first}, leaves_.size());
  return *unplaced;
}

const Term& Rows::element_of(const Expr& array, Scope& scope) {
  if (array.kind == Kind::kArray && !array.children.empty())
    return term(array[choose(array.children.size())], scope);
  if (!array.calls(Builtin::kGenerateDates) || array.arity < 2)
    return term(array, scope).varies_by_row ? terms_[0] : leaf({}, term(array, scope).identity + 1);
  const Term& element = leaf({true, {}, array.function.family}, leaves_.size());
  facts.push_back(
      &combined({.kind = Kind::kBetween}, {&element, &term(array[0], scope), &term(array[1], scope)}));
  return element;
}

// An array that cannot be listed is tested as if it had one element.
const Term& Rows::membership(const Expr& test, Scope& scope, Depth depth) {
  const Expr& array = test[1];
  std::vector<const Term*> operands = {&term(test[0], scope, depth)};
  const bool is_range = array.calls(Builtin::kGenerateDates) && array.arity >= 2 && !test.negated;
  if (array.kind == Kind::kArray || is_range) {
    for (const Expr* element : is_range ? array.children.first(2) : array.children)
      operands.push_back(&term(*element, scope, depth));
  } else if (const Term& whole = term(array, scope, depth); !whole.varies_by_row && !is_unknown(whole)) {
    operands.push_back(&leaf({}, whole.identity + 1));
  } else {
    return terms_[0];
  }
  return combined({.kind = is_range ? Kind::kBetween : Kind::kInList, .negated = test.negated},
                  std::move(operands));
}

// What cannot be evaluated is an input if it is the same for every row. Equal text is one input for as long
// as nothing that it may read has changed.
const Term& Rows::opaque(const Expr& expr, Scope& scope, Depth depth) {
  const bool is_test = expr.kind >= Kind::kNot && expr.kind <= Kind::kLike;
  if (is_test || expr.kind == Kind::kExists || expr.traits.aggregate || expr.traits.window ||
      expr.calls(Builtin::kVolatile))
    return terms_[0];
  const Moment& moment = scope.around.moment;
  std::string_view text = expr.query != nullptr ? expr.query->source : expr.source;
  while (expr.parenthesized && text.starts_with('(') && text.ends_with(')'))
    text = trim(text.substr(1, text.size() - 2));
  // Letter case and spacing are a template's own, and may differ where it is written twice.
  std::string packed = lower_case(text);
  std::erase_if(packed, is_space);
  uint64_t identity = hash_name(packed);
  if (expr.query != nullptr || expr.calls(Builtin::kUserDefined) || expr.calls(Builtin::kOther))
    identity = blended(identity, moment.writes);
  if (expr.calls(Builtin::kCurrent)) identity = blended(identity, moment.statement);
  for (const Expr* child : expr.children) {
    const Term& operand = term(*child, scope, depth);
    if (operand.varies_by_row || is_unknown(operand)) return terms_[0];
    identity = blended(identity, operand.identity);
  }
  Leaf made{.name = expr.text,
            .declared = fixed_type(expr),
            .is_literal = expr.kind == Kind::kString && expr.type == Type::kUnknown};
  if (expr.kind == Kind::kScalarQuery && !inputs_.contains(identity)) {
    // Only the type of its value is needed, so its choices and conditions are set aside.
    Routes first_route;
    Routes* own_routes = std::exchange(routes_, &first_route);
    const size_t met = conditions.size();
    const Term& value = column(query_row(*expr.query, {moment, scope.around.ctes}), {}, 0);
    if (!is_unknown(value)) made.typed_like = &value;
    conditions.resize(met);
    routes_ = own_routes;
  }
  return leaf(std::move(made), identity);
}

const Term& Rows::term(const Expr& expr, Scope& scope, Depth depth) {
  const Step step(*this);
  if (expr.kind == Kind::kName && !expr.traits.hole) return named(expr, scope, depth);
  if (expr.kind == Kind::kName) return expr.path.size() == 1 ? opaque(expr, scope, depth) : terms_[0];
  if (expr.kind == Kind::kInArray) return membership(expr, scope, depth);
  // The least, the greatest or any value of a group is that of one of its rows.
  if (expr.arity > 0 &&
      (expr.calls(Builtin::kMin) || expr.calls(Builtin::kMax) || expr.calls(Builtin::kAnyValue)))
    return term(expr[0], scope, depth);
  if (!is_understood(expr)) {
    const Term& whole = opaque(expr, scope, depth);
    if (!is_unknown(whole) || depth != Depth::kAll) return whole;
    if (expr.calls(Builtin::kIf) && expr.arity == 3) return term(expr[1 + choose(2)], scope);
    if (expr.kind != Kind::kCase) return whole;
    const size_t result = choose(expr.arity + 1);
    return result < expr.arity ? term(expr[result], scope) : combined({.kind = Kind::kNull}, {});
  }
  std::vector<const Term*> operands;
  for (const Expr* child : expr.children) operands.push_back(&term(*child, scope, depth));
  combined(expr, std::move(operands));
  Term& made = terms_.back();
  const bool ends_in_grain = expr.calls(Builtin::kTruncate) || expr.calls(Builtin::kDifference);
  made.grain = grain_named(ends_in_grain ? expr[expr.calls(Builtin::kTruncate) ? 1 : 2].text : expr.text);
  made.statement = scope.around.moment.statement;
  if (expr.calls(Builtin::kCurrent)) made.identity = blended(made.identity, made.statement);
  return made;
}

const Term& Rows::term(const Condition& condition, Depth depth) {
  if (condition.expr != nullptr) return term(*condition.expr, *condition.scope, depth);
  Scope left{{}, {condition.scope->rows.begin(), std::ranges::find(condition.scope->rows, condition.right)}};
  Row* holder = holder_of(left, condition.column).first;
  if (holder == nullptr) return terms_[0];
  return combined({.kind = Kind::kCompare},
                  {&column(*holder, condition.column, std::nullopt, depth),
                   &column(*condition.right, condition.column, std::nullopt, depth)});
}

}  // namespace prunelint::verify
