#include <algorithm>

#include "analysis/names/columns.h"
#include "analysis/names/lineage.h"
#include "analysis/names/resolve.h"
#include "analysis/rows/faults.h"
#include "analysis/windows/constants.h"
#include "syntax/parser.h"
#include "text/ascii.h"

// Finds keys, partition columns, watermarks and predicates that name a column which a closed select list
// lacks.
namespace prunelint {
namespace {

using ast::Expr;
using ColumnUse = MissingColumn::Use;

bool is_templated(std::string_view name) { return name.find_first_of("{$") != std::string_view::npos; }

// In `{{ audit_columns() }} id`, the placeholder may be columns with their commas, and `id` no alias.
bool follows_a_hole(const ast::SelectItem& item) {
  return !item.star && item.value->kind == ast::Kind::kHole && !item.alias.empty() &&
         item.alias.data() > item.value->source.data() &&
         first_token(between(item.value->source, item.alias)).empty();
}

class ColumnSearch {
 public:
  ColumnSearch(const LoadedRows& loaded, RowFacts& facts)
      : loaded_(loaded), graph_(loaded.graph()), facts_(facts) {}

  void require(Relation& relation, std::string_view name, ColumnUse use, std::string_view at) {
    if (name.empty() || !std::ranges::all_of(name, is_word_char) || name.starts_with('_') ||
        find_column(graph_, relation, name) != nullptr)
      return;
    const auto is_known = [name](const MissingColumn& each) { return same_name(each.name, name); };
    MissingColumn missing{use, std::string(name), at};
    if (std::ranges::none_of(facts_.missing_columns, is_known) && is_closed(relation, missing))
      facts_.missing_columns.push_back(std::move(missing));
  }

  // A name deeper inside a test may be a date part, or a variable of a lambda.
  void look_at(const Expr* condition, Scope& scope, ColumnUse use) {
    if (condition == nullptr) return;
    has_part(*condition, [&](const Expr& test) {
      if (test.kind < ast::Kind::kCompare || test.kind > ast::Kind::kIsNull) return false;
      for (const Expr* operand : test.children) {
        while (main_operand(*operand) < operand->children.size())
          operand = operand->children[main_operand(*operand)];
        if (operand->kind == ast::Kind::kName && !operand->traits.hole && !operand->path.empty())
          look_up(*operand, scope, use, operand == test.children[0]);
      }
      return false;
    });
  }

  // A model's table has the columns of its query.
  void look_at_own_table(const Relation& select) {
    if (select.scope->sources.size() != 1 || select.scope->sources[0]->relation->table != &loaded_.table ||
        !aggregates_everything(select))
      return;
    for (const ast::SelectItem& item : select.select->items) {
      std::vector<ColumnRef> named;
      collect_columns(graph_, *item.value, *select.scope, named);
      const auto is_maximum = [&named](const Expr& part) {
        return part.calls(Builtin::kMax) && part.arity == 1 && same_name(part[0].text, named[0].column->name);
      };
      if (named.size() == 1 && has_part(*item.value, is_maximum))
        require(loaded_.rows, named[0].column->name, ColumnUse::kWatermark, item.value->source);
    }
  }

 private:
  void look_up(const Expr& name, Scope& scope, ColumnUse use, bool is_tested) {
    const Binding& binding = resolve(graph_, name, scope);
    const Source* source = binding.ref.source;
    if (source != nullptr && source == loaded_.target && name.path.size() == 2 &&
        loaded_.placement.is_generated) {
      require(loaded_.rows, name.path[1], use, name.source);
    } else if (source != nullptr && binding.ref.column == nullptr && name.path.size() == 2 &&
               !source->keeps_aliases) {
      require(*source->relation, name.path[1], use, name.source);
    } else if (source == nullptr && binding.ref.column == nullptr && binding.variable == nullptr &&
               name.path.size() == 1 && is_tested && scope.sources.size() == 1 && scope.outer == nullptr) {
      require(*scope.sources[0]->relation, name.text, use, name.source);
    }
  }

  // Also notes the name under which the list has the column.
  bool is_closed(Relation& relation, MissingColumn& missing) {
    const Descent descent(graph_);
    graph_.spend();
    if (relation.kind == Relation::Kind::kScan) return missing.is_by_ddl = true;
    if (relation.kind == Relation::Kind::kSet)
      return !relation.new_names.empty() || is_closed(*relation.operands[0], missing);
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
                   is_closed(*source->relation, missing);
          }))
        return false;
      std::vector<ColumnRef> named;
      if (!item.star && missing.renamed.empty()) collect_columns(graph_, *item.value, *relation.scope, named);
      if (named.size() == 1 && same_name(named[0].column->name, missing.name) &&
          !item.value->traits.aggregate)
        missing.renamed = item.alias;
    }
    return true;
  }

  const LoadedRows& loaded_;
  Graph& graph_;
  RowFacts& facts_;
};

}  // namespace

void find_missing_columns(const LoadedRows& loaded, std::string_view source, RowFacts& facts) {
  ColumnSearch search(loaded, facts);
  for (const Expr* test : conjuncts(loaded.statement.scope->where)) {
    const bool is_key = test->kind == ast::Kind::kCompare && (*test)[0].kind == ast::Kind::kName &&
                        (*test)[1].kind == ast::Kind::kName;
    search.look_at(test, *loaded.statement.scope, is_key ? ColumnUse::kKey : ColumnUse::kPredicate);
  }
  const Table& table = *loaded.table.facts;
  const bool has_its_columns = loaded.placement.is_generated;
  if (has_its_columns && table.partitions() != nullptr)
    search.require(loaded.rows, table.partitions()->column, ColumnUse::kPartition, {});
  if (has_its_columns && table.clustered()) {
    for (const std::string& column : *table.cluster_by)
      search.require(loaded.rows, column, ColumnUse::kClustering, {});
  }
  for (const Relation* select : loaded.graph().selects) {
    if (!lies_within(select->query->source, source)) continue;
    for (const Expr* test : conditions_of(*select->scope))
      search.look_at(test, *select->scope, ColumnUse::kPredicate);
    if (has_its_columns) search.look_at_own_table(*select);
  }
  // A watermark may have been read into a variable, or by the template.
  for (const TimeTest& test : has_its_columns&& loaded.placement.is_incremental_model
                                  ? loaded.time_tests()
                                  : std::vector<TimeTest>()) {
    if (const Anchor* anchor = test.anchor(); anchor != nullptr && anchor->table == loaded.table.key)
      search.require(loaded.rows, anchor->column, ColumnUse::kWatermark, anchor->source);
  }
}

}  // namespace prunelint
