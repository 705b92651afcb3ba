#include "analysis/rows/missing_columns.h"

#include <algorithm>

#include "analysis/names/binder.h"
#include "analysis/names/columns.h"
#include "analysis/names/lineage.h"
#include "analysis/names/resolve.h"
#include "analysis/rows/faults.h"
#include "analysis/windows/constants.h"
#include "catalog/view.h"
#include "syntax/parser.h"
#include "text/ascii.h"

// Finds keys, partition columns, watermarks, predicates and values that name a column which a closed select
// list lacks.
namespace prunelint {
namespace {

using ast::Expr;
using ColumnUse = MissingColumn::Use;

// In `{{ audit_columns() }} id`, the placeholder may be columns with their commas, and `id` no alias.
bool follows_a_hole(const ast::SelectItem& item) {
  return !item.star && item.value->kind == ast::Kind::kHole && !item.alias.empty() &&
         item.alias.data() > item.value->source.data() &&
         first_token(between(item.value->source, item.alias)).empty();
}

// Also notes the name under which the list has the column.
bool is_closed(Graph& graph, Relation& relation, MissingColumn& missing) {
  const Descent descent(graph);
  graph.spend();
  if (relation.kind == Relation::Kind::kScan) {
    // `FROM {{ shards }}` may be a subquery that selects the suffix.
    if (is_pseudo_column(missing.name))
      return relation.table_name.ends_with('*') || !is_templated(relation.table_name);
    missing.is_by_ddl = true;
    return std::ranges::none_of(relation.table->facts->columns, is_templated, &TableColumn::name);
  }
  if (relation.kind == Relation::Kind::kSet)
    return !relation.new_names.empty() || is_closed(graph, *relation.operands[0], missing);
  if (relation.kind != Relation::Kind::kSelect) return false;
  for (const ast::SelectItem& item : relation.select->items) {
    if (is_templated(item.alias) || follows_a_hole(item) ||
        (item.alias.empty() && item.value != nullptr &&
         (item.value->traits.hole || (!item.star && item.value->kind != ast::Kind::kName))))
      return false;
    const auto excepts_it = [&missing](std::string_view name) { return same_name(name, missing.name); };
    if (item.star && std::ranges::none_of(item.except, excepts_it) &&
        !std::ranges::all_of(relation.scope->sources, [&](const Source* source) {
          return (item.value != nullptr && !same_name(item.value->text, source->alias)) ||
                 is_closed(graph, *source->relation, missing);
        }))
      return false;
    std::vector<ColumnRef> named;
    if (!item.star && missing.renamed.empty()) collect_columns(graph, *item.value, *relation.scope, named);
    if (named.size() == 1 && same_name(named[0].column->name, missing.name) && !item.value->traits.aggregate)
      missing.renamed = item.alias;
  }
  return true;
}

// A bare name may be a variable that is declared out of sight. Its place says how likely that is.
enum class NamePlace : uint8_t {
  kLoose,   // `day > start`
  kListed,  // `SELECT start`
  kKey,     // `start > 1` and `PARTITION BY start`
};

// A later argument of any other function may be a word, as in `NORMALIZE(name, NFKC)`.
bool is_value_operand(const Expr& expr, size_t index) {
  return expr.kind != ast::Kind::kCall || index == 0 || index >= expr.arity || index == main_operand(expr) ||
         expr.calls(Builtin::kCoalesce) || expr.calls(Builtin::kIf) || expr.calls(Builtin::kConcat) ||
         expr.calls(Builtin::kLeastOrGreatest);
}

NamePlace place_of_operand(const Expr& expr, size_t index, NamePlace place) {
  if (expr.kind == ast::Kind::kCall && index >= expr.arity) return NamePlace::kKey;
  if (place == NamePlace::kListed) return place;
  if (expr.kind >= ast::Kind::kCompare && expr.kind <= ast::Kind::kIsNull && index == 0)
    return NamePlace::kKey;
  return expr.kind == ast::Kind::kTuple || index == main_operand(expr) ? place : NamePlace::kLoose;
}

class ColumnSearch {
 public:
  ColumnSearch(Graph& graph, const KnownTable& table, const Placement& placement, RefusedParts& facts)
      : graph_(graph), table_(table), placement_(placement), facts_(facts) {}

  // The table is a model's, and so has the columns of these rows.
  void take_columns_from(Graph& graph, Relation& rows) {
    model_graph_ = &graph;
    model_rows_ = &rows;
  }

  void require_stored(std::string_view name, ColumnUse use, std::string_view at) {
    MissingColumn missing{use, std::string(name), at};
    if (is_plain(name) && is_not_stored(missing)) add(std::move(missing));
  }

  void require(const Source& source, std::string_view name, ColumnUse use, std::string_view at) {
    MissingColumn missing{use, std::string(name), at};
    if (lacks(source, missing)) add(std::move(missing));
  }

  void look_at(const Expr* expr, const Scope& scope, ColumnUse use, NamePlace place = NamePlace::kLoose) {
    // A lambda and a WITH expression have names of their own.
    if (expr == nullptr || expr->kind == ast::Kind::kOther) return;
    const Descent descent(graph_);
    if (expr->kind == ast::Kind::kName && !expr->traits.hole && !expr->path.empty())
      look_up(*expr, scope, use, place);
    for (size_t i = 0; i < expr->children.size(); ++i) {
      if (is_value_operand(*expr, i))
        look_at(expr->children[i], scope, use, place_of_operand(*expr, i, place));
    }
    if (expr->over == nullptr) return;
    for (const Expr* key : expr->over->partition_by) look_at(key, scope, use, NamePlace::kKey);
  }

  // It is the comparisons of a condition that hold its keys and bounds.
  void look_at_tests(const Expr* condition, const Scope& scope, ColumnUse use) {
    if (condition == nullptr || condition->kind == ast::Kind::kName) return;
    if (condition->kind < ast::Kind::kNot || condition->kind > ast::Kind::kOr) {
      look_at(condition, scope, use);
      return;
    }
    for (const Expr* operand : condition->children) look_at_tests(operand, scope, use);
  }

  void look_at_selects(std::string_view source) {
    for (const Relation* select : graph_.selects) {
      if (!lies_within(select->query->source, source)) continue;
      for (const Expr* test : conditions_of(*select->scope))
        look_at_tests(test, *select->scope, ColumnUse::kPredicate);
      look_at_watermarks(*select);
      for (const ast::SelectItem& item : select->select->items) {
        if (!item.star) look_at(item.value, *select->scope, ColumnUse::kValue, NamePlace::kListed);
      }
      if (select->output_scope == nullptr) continue;
      for (const Expr* test : {select->select->having, select->select->qualify})
        look_at_tests(test, *select->output_scope, ColumnUse::kPredicate);
    }
  }

 private:
  // A table has some columns that no list shows, such as `_FILE_NAME`.
  static bool is_plain(std::string_view name) {
    const bool may_be_hidden =
        name.starts_with('_') && (name == upper_case(name) || is_pseudo_column(name) ||
                                  same_name(name, "_FILE_NAME") || name.starts_with("_dbt_"));
    return !name.empty() && !may_be_hidden && std::ranges::all_of(name, is_word_char);
  }

  void add(MissingColumn missing) {
    const auto is_known = [&missing](const MissingColumn& each) {
      return same_name(each.name, missing.name);
    };
    if (std::ranges::none_of(facts_.missing_columns, is_known))
      facts_.missing_columns.push_back(std::move(missing));
  }

  bool is_not_stored(MissingColumn& missing) const {
    return model_rows_ != nullptr && find_column(*model_graph_, *model_rows_, missing.name) == nullptr &&
           is_closed(*model_graph_, *model_rows_, missing);
  }

  bool lacks(const Source& source, MissingColumn& missing) const {
    // What seems an alias in `FROM t {{ joins }}` may bring more tables.
    if (source.keeps_aliases ||
        (is_templated(source.alias) && !source.relation->table_name.ends_with(source.alias)))
      return false;
    // A pseudo-column belongs to a table, and `*` does not pass it on.
    if (is_pseudo_column(missing.name) ? source.relation->kind == Relation::Kind::kScan
                                       : !is_plain(missing.name))
      return false;
    const Column* column = find_column(graph_, *source.relation, missing.name);
    if (column == nullptr) return is_closed(graph_, *source.relation, missing);
    while (column->input.column != nullptr && column->owner->scope->sources.size() == 1)
      column = column->input.column;
    // A hook may add a column that the model does not select.
    return column->owner->table == &table_ && is_not_stored(missing) &&
           find_name(placement_.script, "ALTER").empty();
  }

  bool reads_only_the_table(const Scope& scope) const {
    if (scope.sources.size() != 1) return false;
    const Relation& input = *scope.sources[0]->relation;
    return input.kind == Relation::Kind::kSelect ? reads_only_the_table(*input.scope)
                                                 : input.table == &table_;
  }

  void look_up(const Expr& name, const Scope& scope, ColumnUse use, NamePlace place) {
    const bool is_bare = name.path.size() == 1;
    if (is_bare && graph_.script.variables.find(name.text) != nullptr) return;
    if (is_bare && place != NamePlace::kKey && !is_pseudo_column(name.text) &&
        (place == NamePlace::kLoose || !reads_only_the_table(scope)))
      return;
    MissingColumn missing{use, std::string(name.text), name.source};
    bool has_sources = false;
    for (const Scope* level = &scope; level != nullptr; level = level->outer) {
      graph_.spend();
      const auto is_its_name = [&name](const Column* output) {
        return same_name(output->name, name.path[0]);
      };
      if (level->shows_outputs && std::ranges::any_of(item_columns(graph_, *level->owner), is_its_name))
        return;
      if (const Source* named = find_source(*level, name.path[0])) {
        if (!is_bare) require(*named, name.path[1], use, name.source);
        return;
      }
      for (const Source* source : level->sources) {
        if (is_bare && !lacks(*source, missing)) return;
        has_sources = true;
      }
    }
    if (is_bare && has_sources) add(std::move(missing));
  }

  // In `WHERE day > (SELECT MAX(day) FROM t)`, an outer `day` could not be aggregated.
  void look_at_watermarks(const Relation& select) {
    if (model_rows_ == nullptr || select.scope->sources.size() != 1 ||
        select.scope->sources[0]->relation->table != &table_ || !aggregates_everything(select))
      return;
    for (const ast::SelectItem& item : select.select->items) {
      std::vector<ColumnRef> named;
      collect_columns(graph_, *item.value, *select.scope, named);
      const auto is_maximum = [&named](const Expr& part) {
        return part.calls(Builtin::kMax) && part.arity == 1 && same_name(part[0].text, named[0].column->name);
      };
      if (named.size() == 1 && has_part(*item.value, is_maximum))
        require_stored(named[0].column->name, ColumnUse::kWatermark, item.value->source);
    }
  }

  Graph& graph_;
  const KnownTable& table_;
  const Placement& placement_;
  RefusedParts& facts_;
  Graph* model_graph_ = nullptr;
  Relation* model_rows_ = nullptr;
};

// Whether the script is an incremental model's, and loads this table with a query that is known in full.
bool is_models_table(const KnownTable& table, const Placement& placement, ScriptState& script) {
  const Regions& regions = *placement.regions;
  if (!placement.is_incremental_model || regions.body_trust != Trust::kWhole ||
      regions.load_trust == LoadTrust::kUnknown || !table.facts->loaded_by_name)
    return false;
  ScriptParser parser(regions.load);
  const ast::Statement* load = parser.next();
  if (load == nullptr) return false;
  if (const auto* merge = std::get_if<ast::Merge>(&load->body))
    return &script.table(merge->target.table.text) == &table;
  const auto* insert = std::get_if<ast::Insert>(&load->body);
  return insert != nullptr && &script.table(insert->table.text) == &table;
}

// `SET address.city = ...` sets a field.
bool follows_a_dot(std::string_view name, std::string_view statement) {
  const std::string_view before = between(statement.substr(0, 0), name);
  return before.substr(0, before.find_last_not_of("` \t\r\n") + 1).ends_with('.');
}

}  // namespace

void find_missing_columns(Graph& graph, const Relation& statement, const ast::Change& change,
                          const Placement& placement, RefusedParts& facts) {
  const Source& target = *statement.scope->sources[0];
  ColumnSearch search(graph, *target.relation->table, placement, facts);
  // A model's hook sees the table that the model's query fills.
  const View body(nullptr, placement.regions->body);
  Graph model(graph.script);
  if (is_models_table(*target.relation->table, placement, graph.script) && body.query() != nullptr)
    search.take_columns_from(model, Binder(model).bind_result(*body.query()));
  for (const Expr* test : conditions_of(*statement.scope))
    search.look_at_tests(test, *statement.scope, ColumnUse::kPredicate);
  for (const ast::Assignment& assignment : change.assignments) {
    if (!assignment.column.empty() && !follows_a_dot(assignment.column, placement.statement))
      search.require(target, assignment.column, ColumnUse::kWrite, assignment.column);
    search.look_at(assignment.value, *statement.scope, ColumnUse::kValue);
  }
  search.look_at_selects(placement.statement);
}

void find_missing_columns(const LoadedRows& loaded, std::string_view source, RefusedParts& facts) {
  ColumnSearch search(loaded.graph(), loaded.table, loaded.placement, facts);
  const bool has_its_columns = loaded.placement.is_generated;
  if (has_its_columns) search.take_columns_from(loaded.graph(), loaded.rows);
  for (const Expr* test : conjuncts(loaded.statement.scope->where)) {
    const bool is_key = test->kind == ast::Kind::kCompare && (*test)[0].kind == ast::Kind::kName &&
                        (*test)[1].kind == ast::Kind::kName;
    search.look_at_tests(test, *loaded.statement.scope, is_key ? ColumnUse::kKey : ColumnUse::kPredicate);
  }
  const Table& table = *loaded.table.facts;
  if (table.partitions() != nullptr)
    search.require_stored(table.partitions()->column, ColumnUse::kPartition, {});
  if (table.clustered()) {
    for (const std::string& column : *table.cluster_by)
      search.require_stored(column, ColumnUse::kClustering, {});
  }
  search.look_at_selects(source);
  // A watermark may have been read into a variable, or by the template.
  for (const TimeTest& test : has_its_columns&& loaded.placement.is_incremental_model
                                  ? loaded.time_tests()
                                  : std::vector<TimeTest>()) {
    if (const Anchor* anchor = test.anchor(); anchor != nullptr && anchor->table == loaded.table.key)
      search.require_stored(anchor->column, ColumnUse::kWatermark, anchor->source);
  }
}

}  // namespace prunelint
