// What a model stores, as far as a later change to it can be held to that.
#include <algorithm>

#include "analysis/rows/describe.h"

namespace prunelint {
namespace {

// `* EXCEPT (fare), fare * 2 AS fare` adds no column.
bool is_taken_from_a_star(const Graph& graph, std::string_view name) {
  return std::ranges::any_of(graph.selects, [name](const Relation* select) {
    return std::ranges::any_of(select->select->items, [name](const ast::SelectItem& item) {
      return std::ranges::any_of(item.except,
                                 [name](std::string_view each) { return same_name(each, name); });
    });
  });
}

bool joins_values(const plan::Term* term) {
  return term->kind == plan::Term::Kind::kComputed &&
         (term->expr->calls(Builtin::kConcat) ||
          (term->expr->kind == ast::Kind::kArithmetic && (*term->expr)[1].op == ast::Operator::kConcat));
}

std::vector<std::string> columns_beside_star(const LoadedRows& loaded) {
  std::vector<std::string> names;
  for (const auto& [name, value] : loaded.plan().outputs()) {
    // A column of a model that is read would be stored by the `*` too, and is compared there.
    const bool is_own =
        value->expr == nullptr || lies_within(value->expr->source, loaded.placement.regions->body);
    if (value->kind != plan::Term::Kind::kColumn && is_own && !name.empty() &&
        !is_taken_from_a_star(loaded.graph(), name))
      names.emplace_back(name);
  }
  return names;
}

}  // namespace

void describe_columns(const LoadedRows& loaded, Load& load) {
  load.columns = loaded.columns();
  if (load.columns.empty() && loaded.placement.regions->body_trust == Trust::kWhole)
    load.beside_star = columns_beside_star(loaded);
  for (const std::string& column : load.key) {
    const plan::Term* value = loaded.stored_term(column);
    const plan::Terms parts = value != nullptr ? plan::terms_behind({value}) : plan::Terms();
    const auto outermost = std::ranges::find_if(parts, joins_values);
    if (outermost == parts.end()) continue;
    load.hashed_columns +=
        static_cast<size_t>(std::ranges::count_if((*outermost)->inputs, [](const plan::Term* input) {
          return input->kind != plan::Term::Kind::kFixed;
        }));
  }
}

}  // namespace prunelint
