// Finds an INSERT whose values do not pair up with its columns.
#include <algorithm>
#include <optional>

#include "analysis/names/columns.h"
#include "analysis/rows/missing_columns.h"
#include "syntax/parser.h"
#include "text/ascii.h"

namespace prunelint {
namespace {

struct Width {
  size_t count = 0;
  bool is_by_ddl = false;
};

using MaybeWidth = std::optional<Width>;

MaybeWidth declared_width(const Table& table) {
  const bool is_listed = table.all_columns_known && !table.loaded_by_name &&
                         std::ranges::none_of(table.columns, is_templated, &TableColumn::name);
  return is_listed ? MaybeWidth({table.columns.size(), true}) : std::nullopt;
}

// A placeholder may hold commas, also in `{{ columns }} AS last`.
bool is_countable(Graph& graph, const Relation& relation, Width& width) {
  const Descent descent(graph);
  graph.spend();
  if (relation.kind == Relation::Kind::kScan) {
    width.is_by_ddl = true;
    return declared_width(*relation.table->facts).has_value();
  }
  if (relation.kind == Relation::Kind::kSet) return is_countable(graph, *relation.operands[0], width);
  if (relation.kind != Relation::Kind::kSelect) return false;
  return std::ranges::all_of(relation.select->items, [&](const ast::SelectItem& item) {
    if (is_templated(item.alias) || (item.value != nullptr && item.value->traits.hole) ||
        std::ranges::any_of(item.except, is_templated))
      return false;
    return !item.star || std::ranges::all_of(relation.scope->sources, [&](const Source* source) {
      return (item.value != nullptr && !same_name(item.value->text, source->alias)) ||
             is_countable(graph, *source->relation, width);
    });
  });
}

MaybeWidth selected_width(Graph& graph, Relation& rows) {
  const std::vector<Column*>* columns = ordered_columns(graph, rows);
  Width width{columns != nullptr ? columns->size() : 0};
  return columns != nullptr && is_countable(graph, rows, width) ? MaybeWidth(width) : std::nullopt;
}

// The tree keeps neither the rows of VALUES apart nor a DEFAULT among them, so their tokens are counted.
class WrittenLists {
 public:
  // `text` is what follows INSERT and its table.
  explicit WrittenLists(std::string_view text) {
    const std::vector<std::string_view> tokens = tokens_of(text);
    MaybeWidth* list = &columns;
    size_t depth = 0;
    for (const std::string_view token : tokens) {
      if (depth == 0 && same_name(token, "VALUES")) list = &first_row;
      if (depth == 0 && token == "(") list->emplace(Width{1});
      if (token == "(" || token == "[") ++depth;
      if (token == ")" || token == "]") --depth;
      if (depth == 1 && token == "," && *list) ++(*list)->count;
      // Even `'{values}'` may be several, and the comma of `STRUCT<a INT64, b INT64>(1, 2)` parts none.
      if (depth == 1 && (is_templated(token) || token == "<")) list->reset();
      if (depth == 0 && token == ")" && list == &first_row) return;
    }
  }

  MaybeWidth columns;
  MaybeWidth first_row;
};

void compare_widths(const MaybeWidth& values, const MaybeWidth& columns, std::string_view at,
                    RefusedParts& facts) {
  if (!values || !columns || values->count == columns->count) return;
  facts.missing_columns.push_back({.use = MissingColumn::Use::kWrite,
                                   .at = at,
                                   .is_by_ddl = values->is_by_ddl || columns->is_by_ddl,
                                   .values = values->count,
                                   .columns = columns->count});
}

// `_PARTITIONTIME` can be written, and no declaration lists it.
void require_declared(const Table& table, std::string_view column, RefusedParts& facts) {
  if (!column.empty() && !is_templated(column) && !is_pseudo_column(column) && declared_width(table) &&
      table.column(column) == nullptr)
    facts.missing_columns.push_back(
        {.use = MissingColumn::Use::kWrite, .name = std::string(column), .at = column, .is_by_ddl = true});
}

}  // namespace

void find_unfit_insert(Graph& graph, const ast::Insert& insert, Relation* rows, const Placement& placement,
                       RefusedParts& facts) {
  if (placement.is_generated || std::ranges::any_of(insert.columns, is_templated)) return;
  const Table& table = *graph.script.table(insert.table.text).facts;
  for (const std::string_view column : insert.columns) require_declared(table, column, facts);
  const MaybeWidth columns = insert.columns.empty() ? declared_width(table) : Width{insert.columns.size()};
  if (!columns) return;
  if (rows == nullptr) {
    const std::string_view rest =
        between(insert.table.source, placement.statement.substr(placement.statement.size()));
    compare_widths(WrittenLists(rest).first_row, columns, insert.table.source, facts);
  } else if (columns->count > 1 || find_name(insert.query->source, "STRUCT").empty()) {
    // `SELECT AS STRUCT a, b` gives one value.
    compare_widths(selected_width(graph, *rows), columns, insert.table.source, facts);
  }
}

void find_unfit_inserts(Graph& graph, const Relation& merge, const Placement& placement,
                        RefusedParts& facts) {
  const Table& table = *merge.scope->sources[0]->relation->table->facts;
  for (const ast::MergeClause& clause : merge.merge->clauses) {
    if (placement.is_generated || clause.action != ast::MergeClause::Action::kInsert) continue;
    for (const ast::Assignment& each : clause.assignments) require_declared(table, each.column, facts);
    const std::string_view end = clause.source.substr(clause.source.size());
    const std::string_view keyword = find_name(
        between(clause.condition != nullptr ? clause.condition->source : clause.head, end), "INSERT");
    if (keyword.empty()) continue;
    const WrittenLists lists(between(keyword, end));
    const bool takes_the_row =
        clause.assignments.empty() && same_name(first_token(between(keyword, end)), "ROW");
    compare_widths(
        takes_the_row ? selected_width(graph, *merge.scope->sources[1]->relation) : lists.first_row,
        clause.by_position ? declared_width(table) : lists.columns, keyword, facts);
  }
}

}  // namespace prunelint
