#include "frontends/dbt/project_hooks.h"

#include <algorithm>

#include "frontends/body.h"
#include "frontends/dbt/context.h"
#include "frontends/dbt/tables.h"
#include "frontends/framework.h"
#include "frontends/jinja/spelling.h"
#include "frontends/jinja/walk_guard.h"
#include "text/ascii.h"
#include "text/input_limits.h"

namespace prunelint::dbt {
namespace {

void add_hooks(const DataNode& setting, std::vector<const DataNode*>& hooks) {
  for (const DataNode* item : setting.items.empty() ? std::vector{&setting} : setting.items) {
    const DataNode& sql = item->kind == DataNode::Kind::kMap ? (*item)["sql"] : *item;
    if (!sql.text.empty()) hooks.push_back(&sql);
  }
}

std::vector<const DataNode*> hooks_in(const DataNode& settings) {
  std::vector<const DataNode*> hooks;
  add_hooks(settings["on-run-start"], hooks);
  std::vector<const DataNode*> levels = {&settings["seeds"]};
  for (size_t next = 0; next < std::min(levels.size(), limits::kYamlValues); ++next) {
    for (const auto& [key, value] : levels[next]->entries) {
      if (key->text.ends_with("hook")) add_hooks(*value, hooks);
      if (!key->text.ends_with("hook")) levels.push_back(value);
    }
  }
  add_hooks(settings["on-run-end"], hooks);
  return hooks;
}

bool calls_a_writer(const Project& project, const std::string& hook) {
  return std::ranges::any_of(project.macros(project.own()).definitions({}),
                             [&hook](const jinja::Node* macro) {
                               return mentions_any(hook, {std::string(macro->name)}) &&
                                      mentions_any(lower_case(macro->source), {"merge", "delete", "insert"});
                             });
}

}  // namespace

Variants project_hook_units(const Project& project) try {
  const SourcePtr& file = project.own().settings->file;
  const std::vector<const DataNode*> hooks = hooks_in(project.own().settings->root());
  if (hooks.empty()) return {};
  const jinja::Allowance allowance;
  Unit unit{.map = std::make_shared<SourceMap>(file), .may_edit = false};
  unit.regions.syntax_trust = SyntaxTrust::kInWrittenStatements;
  DerivedText script;
  Context without_macros(project, project.own(), Phase::kProperties);
  // A hook that is DML itself is rendered as a model would be, so that `ref` and `source` give their tables.
  Model host;
  host.path = kProjectFile;
  host.package = &project.own();
  const Config config;
  Context as_model(project, project.own(), Phase::kRun);
  as_model.model = &host;
  as_model.config = &config;
  for (const DataNode* hook : hooks) {
    Context& context = changes_rows(hook->text) ? as_model : without_macros;
    jinja::VariantSearch variants;
    const DerivedText sql =
        jinja::text_of(rendered_value(*hook, file, context, variants)).anchored(file->text(), hook->source);
    if (changes_rows(sql.text()) && variants.assumed().empty()) {
      script.copy_from(sql);
      script.substitute("\n;\n", hook->source);
    } else if (changes_rows(sql.text()) ||
               (jinja::has_markup(hook->text) && calls_a_writer(project, hook->text))) {
      unit.problems.push_back(
          {"this hook of the project changes rows by a macro or under a condition", hook->source});
    }
  }
  unit.tables = table_finder(project, std::move(as_model.references), nullptr, Naming::kOurs);
  unit.script = unit.map->adopt(std::move(script)).text();
  return {std::move(unit)};
} catch (const LimitExceeded& limit) {
  return {problem_unit(project.own().settings->file, {limit.what()})};
}

}  // namespace prunelint::dbt
