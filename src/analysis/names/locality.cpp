#include "analysis/names/locality.h"

#include <algorithm>
#include <unordered_set>

#include "analysis/names/lineage.h"
#include "analysis/names/resolve.h"
#include "catalog/calendar.h"

namespace prunelint {
namespace {

using ast::Expr;

// The value inside a conversion to a date, or inside a truncation. It is null for anything else.
const Expr* period_operand(const Expr& value) {
  const bool is_date =
      (value.calls(Builtin::kConstruct) && value.function.family == Type::kDate && value.arity <= 2) ||
      (value.kind == ast::Kind::kCast && value.type == Type::kDate) ||
      (value.kind == ast::Kind::kExtract && same_name(value.text, "DATE"));
  if (value.calls(Builtin::kParseTime) && value.arity == 2 && value[0].text == "%Y%m%d") return &value[1];
  return (is_date || value.calls(Builtin::kTruncate)) && !value.children.empty() ? &value[0] : nullptr;
}

}  // namespace

std::vector<const Expr*> group_keys(const ast::Select& select) {
  std::vector<const Expr*> keys;
  for (const Expr* key : select.group_by) {
    const auto position =
        static_cast<size_t>(key->kind == ast::Kind::kInteger ? parse_integer(key->text).value_or(0) : 0);
    const auto aliased = std::ranges::find_if(select.items, [key](const ast::SelectItem& item) {
      return key->kind == ast::Kind::kName && key->path.size() == 1 && same_name(item.alias, key->text);
    });
    if (aliased != select.items.end()) key = aliased->value;
    if (position > 0 && position <= select.items.size() &&
        std::ranges::none_of(select.items.first(position), &ast::SelectItem::star))
      key = select.items[position - 1].value;
    keys.push_back(key);
  }
  for (const ast::SelectItem& item : select.items) {
    if (select.group_by_all && !item.star && !item.value->traits.aggregate && !item.value->traits.window)
      keys.push_back(item.value);
  }
  return keys;
}

ast::List<const Expr*> partition_keys(const ast::WindowSpec& window, const ast::Select& select) {
  const ast::WindowSpec* current = &window;
  // The count guards against named windows that refer to each other.
  for (size_t hops = 0; current->partition_by.empty() && hops < select.windows.size(); ++hops) {
    const auto base = std::ranges::find_if(select.windows, [current](const ast::WindowSpec& named) {
      return same_name(named.name, current->base);
    });
    if (base == select.windows.end()) break;
    current = &*base;
  }
  return current->partition_by;
}

std::vector<const Expr*> window_calls(const ast::Select& select) {
  std::vector<const Expr*> calls;
  const auto collect = [&calls](const Expr* value) {
    if (value == nullptr || !value->traits.window) return;
    has_part(*value, [&calls](const Expr& part) {
      if (part.over != nullptr) calls.push_back(&part);
      return false;
    });
  };
  for (const ast::SelectItem& item : select.items) collect(item.value);
  collect(select.qualify);
  return calls;
}

bool is_same_value(Graph& graph, const Expr& a, const Expr& b, Scope& scope) {
  graph.spend();
  if (&a == &b) return true;
  if (a.kind != b.kind || a.query != nullptr || a.over != nullptr || a.calls(Builtin::kVolatile))
    return false;
  if (a.kind == ast::Kind::kName) {
    const Binding& first = resolve(graph, a, scope);
    const Binding& second = resolve(graph, b, scope);
    return first.is_column() && second.is_column() ? first.ref == second.ref : same_name(a.source, b.source);
  }
  const bool is_alike = (a.kind == ast::Kind::kString ? a.text == b.text : same_name(a.text, b.text)) &&
                        a.type == b.type && a.compare == b.compare && a.negated == b.negated;
  return is_alike && std::ranges::equal(a.children, b.children, [&](const Expr* x, const Expr* y) {
           return x->op == y->op && is_same_value(graph, *x, *y, scope);
         });
}

bool mixes_periods(Graph& graph, const Relation& scan, std::string_view column) {
  const auto mixes = [&](const Relation& select) {
    const auto keeps_apart = [&](ast::List<const Expr*> keys) {
      return std::ranges::any_of(keys, [&](const Expr* key) {
        const bool is_late =
            select.select->qualify != nullptr && lies_within(key->source, select.select->qualify->source);
        return std::ranges::any_of(base_columns(graph, *key, is_late ? *select.output_scope : *select.scope),
                                   [column](const Column* base) { return same_name(base->name, column); });
      });
    };
    const std::vector<const Expr*> groups = group_keys(*select.select);
    return aggregates_everything(select) || (!groups.empty() && !keeps_apart(groups)) ||
           std::ranges::any_of(window_calls(*select.select), [&](const Expr* call) {
             return !keeps_apart(partition_keys(*call->over, *select.select));
           });
  };
  std::vector<const Relation*> pending = {&scan};
  std::unordered_set<const Relation*> seen;
  while (!pending.empty()) {
    const Relation& relation = *pending.back();
    pending.pop_back();
    graph.spend();
    if (relation.select != nullptr && mixes(relation)) return true;
    for (const Use& use : relation.uses) {
      if (seen.insert(use.reader).second) pending.push_back(use.reader);
    }
  }
  return false;
}

bool comes_from_own_period(Graph& graph, const Column& column, const Relation& scan,
                           std::string_view source_column) {
  const Descent descent(graph);
  const Relation& owner = *column.owner;
  if (owner.limited || owner.uses.size() > 1) return false;
  if (&owner == &scan) return same_name(column.name, source_column);
  if (owner.kind != Relation::Kind::kSelect || owner.select->grouping_sets || aggregates_everything(owner))
    return false;
  Scope& scope = *owner.scope;
  std::vector<const Expr*> finer;
  for (const Expr* value = column.value; value != nullptr; value = period_operand(*value))
    finer.push_back(value);
  const ColumnRef input = finer.empty() ? column.input : resolve(graph, *finer.back(), scope).ref;
  if (input.column == nullptr || input.source == nullptr || input.source->null_extended) return false;
  const auto keeps_periods_apart = [&](ast::List<const Expr*> keys) {
    return std::ranges::any_of(keys, [&](const Expr* key) {
      const bool is_alias = key->path.size() == 1 && owner.select->qualify != nullptr &&
                            same_name(key->text, column.name) &&
                            lies_within(key->source, owner.select->qualify->source);
      return is_alias || resolve(graph, *key, scope).ref == input ||
             std::ranges::any_of(
                 finer, [&](const Expr* value) { return is_same_value(graph, *key, *value, scope); });
    });
  };
  const std::vector<const Expr*> groups = group_keys(*owner.select);
  return (groups.empty() || keeps_periods_apart(groups)) &&
         std::ranges::all_of(window_calls(*owner.select),
                             [&](const Expr* call) {
                               return keeps_periods_apart(partition_keys(*call->over, *owner.select));
                             }) &&
         comes_from_own_period(graph, *input.column, scan, source_column);
}

}  // namespace prunelint
