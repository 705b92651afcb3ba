// Apart from its batch filters, the query of a later run has to be that of the first build.
#include <algorithm>
#include <map>
#include <set>

#include "analysis/names/binder.h"
#include "analysis/plan/timeline.h"
#include "analysis/rows/describe.h"
#include "catalog/view.h"
#include "text/format.h"

namespace prunelint {
namespace {

// Most models only add text under `is_incremental()`, and then the first build need not be parsed.
bool only_adds_to(std::string_view first, std::string_view later) {
  size_t at = 0;
  for (const char c : first) {
    if (is_space(c)) continue;
    at = later.find(c, at);
    if (at++ == std::string_view::npos) return false;
  }
  return true;
}

struct QueryParts {
  std::map<std::string, std::string_view> tests;         // These are on a value, by its column's name.
  std::map<std::string, std::set<std::string>> outputs;  // Each is made from these columns.
};

// `shop = 'north'` drops rows for good. A test on a time starts or ends a history, and one for NULL guards
// against the odd row.
QueryParts parts_of_query(plan::Plan& plan, const KnownTable& target, bool with_outputs) {
  QueryParts parts;
  for (const plan::Node& node : plan.nodes()) {
    const auto* filter = node.as<plan::Filter>();
    if (filter == nullptr || node.feeds_a_single_value()) continue;
    const plan::Term& test = *filter->test.core.term;
    const plan::Terms columns = plan::columns_behind({&test});
    const auto is_a_time = [&plan](const plan::Term* part) {
      return part->kind == plan::Term::Kind::kHidden || plan::tells_of_the_run(plan.graph(), *part) ||
             (part->expr != nullptr && part->expr->kind == ast::Kind::kString &&
              parse_time(part->expr->text));
    };
    if (columns.size() == 1 && columns[0]->column->owner->table != &target &&
        filter->test.core.expr->kind != ast::Kind::kIsNull && !plan::may_be_a_time(plan.graph(), test) &&
        std::ranges::none_of(plan::terms_behind({&test}), is_a_time))
      parts.tests.emplace(lower_case(columns[0]->column->name), filter->test.written->source);
  }
  if (!with_outputs) return parts;
  for (const auto& [name, value] : plan.outputs()) {
    for (const plan::Term* column : plan::columns_behind({value}))
      parts.outputs[lower_case(name)].insert(lower_case(column->column->name));
  }
  return parts;
}

std::optional<QueryParts> parts_of_text(const LoadedRows& loaded, std::string_view query) {
  const View view(nullptr, query);
  if (view.query() == nullptr) return std::nullopt;
  Graph graph(loaded.graph().script);
  plan::Plan plan(graph, Binder(graph).bind_result(*view.query()));
  QueryParts parts = parts_of_query(plan, loaded.table, true);
  std::erase_if(parts.tests, [query](const auto& test) { return !lies_within(test.second, query); });
  return parts;
}

std::string departure_in(const QueryParts& first, const QueryParts& later, std::string_view first_text) {
  for (const auto& [column, test] : later.tests) {
    if (!first.tests.contains(column) && first_text.find(test) == std::string_view::npos)
      return formatted("only later runs leave out the rows that fail `{}`", excerpt(test));
  }
  for (const auto& [column, test] : first.tests) {
    if (!later.tests.contains(column))
      return formatted("only a full refresh leaves out the rows that fail `{}`", excerpt(test));
  }
  return {};
}

// The two may well agree, as when a later run reads a table that holds the same values under other names.
std::string other_output_in(const QueryParts& first, const QueryParts& later) {
  for (const auto& [name, columns] : first.outputs) {
    const auto other = later.outputs.find(name);
    if (other != later.outputs.end() && !std::ranges::includes(other->second, columns))
      return formatted("later runs work `{}` out from other columns than a full refresh does", name);
  }
  return {};
}

}  // namespace

void compare_with_first_build(const LoadedRows& loaded, Load& load) {
  const Regions& regions = *loaded.placement.regions;
  // A test inside a list of touched keys drops no row of them.
  const auto is_a_list = [](const BatchFilter& filter) { return !filter.touched.empty(); };
  if (!load.is_incremental_model || !load.unseen.empty() || regions.first_build.empty() ||
      std::ranges::any_of(load.batch, is_a_list))
    return;
  if (only_adds_to(regions.first_build, regions.body)) {
    QueryParts later = parts_of_query(loaded.plan(), loaded.table, false);
    std::erase_if(later.tests, [&](const auto& test) { return !lies_within(test.second, regions.body); });
    load.departure = departure_in({}, later, regions.first_build);
    return;
  }
  const std::optional<QueryParts> first = parts_of_text(loaded, regions.first_build);
  const std::optional<QueryParts> later = first ? parts_of_text(loaded, regions.body) : std::nullopt;
  if (!later) return;
  load.departure = departure_in(*first, *later, regions.first_build);
  load.unseen = other_output_in(*first, *later);
}

}  // namespace prunelint
