#include <utility>

#include "catalog/ddl.h"
#include "catalog/table_name.h"
#include "catalog/view.h"
#include "frontends/dataform/frontend.h"
#include "frontends/dataform/script.h"
#include "syntax/parser.h"

namespace prunelint::dataform {
namespace {

void add_layout(const Action& action, const ConfigText& config, Table& table) {
  const std::string& expression = action.option("partitionBy").text;
  table.partitioning =
      expression.empty()
          ? Partitioning()
          : parse_partitioning(expression).value_or(Partitioning{Partitioning::Kind::kUnreadable});
  const std::string_view at = config.place("partitionBy");
  const SourcePtr file = config.other_file() ? config.other_file() : action.source->file;
  if (!expression.empty() && action.source->is_there && lies_within(at, file->text()))
    table.partitioning->declared = {file, span_in(at, file->text())};
  table.cluster_by = action.option("clusterBy").texts();
  if (action.requires_partition_filter()) table.requires_partition_filter = true;
}

std::vector<TablePtr> declared_by(const Sources& sources, const Graph& graph, const Action& action) {
  const ConfigText config(sources, graph, action);
  const auto map = std::make_shared<SourceMap>(action.source->file);
  const bool needs_query = action.texts != nullptr;
  const DerivedText& query =
      map->adopt(needs_query ? text_of(graph, action, Section::kQuery, config) : DerivedText());
  if (action.kind == Action::Kind::kOperations) return declared_tables(query.text(), map);
  const auto table = std::make_shared<Table>(Table{table_key(action.target())});
  table->loaded_by_name = true;
  table->is_opaque_view = action.kind == Action::Kind::kView && !(*action.config)["materialized"].truth;
  if (!table->is_opaque_view) add_layout(action, config, *table);
  if (table->is_opaque_view && needs_query) table->view = std::make_shared<View>(map, query.text());
  // Its query would read such a variable as a column.
  const DerivedText operations =
      needs_query ? text_of(graph, action, Section::kPreOperations, config) : DerivedText();
  const bool has_variables = !variable_read_by(query.text(), operations.text()).empty();
  const bool deletes_first = !find_name(operations.text(), "DELETE").empty();
  const auto own_query = [view = std::make_shared<const View>(map, query.text())] {
    return view->is_too_wide_to_follow() ? nullptr : view;
  };
  if (action.kind == Action::Kind::kTable && needs_query && !has_variables) table->built_by = own_query;
  if (action.kind == Action::Kind::kIncremental && needs_query) table->loaded_by = own_query;
  for (const DataNode* key : {&(*action.config)["uniqueKey"], &(*action.config)["assertedKey"]}) {
    if (!key->items.empty()) table->keys.push_back(key->texts());
  }
  table->restates_rows = action.kind == Action::Kind::kIncremental &&
                         (shape_of(action) != Build::Shape::kAppend || deletes_first);
  table->required = (*action.config)["nonNull"].texts();
  table->rebuilt = action.kind == Action::Kind::kTable && (has_variables || moves_with_time(query));
  return {table};
}

}  // namespace

Declarations tables_of(const Sources& sources, const Graph& graph) {
  Declarations tables;
  for (const Action& action : graph.actions) {
    for (const TablePtr& table : action.tables->get([&] { return declared_by(sources, graph, action); }))
      tables.add(table);
  }
  return tables;
}

}  // namespace prunelint::dataform
