#include "frontends/dbt/installed_macros.h"

#include <algorithm>

#include "dbt_macros.h"
#include "frontends/dbt/project.h"
#include "text/format.h"

namespace prunelint::dbt {

bool takes_marker(const jinja::Node* macro) {
  return macro != nullptr && macro->name == kMergeBuilder &&
         macro->source.find(kBatchMarker) != std::string_view::npos;
}

bool has_marker(const Config& config) {
  const ConfigEntry* entry = config.predicates();
  return entry != nullptr &&
         std::ranges::count(items_in(entry->value), kBatchMarker, &jinja::Value::characters) > 0;
}

bool is_installed(const Project& project, const Model& model, std::string_view name) {
  const jinja::Node* macro = project.macros(*model.package).find(name);
  if (macro == nullptr) macro = project.macros(project.own()).find(name);
  return name == kMergeBuilder ? takes_marker(macro) : macro != nullptr;
}

Installation installation_of(const Project& project, const Model& model, std::string_view name) {
  if (is_installed(project, model, name)) return {};
  const Package& own = project.own();
  for (const std::string_view taken : {kMergeBuilder, kConstantMacro}) {
    if (project.macros(own).find(taken) != nullptr || project.macros(*model.package).find(taken) != nullptr)
      return {{}, formatted("the project has a macro `{}` of its own, and dbt refuses a second", taken)};
  }
  if (!own.has_source() || own.macro_folders.empty()) return {{}, "the project has no folder for macros"};
  const std::string path = own.root + own.macro_folders[0] + "prunelint.sql";
  if (!project.files.store.refusal_of(path).empty())
    return {{}, "the first of `macro-paths` is hidden, or lies outside the repository"};
  if (project.files.store.exists(path))
    return {{}, formatted("`{}` is there already, without the macro", path)};
  return {{{path, kDbtMacros}}};
}

}  // namespace prunelint::dbt
