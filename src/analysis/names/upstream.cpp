#include "analysis/names/upstream.h"

#include "analysis/names/binder.h"
#include "analysis/names/columns.h"
#include "analysis/names/lineage.h"
#include "analysis/names/types.h"
#include "catalog/view.h"

namespace prunelint {
namespace {

// `DATE(TIMESTAMP_TRUNC(ts, MONTH))` gives first days too.
TimeUnit grid_of(const ast::Expr* value) {
  while (value->kind == ast::Kind::kCast || (value->calls(Builtin::kConstruct) && value->arity == 1))
    value = value->children[0];
  const bool is_cut = value->calls(Builtin::kTruncate) && value->arity >= 2;
  return (is_cut ? grain_named((*value)[1].text) : std::nullopt).value_or(TimeUnit::kMicrosecond);
}

bool is_clock(const ast::Expr& value) {
  const auto is_current = [](const ast::Expr& part) { return part.calls(Builtin::kCurrent); };
  const auto is_name = [](const ast::Expr& part) { return part.kind == ast::Kind::kName; };
  return has_part(value, is_current) && !has_part(value, is_name) && !value.traits.query;
}

UpstreamColumn followed(ScriptState& script, const Column& base, int tables_left) {
  const std::shared_ptr<const View> view =
      base.owner->table != nullptr && tables_left > 0 ? query_behind(script, *base.owner->table) : nullptr;
  if (view == nullptr || view->query() == nullptr) return {};
  Graph graph(script);
  Column* column = find_column(graph, Binder(graph).bind_result(*view->query()), base.name);
  if (column == nullptr) return {};
  const Column& origin = origin_of(graph, *column);
  UpstreamColumn found =
      origin.value != nullptr
          ? UpstreamColumn{.grid = grid_of(origin.value),
                           .is_clock = is_clock(*origin.value),
                           .is_literal = origin.value->kind == ast::Kind::kString && !origin.value->templated}
          : followed(script, origin, tables_left - 1);
  if (found.type == Type::kUnknown) found.type = type_of(graph, *column);
  return found;
}

}  // namespace

std::shared_ptr<const View> query_behind(ScriptState& script, const KnownTable& table) {
  if (const StagedRows* rows = script.rows_of(table)) return rows->query;
  const auto& definition = table.facts->built_by ? table.facts->built_by : table.facts->loaded_by;
  return definition ? definition() : nullptr;
}

UpstreamColumn upstream_of(Graph& graph, const Column& base) {
  // A model may read its own table.
  constexpr int kMostTablesFollowed = 6;
  return followed(graph.script, base, kMostTablesFollowed);
}

}  // namespace prunelint
