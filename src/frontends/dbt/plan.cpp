#include "frontends/dbt/plan.h"

#include <algorithm>
#include "frontends/dbt/installed_macros.h"
#include "frontends/dbt/project.h"
#include "text/format.h"

namespace prunelint::dbt {
namespace {

using Shape = Plan::Shape;

// Returns the name endings of the dbt macros that write a statement of this shape.
std::vector<std::string_view> writers_of(Shape shape) {
  if (shape == Shape::kSnapshot) return {"snapshot_merge_sql"};
  if (shape == Shape::kMerge)
    return {"get_merge_sql", "bq_generate_incremental_build_sql", "bq_generate_incremental_merge_build_sql"};
  return {"get_insert_overwrite_merge_sql", "bq_generate_incremental_build_sql", "insert_overwrite_build_sql",
          "insert_overwrite_sql"};
}

// The packages that dbt asks for one of its own macros before it takes its own.
std::vector<std::string> searched_before_dbt(const Project& project) {
  std::vector<std::string> names = {project.own().name};
  for (const DataNode* rule : project.own().settings->root()["dispatch"].items) {
    if ((*rule)["macro_namespace"].text != "dbt") continue;
    for (const std::string& name : (*rule)["search_order"].texts()) {
      if (name == "dbt") break;
      if (name != "dbt_bigquery") names.push_back(name);
    }
  }
  return names;
}

void find_other_writer(const Project& project, const Config& config, Plan& plan) {
  for (const std::string& name : searched_before_dbt(project)) {
    const Package* package = project.package(name);
    if (package == nullptr) {
      plan.may_be_wrapped = true;
      // Most such packages only check a project. One that writes the MERGE is steered by settings of its own.
      if (std::ranges::all_of(config.entries, is_known_to_dbt, &ConfigEntry::key)) continue;
      plan.foreign = {
          .message = formatted("the package `{}` may write the MERGE, and is not installed", name),
          .cause = Problem::Cause::kMissingPackage};
      return;
    }
    for (const std::string_view ending : writers_of(plan.shape)) {
      const std::string_view macro = project.macros(*package).name_ending(ending);
      if (macro.empty() || takes_marker(project.macros(*package).find(macro))) continue;
      plan.foreign = {formatted("the macro `{}` of `{}` writes the MERGE", macro, package->name)};
      return;
    }
  }
}

bool is_open(const Config& config, std::string_view key) {
  const jinja::Value& value = config.decider(key);
  return value.unknown() != nullptr || (value.text() != nullptr && !jinja::is_known(value));
}

void plan_incremental(const Project& project, const Config& config, Plan& plan) {
  const std::string_view strategy = config.word("incremental_strategy", "merge");
  plan.shape = Shape::kMerge;
  if (strategy == "insert_overwrite" || strategy == "microbatch")
    plan.shape = items_in(config["partitions"]).empty() ? Shape::kDynamicOverwrite : Shape::kStaticOverwrite;
  plan.stages = plan.shape == Shape::kDynamicOverwrite || plan.copies() ||
                config.word("on_schema_change", "ignore") != "ignore";
  plan.null_safe_key = project.own().settings->root()["flags"]["enable_truthy_nulls_equals_macro"].truth &&
                       config["unique_key"].list() == nullptr;
  if (is_open(config, "incremental_strategy"))
    plan.foreign = Problem{"the model's `incremental_strategy` is not known"};

  // An expression there is a fault of its own.
  const jinja::Value* field =
      config["partition_by"].dict() != nullptr ? config["partition_by"].dict()->find("field") : nullptr;
  if (plan.overwrites() && plan.partitions && plan.partitions->field.empty() &&
      (!jinja::is_known(config["partition_by"]) ||
       (field != nullptr && field->characters().find('(') == std::string_view::npos)))
    plan.foreign = Problem{"the model's `partition_by` is not known"};
}

}  // namespace

Plan plan_for(const Project& project, const Model& model, const Config& config) {
  Plan plan{Shape::kView, partition_by(config["partition_by"])};
  const std::string_view kind =
      config.word("materialized", model.kind == Model::Kind::kSnapshot ? "snapshot" : "view");
  if (is_open(config, "materialized")) {
    plan.foreign = Problem{"the model's materialization is not known"};
  } else if (kind == "table" || (kind == "incremental" && config.is_on("full_refresh"))) {
    plan.shape = Shape::kTable;
  } else if (kind == "incremental" || kind == "snapshot") {
    plan.shape = Shape::kSnapshot;
    plan.stages = true;
    if (kind == "incremental") plan_incremental(project, config, plan);
    plan.bounds_by_batch = plan.shape == Shape::kMerge && has_marker(config) && plan.partitions &&
                           !items_in(config["unique_key"]).empty();
    if (plan.bounds_by_batch) plan.stages = true;
    if (plan.bounds_by_batch && plan.partitions->field.empty())
      plan.foreign = Problem{"the model's `partition_by` is not known"};
    if (!plan.foreign) {
      find_other_writer(project, config, plan);
      plan.only_merge_is_foreign = plan.foreign && !config.in_doubt && kind == "incremental";
    }
    if (config.in_doubt)
      plan.foreign = {.message = "a missing macro or a broken file may add to the model's config",
                      .cause = Problem::Cause::kUnknownConfig};
    plan.custom_materialization = project.macros(project.own()).defines_materialization(kind);
  } else {
    plan.custom_materialization = kind != "view" && kind != "ephemeral" && kind != "materialized_view";
  }
  if (plan.custom_materialization) plan.foreign = Problem{"a custom materialization writes the statement"};
  plan.only_merge_is_foreign = plan.only_merge_is_foreign && !plan.custom_materialization;
  return plan;
}

}  // namespace prunelint::dbt
