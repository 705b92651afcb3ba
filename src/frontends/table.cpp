#include "frontends/table.h"

#include <algorithm>

#include "frontends/dataform/frontend.h"
#include "frontends/dbt/frontend.h"
#include "frontends/dbt/manifest.h"
#include "frontends/dbt/speller.h"
#include "frontends/hosts/python.h"
#include "frontends/hosts/terraform.h"
#include "frontends/hosts/terraform_folder.h"
#include "frontends/schedules/configs.h"
#include "frontends/sql.h"

namespace prunelint {

std::span<const Frontend> frontends() {
  static const std::vector<Frontend> kTable = {
      {"SQL", {".sql", ".bqsql", ".bq", ".sqlx", ".sql.j2", ".sql.jinja", ".sql.jinja2"}, read_sql},
      {"scheduled query", {".json", ".jsonl"}, schedules::read_units, schedules::is_export},
      {"dbt",
       {".yml", ".yaml"},
       nullptr,
       nullptr,
       {dbt::kProjectFile},
       dbt::open_project,
       dbt::is_manifest,
       "manifest.json",
       {"/compiled", "/run"}},
      {"Dataform",
       {".js"},
       nullptr,
       nullptr,
       {dataform::kSettingsFile, dataform::kOldSettingsFile},
       dataform::open_project},
      {.name = "Python", .extensions = {".py"}, .read = hosts::read_python, .is_host = true},
      {.name = "Terraform",
       .extensions = {".tf", ".tfvars", ".tf.json", ".tfvars.json"},
       .read = hosts::read_terraform,
       .is_host = true,
       .affected_by = hosts::terraform_files_affected_by},
  };
  return kTable;
}

const Frontend* frontend_for(std::string_view path) {
  const auto is_its_extension = [path](std::string_view known) {
    return same_name(path.substr(path.size() - std::min(known.size(), path.size())), known);
  };
  // `.tf.json` is in a later row than `.json`.
  const Frontend* found = nullptr;
  for (const Frontend& frontend : frontends()) {
    if (std::ranges::any_of(frontend.extensions, is_its_extension)) found = &frontend;
  }
  return found;
}

bool marks_a_project(std::string_view name) {
  return std::ranges::any_of(
      frontends(), [name](const Frontend& each) { return std::ranges::count(each.markers, name) > 0; });
}

Spelled spell_for(const Unit& unit, const Remedy& remedy, const FixContext& occasion) {
  if (unit.speller && !occasion.statement.call) return unit.speller->spell(remedy, occasion);
  return occasion.statement.target_alias == dbt::kTargetAlias ? dbt::spell_for_output(remedy, occasion)
                                                              : spell_in_sql(remedy, occasion);
}

}  // namespace prunelint
