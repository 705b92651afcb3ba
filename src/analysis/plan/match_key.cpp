#include "analysis/plan/match_key.h"

#include <algorithm>

#include "analysis/names/resolve.h"

namespace prunelint {
namespace {

using ast::Expr;
using ast::Kind;

bool is_spelled_alike(const Expr& a, const Expr& b) {
  return a.kind == b.kind && same_name(a.text, b.text) && std::ranges::equal(a.path, b.path, same_name) &&
         std::ranges::equal(a.children, b.children,
                            [](const Expr* x, const Expr* y) { return is_spelled_alike(*x, *y); });
}

}  // namespace

const Expr* equality_in(const Expr& conjunct) {
  const bool is_equal =
      conjunct.compare == ast::Compare::kEq || conjunct.compare == ast::Compare::kNotDistinct;
  if (conjunct.kind != Kind::kOr) return conjunct.kind == Kind::kCompare && is_equal ? &conjunct : nullptr;
  // `a = b OR (a IS NULL AND b IS NULL)`. Any other branch matches rows whose values differ.
  if (conjunct.children.size() != 2) return nullptr;
  const size_t side = conjunct[0].kind == Kind::kAnd ? 1 : 0;
  const Expr* equality = conjunct[side].kind == Kind::kCompare ? equality_in(conjunct[side]) : nullptr;
  const std::vector<const Expr*> nulls = conjuncts(&conjunct[1 - side]);
  const auto is_found_null = [&nulls](const Expr* value) {
    return std::ranges::any_of(nulls, [value](const Expr* test) {
      return test->kind == Kind::kIsNull && !test->negated && is_spelled_alike((*test)[0], *value);
    });
  };
  return equality != nullptr && std::ranges::all_of(equality->children, is_found_null) ? equality : nullptr;
}

bool ends_a_version(Graph& graph, const ast::Assignment& update, const std::vector<const Expr*>& tests,
                    Scope& scope, const Source& target) {
  // `SET fare = s.fare WHERE t.fare IS NULL` only fills a gap.
  if (update.value != nullptr && same_name(update.value->text, update.column)) return false;
  return std::ranges::any_of(tests, [&](const Expr* test) {
    std::vector<ColumnRef> named;
    collect_columns(graph, *test, scope, named);
    return named.size() == 1 && named[0].source == &target && same_name(named[0].column->name, update.column);
  });
}

std::vector<KeyPart> key_of(Graph& graph, Scope& scope, const Source& target) {
  std::vector<KeyPart> parts;
  for (const Expr* conjunct : conjuncts(scope.where)) {
    const Expr* equality = equality_in(*conjunct);
    for (size_t side = 0; equality != nullptr && side < 2; ++side) {
      std::vector<ColumnRef> stored;
      std::vector<ColumnRef> sent;
      collect_columns(graph, (*equality)[side], scope, stored);
      collect_columns(graph, (*equality)[1 - side], scope, sent);
      if (stored.empty() || stored[0].source != &target || sent.empty() || sent[0].source == &target)
        continue;
      parts.push_back({conjunct, &(*equality)[side], &(*equality)[1 - side], stored[0].column->name,
                       equality != conjunct || equality->compare != ast::Compare::kEq});
    }
  }
  return parts;
}

}  // namespace prunelint
