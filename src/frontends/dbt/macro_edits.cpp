#include "frontends/dbt/macro_edits.h"

#include <algorithm>

#include "frontends/dbt/config_edit.h"
#include "frontends/dbt/installed_macros.h"
#include "frontends/dbt/project.h"
#include "frontends/dbt/tables.h"
#include "syntax/parser.h"
#include "text/format.h"

namespace prunelint::dbt {
namespace {

// What a header gives the rest of its job.
struct HeaderEffects {
  bool writes = false;
  std::vector<std::string> names;
};

HeaderEffects effects_of(const DerivedText& header) {
  HeaderEffects effects;
  ScriptParser parser(header.text());
  while (const ast::Statement* statement = parser.next()) {
    const auto* create = std::get_if<ast::CreateTable>(&statement->body);
    if (const auto* set = std::get_if<ast::SetVariables>(&statement->body)) {
      for (const ast::TypedName& variable : set->variables) effects.names.emplace_back(variable.name);
    } else if (const auto* function = std::get_if<ast::CreateFunction>(&statement->body)) {
      effects.names.emplace_back(function->name);
    } else if (create != nullptr && create->temporary) {
      effects.names.emplace_back(create->table.text);
    } else {
      effects.writes = true;
    }
  }
  return effects;
}

bool is_never_updated(const Config& config, std::string_view column) {
  const auto lists_it = [&](std::string_view key) {
    return std::ranges::any_of(items_in(config[key]), [column](const jinja::Value& item) {
      return same_name(item.characters(), column);
    });
  };
  return lists_it("merge_exclude_columns") ||
         (!items_in(config["merge_update_columns"]).empty() && !lists_it("merge_update_columns"));
}

// The marker would be an unknown column elsewhere.
bool serves_other_warehouses(const Build& build) {
  const std::string_view text = build.text.file->text();
  return text.find("target.type") != std::string_view::npos ||
         text.find("adapter.type") != std::string_view::npos;
}

Spelled hindered(std::string obstacle) {
  Spelled fix;
  fix.obstacle = std::move(obstacle);
  return fix;
}

Spelled with_macro(const Build& build, std::string_view macro, std::string help, Edits edits) {
  Installation installation = installation_of(build.project, build.model, macro);
  if (!installation.obstacle.empty()) return hindered(std::move(installation.obstacle));
  if (serves_other_warehouses(build))
    return hindered("the model is written for other warehouses too, where the macro would fail");
  Spelled fix = advice(std::move(help));
  fix.edits = std::move(edits);
  fix.new_files = std::move(installation.files);
  return fix;
}

}  // namespace

// The edit needs a header that changes no data, a MERGE that updates the partition column unless it matches
// on it, predicates that an edit can reach, and a place for the macro.
Spelled with_batch_marker(const Build& build, const Remedy& remedy, const Read& target) {
  const Config& config = build.rendering.config;
  const bool is_staged = remedy.as<remedy::BoundByBatch>()->is_staged;
  if (!is_staged && effects_of(build.rendering.header).writes)
    return hindered("`sql_header` changes data, and staging the batch would send it twice");
  if (!remedy.assumptions.empty() && is_never_updated(config, target.column))
    return hindered(
        formatted("the MERGE leaves `{}` as it is stored, which may differ from the source's; set "
                  "`stable_partition` if it never does",
                  target.column));
  const std::string_view replaced = remedy.as<remedy::BoundByBatch>()->replaced;
  const std::vector<std::string_view>& items = build.script.predicates;
  const auto item = std::ranges::find_if(
      items, [replaced](std::string_view each) { return lies_within(trim(each), replaced); });
  if (!replaced.empty() && item == items.end()) return hindered("the bound is not a predicate of its own");
  Edits edits = replaced.empty()
                    ? add_predicate(build.model, build.text, config, DerivedText(kBatchMarker))
                    : replace_predicate(build.model, build.text, config,
                                        static_cast<size_t>(item - items.begin()), DerivedText(kBatchMarker));
  if (edits.empty()) return hindered("the model's predicates are set where an edit cannot reach them");
  return with_macro(build, kMergeBuilder,
                    formatted("{} `'{}'` {} `incremental_predicates`: a macro in `prunelint.sql` then {} "
                              "the MERGE by the batch's partitions{}{}; or, with no macro, load whole "
                              "partitions and use `insert_overwrite`",
                              replaced.empty() ? "add" : "put", kBatchMarker,
                              replaced.empty() ? "to" : "in the bound's place in",
                              is_staged ? "bounds" : "stages the batch and bounds",
                              is_staged ? "" : ", and dbt reports a script with no row count",
                              is_staged || build.rendering.header.text().empty()
                                  ? ""
                                  : "; `sql_header` is sent and billed twice"),
                    std::move(edits));
}

// The edit needs a subquery that is written out in the model and runs by itself, with no hook or header
// before it that could change its value.
Spelled with_constant(const Build& build, const remedy::LiftSubquery& lift) {
  const Rendering& rendering = build.rendering;
  const HeaderEffects header = effects_of(rendering.header);
  const auto runs_first = [](const DerivedText& job) {
    return !same_name(first_token(job.text()), "declare") && !first_token(job.text()).empty();
  };
  if (build.plan.shape == Plan::Shape::kView) return hindered("a view would keep the value for good");
  if (header.writes || std::ranges::any_of(rendering.pre_hooks, runs_first))
    return hindered("the value would be read before the hook or header, which may change it");
  Edits edits;
  for (const std::string_view subquery : lift.subqueries) {
    const auto is_used = [subquery](std::string_view name) { return !find_name(subquery, name).empty(); };
    const auto is_ephemeral = [&](const auto& reference) {
      return may_be_ephemeral(build.project, *reference.second) &&
             subquery.find(reference.second->relation.sql()) != std::string_view::npos;
    };
    if (std::ranges::any_of(header.names, is_used) || is_used(kMaxPartition) ||
        std::ranges::any_of(rendering.references, is_ephemeral))
      return hindered("the subquery needs the header or an ephemeral model, so it cannot run by itself");
    const std::string_view open = subquery.substr(0, 1);
    const std::string_view close = subquery.substr(subquery.size() - 1);
    if (!build.map->locate_for_edit(open) || !build.map->locate_for_edit(close))
      return hindered("a macro or a string holds the subquery");
    edits.push_back({open, formatted("{{% call {}() %}}", kConstantMacro)});
    edits.push_back({close, "{% endcall %}"});
  }
  if (edits.empty()) return {};
  Spelled fix = with_macro(build, kConstantMacro,
                           formatted("put the subquery in `{{% call {}() %}}`: a macro in `prunelint.sql` "
                                     "then runs it first, and writes its value as a constant",
                                     kConstantMacro),
                           std::move(edits));
  if (!fix.edits.empty())
    fix.add_condition(
        "the subquery's tables exist whenever dbt compiles this branch, since compiling now runs it");
  return fix;
}

}  // namespace prunelint::dbt
