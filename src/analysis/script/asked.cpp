#include "analysis/script/asked.h"

#include "analysis/names/binder.h"
#include "analysis/names/columns.h"
#include "analysis/names/lineage.h"
#include "analysis/names/resolve.h"
#include "analysis/windows/constants.h"
#include "catalog/table_name.h"
#include "catalog/view.h"
#include "text/ascii.h"

namespace prunelint {
namespace {

// `MAX(partition_id)` of one table in INFORMATION_SCHEMA is the start of its newest partition.
std::optional<Anchor> newest_partition(const Relation& select, ScriptState& script) {
  constexpr std::string_view kView = ".information_schema.partitions";
  const KnownTable* listing =
      select.scope->sources.size() == 1 ? select.scope->sources[0]->relation->table : nullptr;
  if (listing == nullptr || !lower_case(listing->key).ends_with(kView)) return std::nullopt;
  const ast::Expr& value = *select.select->items[0].value;
  if (!has_part(value, [](const ast::Expr& part) { return part.calls(Builtin::kMax) && part.arity == 1; }))
    return std::nullopt;
  for (const ast::Expr* test : conjuncts(select.scope->where)) {
    if (test->kind != ast::Kind::kCompare || !same_name((*test)[0].text, "table_name")) continue;
    const KnownTable& table =
        script.table(listing->key.substr(0, listing->key.size() - kView.size() + 1).append((*test)[1].text));
    if (table.facts->partitions() == nullptr) break;
    Anchor anchor{.table = table.key, .column = table.facts->partitions()->column};
    anchor.has_fallback =
        has_part(value, [](const ast::Expr& part) { return part.calls(Builtin::kCoalesce); });
    anchor.is_moved = has_part(value, [](const ast::Expr& part) {
      return part.calls(Builtin::kAdd) || part.calls(Builtin::kSubtract) ||
             part.kind == ast::Kind::kArithmetic;
    });
    return anchor;
  }
  return std::nullopt;
}

}  // namespace

void note_asked(const TemplateQuery& asked, ScriptState& script) {
  const View view(nullptr, asked.query);
  if (view.query() == nullptr) return;
  Context context(script, {});
  Relation& result = Binder(context.graph).bind_result(*view.query());
  const std::vector<Column*>* columns = ordered_columns(context.graph, result);
  if (columns == nullptr || columns->size() != 1 || !aggregates_everything(result)) return;
  std::optional<Anchor> anchor = newest_partition(result, script);
  if (const Point value = column_value(context, *columns->front());
      !anchor && value.anchored_on(Anchor::Kind::kWatermark)) {
    anchor = *value.anchor;
    anchor->is_moved = std::ranges::any_of(value.steps, [](const Step& step) { return step.amount != 0; });
  }
  if (!anchor) return;
  anchor->has_fallback = anchor->has_fallback || asked.is_tested;
  script.asked.emplace_back(asked.marker, std::move(*anchor));
}

}  // namespace prunelint
