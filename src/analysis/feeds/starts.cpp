#include "analysis/feeds/starts.h"

#include <algorithm>

#include "analysis/names/resolve.h"
#include "analysis/names/types.h"
#include "analysis/windows/constants.h"
#include "catalog/zones.h"
#include "syntax/parser.h"

namespace prunelint {
namespace {

using ast::Compare;
using ast::Expr;

std::optional<WindowStart> start_in(Context& context, const Expr& test, Scope& scope,
                                    const std::vector<const Column*>& bases) {
  if (test.negated || (test.kind != ast::Kind::kCompare && test.kind != ast::Kind::kBetween))
    return std::nullopt;
  const Compare how = test.kind == ast::Kind::kBetween ? Compare::kGe : test.compare;
  const bool is_flipped = how == Compare::kLt || how == Compare::kLe;
  if (!is_flipped && how != Compare::kGt && how != Compare::kGe) return std::nullopt;
  const Expr& tested = test[is_flipped ? 1 : 0];
  const Expr& value = test[is_flipped ? 0 : 1];
  const std::vector<const Column*> own = base_columns(context.graph, tested, scope);
  if (std::ranges::find_first_of(own, bases) == own.end()) return std::nullopt;
  const Type type = type_of(context.graph, tested, scope);
  std::optional<Point> point = bound_value(context, value, scope, type);
  if (!point) return std::nullopt;
  WindowStart start{tested.source, {}, value.source, std::move(*point), type_of(context.graph, value, scope)};
  if (!is_temporal(start.type)) start.type = type;
  if (how == Compare::kGt || how == Compare::kLt)
    start.strict_sign = first_token(between(test[0].source, test[1].source));
  if (value.calls(Builtin::kTruncate) && value.arity == 2) start.unit = value[1].source;
  if (tested.calls(Builtin::kConstruct) && tested.function.family == Type::kDate && tested.arity == 2) {
    start.instant = tested[0].source;
    start.own_zone = tested[1].source;
  }
  return start;
}

}  // namespace

std::vector<WindowStart> starts_of(Context& context, const InsertedValues& feed, std::string_view column) {
  std::vector<WindowStart> starts;
  const std::vector<const Column*> bases = feed.bases_for(column);
  for (Relation* select : context.graph.selects) {
    for (const Expr* test : conjuncts(select->scope->where)) {
      if (std::optional<WindowStart> start = start_in(context, *test, *select->scope, bases))
        starts.push_back(std::move(*start));
    }
  }
  for (const Column* base : bases) {
    const StagedRows* rows =
        base->owner->table != nullptr ? context.graph.script.rows_of(*base->owner->table) : nullptr;
    for (size_t index = 0; rows != nullptr && index < rows->starts.size(); ++index) {
      if (!same_name(rows->starts[index].first, base->name)) continue;
      const KnownTable& staged = *base->owner->table;
      // dbt's staged batch is dbt's own, and nothing else reads it.
      for (const WindowStart& start : rows->starts[index].second) {
        starts.push_back(start);
        if (!staged.is_framework_batch())
          starts.back().staged_in.push_back(staged.temporary ? staged.key : "");
      }
    }
  }
  context.graph.spend(starts.size());
  if (const std::string_view zone = starts.empty() ? "" : zone_of(feed, column); !zone.empty()) {
    for (WindowStart& start : starts) start.zone = zone;
  }
  return starts;
}

std::string_view zone_of(const InsertedValues& feed, std::string_view column) {
  std::string_view zone;
  for (const Expr* value : feed.expressions_for(column)) {
    has_part(*value, [&zone](const Expr& part) {
      if (part.kind == ast::Kind::kString && Zone::named(part.text) != nullptr) zone = part.source;
      return !zone.empty();
    });
  }
  return zone;
}

}  // namespace prunelint
