// Jinja that runs without an error, and does not write the SQL that it seems to.
#include <algorithm>

#include "catalog/view.h"
#include "frontends/dbt/faults.h"
#include "syntax/parser.h"
#include "text/ascii.h"

namespace prunelint::dbt {
namespace {

bool has_piece(std::string_view text, std::string_view piece) {
  return text.find(piece) != std::string_view::npos;
}

// `select max(day) from t` gives a row even if `t` has none.
bool may_give_no_row(std::string_view sql) {
  const View view(nullptr, sql);
  const ast::Select* select = view.query() != nullptr ? view.query()->select : nullptr;
  if (select == nullptr || select->from.empty()) return false;
  return select->group_by_all || !select->group_by.empty() ||
         std::ranges::none_of(select->items, [](const ast::SelectItem& item) {
           return item.value != nullptr && item.value->traits.aggregate;
         });
}

// The hole is what `| join` makes of a list, or else the item of a loop over one. In quotes, the former
// leaves `in ('')`.
bool stands_for_all_items(std::string_view hole) {
  return has_piece(hole, "[i]") || (hole.starts_with("{{") && has_piece(hole, "join"));
}

// Finds the item of `in ({{ days | join(', ') }})`, where `days` comes from the query with this marker.
std::string_view list_from(std::string_view marker, std::string_view body) {
  if (!has_piece(body, marker)) return {};
  const std::vector<std::string_view> tokens = all_tokens_of(body);
  for (size_t i = 2; i + 1 < tokens.size(); ++i) {
    if (same_name(tokens[i - 2], "in") && tokens[i - 1] == "(" && tokens[i + 1] == ")" &&
        has_piece(tokens[i], marker) && stands_for_all_items(tokens[i]))
      return tokens[i];
  }
  return {};
}

}  // namespace

std::vector<ConfigFault> template_slips(const Rendering& rendering, std::string_view assumed) {
  std::vector<ConfigFault> faults;
  if (rendering.uncalled_test) faults.push_back(*rendering.uncalled_test);
  for (const SentQuery& query : rendering.queries) {
    const std::string_view item = list_from(query.marker, rendering.body.text());
    if (!item.empty() && !has_piece(assumed, query.marker) && may_give_no_row(query.sql))
      faults.push_back({ConfigFault::Kind::kEmptyQueriedList, rendering.body.origins_of(item).first});
  }
  return faults;
}

}  // namespace prunelint::dbt
