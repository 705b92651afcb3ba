#include "verify/change.h"

#include <algorithm>
#include <variant>

#include "text/ascii.h"

namespace prunelint::verify {
namespace {

bool touches(std::string_view text, const char* at) { return lies_within({at, at}, text); }

bool is_same(const ast::Expr* a, const ast::Expr* b) {
  if (a->kind != b->kind || a->compare != b->compare || a->negated != b->negated || a->type != b->type ||
      a->text != b->text)
    return false;
  if (a->query != nullptr && (b->query == nullptr || a->query->source != b->query->source)) return false;
  return std::ranges::equal(a->path, b->path) &&
         std::ranges::equal(a->children, b->children, [](const ast::Expr* x, const ast::Expr* y) {
           return x->op == y->op && is_same(x, y);
         });
}

Difference difference_of(Exprs before, const Exprs& after) {
  Difference difference;
  for (const ast::Expr* each : after) {
    const auto old =
        std::ranges::find_if(before, [each](const ast::Expr* other) { return is_same(each, other); });
    (old != before.end() ? difference.kept : difference.added).push_back(each);
    if (old != before.end()) before.erase(old);
  }
  difference.removed = std::move(before);
  return difference;
}

class Search {
 public:
  Search(const char* at, Rows& rows) : at_(at), rows_(rows) {}

  void in_condition(const ast::Expr* condition, Scope& scope) {
    if (condition == nullptr || !touches(condition->source, at_)) return;
    place = {condition, &scope};
    in_value(condition, scope);
  }

  void in_value(const ast::Expr* value, Scope& scope) {
    if (value == nullptr || !value->traits.query || !touches(value->source, at_)) return;
    if (value->query != nullptr) in_query(value->query, {scope.around.moment, scope.around.ctes, &scope});
    for (const ast::Expr* child : value->children) in_value(child, scope);
  }

  void in_items(ast::List<ast::FromItem> items, Scope& scope) {
    for (const ast::FromItem& item : items) {
      in_condition(item.on, scope);
      in_query(item.query, scope.around);
      in_items(item.group, scope);
    }
  }

  void in_query(const ast::Query* query, const Surroundings& around) {
    if (query == nullptr) return;
    for (size_t index = 0; index < query->with.size(); ++index) {
      if (touches(query->with[index].query->source, at_))
        in_query(query->with[index].query, rows_.within({.with = query->with.first(index)}, around));
    }
    for (const ast::Query* operand : query->operands) {
      if (touches(operand->source, at_)) in_query(operand, rows_.within(*query, around));
    }
    if (query->select == nullptr) return;
    Scope& scope = *rows_.open(rows_.query_row(*query, around));
    in_items(query->select->from, scope);
    in_condition(query->select->where, scope);
    for (const ast::Expr* condition : {query->select->having, query->select->qualify})
      in_condition(condition, rows_.outputs_of(scope));
    for (const ast::SelectItem& item : query->select->items) in_value(item.value, scope);
  }

  Place place;

 private:
  const char* at_;
  Rows& rows_;
};

}  // namespace

Dml dml_of(const ast::Statement& statement, const Moment& moment, Rows& rows) {
  const auto* merge = std::get_if<ast::Merge>(&statement.body);
  const auto* change = std::get_if<ast::Change>(&statement.body);
  if (merge == nullptr && change == nullptr) return {nullptr, &rows.add_scope({moment})};
  Row& target = rows.table_row(merge != nullptr ? merge->target : change->target);
  Scope& scope = rows.add_scope({moment}, {&target});
  rows.add_items(merge != nullptr ? ast::List<ast::FromItem>(&merge->source, 1) : change->from, scope);
  const auto show = [&target](ast::List<ast::Assignment> assignments) {
    for (const ast::Assignment& assignment : assignments)
      target.shown_columns.insert(lower_case(assignment.column));
  };
  if (change != nullptr) show(change->assignments);
  for (const ast::MergeClause& clause : merge != nullptr ? merge->clauses : ast::List<ast::MergeClause>())
    show(clause.assignments);
  return {&target, &scope, merge, merge != nullptr ? merge->on : change->where};
}

Scope& scope_of(const ast::MergeClause& clause, const Dml& dml, Rows& rows) {
  if (clause.when == ast::MergeClause::When::kMatched) return *dml.scope;
  return rows.add_scope(
      dml.scope->around,
      {clause.when == ast::MergeClause::When::kNotMatched ? dml.scope->rows[1] : dml.target});
}

Place place_of(const char* at, const ast::Statement& statement, const Dml& dml, const Moment& moment,
               Rows& rows) {
  Search search(at, rows);
  search.in_condition(dml.condition, *dml.scope);
  std::visit(
      [&](const auto& body) {
        if constexpr (requires { body.query; }) search.in_query(body.query, {moment});
        if constexpr (requires { body.value; }) search.in_value(body.value, *dml.scope);
        if constexpr (requires { body.from; }) search.in_items(body.from, *dml.scope);
        if constexpr (requires { body.assignments; }) {
          for (const ast::Assignment& assignment : body.assignments)
            search.in_value(assignment.value, *dml.scope);
        }
      },
      statement.body);
  if (dml.merge == nullptr) return search.place;
  search.in_query(dml.merge->source.query, {moment});
  for (const ast::MergeClause& clause : dml.merge->clauses) {
    const std::string_view last = clause.condition != nullptr ? clause.condition->source : clause.head;
    const char* end = last.data() + last.size() + 1;
    if (!touches({clause.head.data(), end}, at)) continue;
    search.place = {clause.condition, &scope_of(clause, dml, rows), &clause};
    search.in_value(clause.condition, *search.place.scope);
  }
  return search.place;
}

Difference difference_between(const ast::Expr* before, const ast::Expr* after) {
  return difference_of(conjuncts_of(before), conjuncts_of(after));
}

Difference narrowed(Difference difference) {
  while (difference.removed.size() == 1 && difference.added.size() == 1) {
    const ast::Expr& before = *difference.removed[0];
    const ast::Expr& after = *difference.added[0];
    if (before.kind != after.kind || (before.kind != ast::Kind::kOr && before.kind != ast::Kind::kNot)) break;
    const Difference inner = difference_of({before.children.begin(), before.children.end()},
                                           {after.children.begin(), after.children.end()});
    if (inner.removed.size() != 1 || inner.added.size() != 1) break;
    const bool is_negated = difference.is_negated || before.kind == ast::Kind::kNot;
    difference = difference_between(inner.removed[0], inner.added[0]);
    difference.is_negated = is_negated;
  }
  return difference;
}

}  // namespace prunelint::verify
