#include "analysis/names/columns.h"

#include <algorithm>
#include <utility>

#include "analysis/names/resolve.h"

namespace prunelint {
namespace {

using ast::SelectItem;
using RelationKind = Relation::Kind;
using Columns = std::vector<Column*>;

constexpr size_t kMaxColumns = 10'000;  // BigQuery's own limit

Column& assumed_column(Graph& graph, Relation& relation, std::string_view name) {
  Column& column = graph.add_column(relation, name);
  column.certain = false;
  return column;
}

// A hole without an alias may stand for any list of columns.
bool is_column_list_hole(const SelectItem& item) {
  return !item.star && item.alias.empty() && item.value->traits.hole && !item.value->path.empty();
}

bool hides(const SelectItem& star, std::string_view name) {
  return std::ranges::any_of(star.except,
                             [name](std::string_view excepted) { return same_name(excepted, name); }) ||
         std::ranges::any_of(star.replace,
                             [name](const ast::Replacement& each) { return same_name(each.name, name); });
}

// The source that `alias.*` expands; null for a struct.
Source* starred_source(const Scope& scope, const SelectItem& star) {
  return star.value->path.size() == 1 ? find_source(scope, star.value->text) : nullptr;
}

Column* scan_column(Graph& graph, Relation& scan, std::string_view name, const TableColumn* declared) {
  const Table& table = *scan.table->facts;
  const Partitioning* partitions = table.partitions();
  const bool ingestion = partitions != nullptr && partitions->kind == Partitioning::Kind::kIngestionTime;
  std::optional<Type> type;
  if (declared != nullptr) type = declared->type;
  if (partitions != nullptr && same_name(name, partitions->column)) type = table.partition_type();
  if (ingestion && same_name(name, kPartitionDate)) type = Type::kDate;
  if (!type && (table.all_columns_known || (table.layout_known() && is_pseudo_column(name)))) return nullptr;
  Column& column = graph.add_column(scan, name);
  column.certain = type.has_value();
  column.type = type.value_or(Type::kUnknown);
  return &column;
}

Column* star_column(Graph& graph, Relation& select, std::string_view name) {
  ColumnRef found;
  size_t candidates = 0;
  graph.spend(select.select->items.size());
  for (const SelectItem& item : select.select->items) {
    if (is_column_list_hole(item)) candidates += 2;
    if (!item.star || hides(item, name)) continue;
    ColumnRef input;
    if (item.value == nullptr) {
      input = find_in_sources(graph, *select.scope, name, 0, select.scope->sources.size());
    } else if (const Source* source = starred_source(*select.scope, item)) {
      input = {source, find_column(graph, *source->relation, name)};
    } else {
      candidates += 2;
    }
    if (input.column == nullptr ||
        (input.source->relation->kind == RelationKind::kScan && is_pseudo_column(name)))
      continue;
    found = input;
    candidates = input.column->certain ? 1 : candidates + 1;
    if (input.column->certain) break;
  }
  if (candidates != 1) return candidates == 0 ? nullptr : &assumed_column(graph, select, name);
  Column& column = graph.add_column(select, name);
  column.input = found;
  column.certain = found.column->certain;
  return &column;
}

// Operands line up by position. Where a star hides the positions, the names are taken to agree.
Column* set_column(Graph& graph, Relation& set, std::string_view name) {
  const bool by_name = set.query != nullptr && set.query->by_name;
  const Columns* first = by_name ? nullptr : ordered_columns(graph, *set.operands[0]);
  size_t position = 0;
  if (!set.new_names.empty()) {
    while (position < set.new_names.size() && !same_name(set.new_names[position], name)) ++position;
    if (position == set.new_names.size()) return nullptr;
  } else if (first != nullptr) {
    graph.spend(first->size() / 8);
    while (position < first->size() && !same_name((*first)[position]->name, name)) ++position;
    if (position == first->size()) return nullptr;
  }
  Columns branches;
  graph.spend(set.operands.size());
  for (Relation* operand : set.operands) {
    const Columns* ordered = first == nullptr ? nullptr : ordered_columns(graph, *operand);
    if (ordered == nullptr) {
      branches.push_back(find_column(graph, *operand, name));
    } else {
      branches.push_back(position < ordered->size() ? (*ordered)[position] : nullptr);
    }
  }
  if (branches[0] == nullptr && !by_name && set.new_names.empty()) return nullptr;
  Column& column = graph.add_column(set, name);
  column.certain = !set.new_names.empty() || std::ranges::any_of(branches, [](const Column* branch) {
    return branch != nullptr && branch->certain;
  });
  column.branches = std::move(branches);
  return &column;
}

bool append_starred(Graph& graph, Relation& select, const SelectItem& star, const Source& source,
                    Columns& out) {
  const Columns* inputs = ordered_columns(graph, *source.relation);
  if (inputs == nullptr || out.size() + inputs->size() > kMaxColumns) return false;
  graph.spend(inputs->size() * (1 + star.except.size() + star.replace.size()));
  for (Column* input : *inputs) {
    const auto replaced = std::ranges::find_if(
        star.replace, [input](const ast::Replacement& each) { return same_name(each.name, input->name); });
    if (replaced != star.replace.end()) {
      out.push_back(find_column(graph, select, replaced->new_name));
    } else if (!hides(star, input->name)) {
      out.push_back(passed_through(graph, select, {&source, input}));
    }
    if (!out.empty() && out.back() == nullptr) return false;
  }
  return true;
}

std::optional<Columns> order_select(Graph& graph, Relation& select) {
  // USING merges and reorders the columns of a star.
  const bool has_using = std::ranges::any_of(select.select->from, [](const ast::FromItem& item) {
    return !item.using_columns.empty() || item.kind == ast::FromItem::Kind::kGroup;
  });
  Columns result;
  auto named = item_columns(graph, select).begin();
  for (const SelectItem& item : select.select->items) {
    if (is_column_list_hole(item)) return std::nullopt;
    if (!item.star) {
      result.push_back(*named++);
      continue;
    }
    named += static_cast<std::ptrdiff_t>(item.replace.size());
    const std::vector<Source*> sources = item.value == nullptr
                                             ? select.scope->sources
                                             : std::vector<Source*>{starred_source(*select.scope, item)};
    if (has_using && item.value == nullptr) return std::nullopt;
    for (const Source* source : sources) {
      if (source == nullptr || !append_starred(graph, select, item, *source, result)) return std::nullopt;
    }
  }
  return result;
}

std::optional<Columns> order(Graph& graph, Relation& relation) {
  if (relation.kind == RelationKind::kSelect) return order_select(graph, relation);
  std::vector<std::string_view> names = relation.new_names;
  if (relation.kind == RelationKind::kScan && relation.table->facts->all_columns_known) {
    for (const TableColumn& declared : relation.table->facts->columns) {
      names.emplace_back(declared.name);
      if (!relation.by_name.contains(declared.name))
        relation.by_name[declared.name] = scan_column(graph, relation, declared.name, &declared);
    }
  } else if (relation.kind == RelationKind::kSet && names.empty() && !relation.query->by_name) {
    const Columns* first = ordered_columns(graph, *relation.operands[0]);
    if (first == nullptr) return std::nullopt;
    // Unnamed and repeated columns cannot be found by name, so they are lined up here.
    Columns result;
    for (size_t position = 0; position < first->size(); ++position) {
      Column* named = find_column(graph, relation, (*first)[position]->name);
      if (named == nullptr || named->branches[0] != (*first)[position]) {
        named = &graph.add_column(relation, (*first)[position]->name);
        for (Relation* operand : relation.operands) {
          const Columns* own = ordered_columns(graph, *operand);
          named->branches.push_back(own != nullptr && position < own->size() ? (*own)[position] : nullptr);
        }
      }
      result.push_back(named);
    }
    return result;
  }
  if (names.empty()) return std::nullopt;
  Columns result;
  for (const std::string_view name : names) result.push_back(find_column(graph, relation, name));
  return result;
}

}  // namespace

bool is_pseudo_column(std::string_view name) {
  return same_name(name, kPartitionTime) || same_name(name, kPartitionDate) || same_name(name, kTableSuffix);
}

const Columns& item_columns(Graph& graph, Relation& select) {
  if (std::exchange(select.named_columns_made, true)) return select.item_columns;
  const auto add = [&](std::string_view name, const ast::Expr* value) {
    Column& column = graph.add_column(select, name);
    column.value = value;
    select.item_columns.push_back(&column);
    if (!name.empty()) select.by_name.emplace(name, &column);
  };
  for (const SelectItem& item : select.select->items) {
    for (const ast::Replacement& replacement : item.replace) add(replacement.new_name, replacement.value);
    if (item.star) continue;
    add(item.alias.empty() && item.value->kind == ast::Kind::kName ? item.value->text : item.alias,
        item.value);
  }
  return select.item_columns;
}

Column* find_column(Graph& graph, Relation& relation, std::string_view name) {
  graph.spend();
  if (relation.kind == RelationKind::kSelect) item_columns(graph, relation);
  if (const auto known = relation.by_name.find(name); known != relation.by_name.end()) return known->second;
  // The column outlives the caller's text.
  name = graph.synthetic.keep(name);
  Column* column = nullptr;
  switch (relation.kind) {
    case RelationKind::kScan:
      graph.spend(relation.table->facts->columns.size() / 8);
      column = scan_column(graph, relation, name, relation.table->facts->column(name));
      break;
    case RelationKind::kSelect: column = star_column(graph, relation, name); break;
    case RelationKind::kSet: column = set_column(graph, relation, name); break;
    default: column = &assumed_column(graph, relation, name);
  }
  relation.by_name.emplace(name, column);
  return column;
}

const Columns* ordered_columns(Graph& graph, Relation& relation) {
  if (!std::exchange(relation.ordered_columns_made, true)) relation.ordered_columns = order(graph, relation);
  return relation.ordered_columns ? &*relation.ordered_columns : nullptr;
}

Column* column_above(Graph& graph, Relation& set, const Column& input) {
  const bool by_name = set.query != nullptr && set.query->by_name;
  const Columns* outputs = by_name ? nullptr : ordered_columns(graph, set);
  const Columns* inputs = outputs == nullptr ? nullptr : ordered_columns(graph, *input.owner);
  if (inputs == nullptr) return find_column(graph, set, input.name);
  graph.spend(inputs->size() / 8);
  const auto position = static_cast<size_t>(std::ranges::find(*inputs, &input) - inputs->begin());
  return position < std::min(inputs->size(), outputs->size()) ? (*outputs)[position] : nullptr;
}

Column* passed_through(Graph& graph, Relation& select, const ColumnRef& input) {
  Column* column = find_column(graph, select, input.column->name);
  if (column != nullptr && column->input == input) return column;
  // Another column has taken this one's name, but it can still be reached by position or by table alias.
  graph.spend(select.shadowed_columns.size() + select.select->items.size());
  const auto shadowed = std::ranges::find(select.shadowed_columns, input, &Column::input);
  if (shadowed != select.shadowed_columns.end()) return *shadowed;
  const auto passes = [&](const SelectItem& item) {
    return item.star && !hides(item, input.column->name) &&
           (item.value == nullptr || starred_source(*select.scope, item) == input.source);
  };
  const bool is_hidden =
      input.source->relation->kind == RelationKind::kScan && is_pseudo_column(input.column->name);
  if (is_hidden || std::ranges::none_of(select.select->items, passes)) return nullptr;
  column = select.shadowed_columns.emplace_back(&graph.add_column(select, input.column->name));
  column->input = input;
  return column;
}

}  // namespace prunelint
