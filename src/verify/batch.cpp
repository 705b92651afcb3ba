#include "verify/batch.h"

#include <variant>

#include <algorithm>
#include "text/ascii.h"

namespace prunelint::verify {
namespace {

using ast::Expr;
using ast::Kind;

// The select of a subquery that takes plain rows from one table, or null.
const ast::Select* select_of_one_table(const Expr* value) {
  const ast::Query* query = value != nullptr ? value->query : nullptr;
  const ast::Select* select =
      query != nullptr && query->limit == nullptr && query->with.empty() ? query->select : nullptr;
  const bool is_plain = select != nullptr && select->from.size() == 1 &&
                        select->from[0].kind == ast::FromItem::Kind::kTable && select->group_by.empty() &&
                        select->having == nullptr && select->qualify == nullptr;
  return is_plain ? select : nullptr;
}

// The assignment of a variable that sums up a table which has stayed as it was.
const Event* summary_named(const Expr& name, const Moment& moment) {
  if (name.kind != Kind::kName || name.path.size() != 1) return nullptr;
  std::set<std::string> changed;
  for (const Event* event = moment.latest; event != nullptr && event->kind != Event::Kind::kDoubt;
       event = event->before) {
    if (event->kind != Event::Kind::kVariable) changed.insert(event->name);
    if (event->kind != Event::Kind::kVariable || !same_name(event->name, name.text)) continue;
    const ast::Select* select = select_of_one_table(event->whole_value);
    return select != nullptr && event->position < select->items.size() &&
                   !changed.contains(staged_name(select->from[0].table.text))
               ? event
               : nullptr;
  }
  return nullptr;
}

// The value that the sealed row brings to a variable. The conditions that it must meet for that are added to
// `tests`.
const Term* brought_to(const Expr& name, std::optional<Builtin> aggregate, Scope& scope, Rows& rows,
                       std::vector<const Term*>& tests) {
  const Event* event = summary_named(name, scope.around.moment);
  if (event == nullptr) return nullptr;
  Scope& own = *rows.open(rows.query_row(*event->whole_value->query, {moment_before(*event)}));
  const Expr* value = own.select->items[event->position].value;
  if (value == nullptr || (aggregate ? !value->calls(*aggregate) : value->traits.aggregate)) return nullptr;
  if (own.select->where != nullptr) tests.push_back(&rows.term(*own.select->where, own));
  return &rows.term(*value, own);
}

std::vector<const Expr*> members_of(const Expr& value) {
  return value.kind == Kind::kTuple ? std::vector<const Expr*>(value.children.begin(), value.children.end())
                                    : std::vector{&value};
}

}  // namespace

BatchBound batch_bound_in(const ast::Statement& statement, const Moment& moment) {
  const auto* merge = std::get_if<ast::Merge>(&statement.body);
  const auto* change = std::get_if<ast::Change>(&statement.body);
  BatchBound bound;
  if (merge == nullptr && change == nullptr) return bound;
  const Event* latest = nullptr;
  for (const Expr* conjunct : conjuncts_of(merge != nullptr ? merge->on : change->where)) {
    const Expr& test = conjunct->kind == Kind::kOr ? (*conjunct)[0] : *conjunct;
    const Event* event =
        test.kind == Kind::kInArray || test.kind == Kind::kBetween ? summary_named(test[1], moment) : nullptr;
    if (event == nullptr || (latest != nullptr && latest->statement > event->statement)) continue;
    latest = event;
    bound = {conjunct, staged_name(select_of_one_table(event->whole_value)->from[0].table.text)};
  }
  return bound;
}

const Term& met_by_own_row(const Expr& test, Scope& scope, Rows& rows) {
  std::vector<const Term*> parts;
  if (test.kind == Kind::kOr) {
    for (const Expr* branch : test.children) parts.push_back(&met_by_own_row(*branch, scope, rows));
    return rows.combined({.kind = Kind::kOr}, std::move(parts));
  }
  if (test.negated || (test.kind != Kind::kInArray && test.kind != Kind::kBetween))
    return rows.term(test, scope);
  const bool is_list = test.kind == Kind::kInArray;
  const Term* first =
      brought_to(test[1], is_list ? std::nullopt : std::optional(Builtin::kMin), scope, rows, parts);
  const Term* last = is_list ? first : brought_to(test[2], Builtin::kMax, scope, rows, parts);
  if (first == nullptr || last == nullptr) return rows.combined({.kind = Kind::kNull}, {});
  parts.push_back(&rows.combined({.kind = Kind::kBetween}, {&rows.term(test[0], scope), first, last}));
  return rows.combined({.kind = Kind::kAnd}, std::move(parts));
}

std::vector<const Term*> batch_premises(const std::vector<const Expr*>& conjuncts, Scope& scope, Rows& rows) {
  std::vector<const Term*> premises;
  for (const Expr* test : conjuncts) {
    if (test->negated || (test->kind != Kind::kExists && test->kind != Kind::kInQuery) ||
        test->query->select == nullptr)
      continue;
    Scope& inner = *rows.open(rows.query_row(*test->query, {scope.around.moment, scope.around.ctes, &scope}));
    rows.meet(inner);
    std::vector<const Expr*> selected;
    for (const ast::SelectItem& item : inner.select->items) {
      if (!item.star) std::ranges::copy(members_of(*item.value), std::back_inserter(selected));
    }
    const std::vector<const Expr*> members =
        test->kind == Kind::kInQuery ? members_of((*test)[0]) : std::vector<const Expr*>();
    for (size_t index = 0; members.size() == selected.size() && index < members.size(); ++index) {
      premises.push_back(&rows.combined({.kind = Kind::kCompare}, {&rows.term(*members[index], scope),
                                                                   &rows.term(*selected[index], inner)}));
    }
  }
  for (const Event* event = scope.around.moment.latest;
       event != nullptr && event->kind != Event::Kind::kDoubt; event = event->before) {
    const bool forbids_rows = event->kind == Event::Kind::kAsserted && event->value->kind == Kind::kNot &&
                              (*event->value)[0].kind == Kind::kExists;
    const ast::Select* select = forbids_rows ? select_of_one_table(event->value->children[0]) : nullptr;
    if (select == nullptr || select->where == nullptr || select->where->kind != Kind::kIsNull) continue;
    Scope& own = *rows.open(rows.query_row(*(*event->value)[0].query, {moment_before(*event)}));
    premises.push_back(&rows.combined({.kind = Kind::kNot}, {&rows.term(*select->where, own)}));
  }
  return premises;
}

}  // namespace prunelint::verify
