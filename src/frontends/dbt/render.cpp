#include "frontends/dbt/render.h"

#include <algorithm>
#include <utility>

#include "frontends/body.h"
#include "frontends/dbt/context.h"
#include "frontends/dbt/data_values.h"
#include "frontends/dbt/identity.h"
#include "frontends/dbt/project.h"
#include "frontends/jinja/operations.h"
#include "frontends/jinja/spelling.h"

namespace prunelint::dbt {
namespace {

using jinja::Value;

void extend(ConfigEntry& entry, const std::vector<ConfigEntry>& entries) {
  const Value& shared = std::ranges::find_if(entries, [&entry](const ConfigEntry& each) {
                          return each.key == entry.key && each.layer == Layer::kProperties;
                        })->value;
  if (entry.value.list() != nullptr) entry.value = jinja::operate("+", entry.value, shared);
  for (size_t index = 0; entry.value.dict() != nullptr && index < shared.dict()->entries.size(); ++index) {
    const auto& [key, value] = shared.dict()->entries[index];
    if (entry.value.dict()->find(key) == nullptr) entry.value.dict()->set(key, value);
  }
}

// Hooks are kept as templates, and rendered when they run.
void render_entries(const Project& project, const Model& model, std::vector<ConfigEntry>& entries,
                    jinja::VariantSearch& variants) {
  Context project_file(project, *model.package, Phase::kProjectFile);
  Context properties(project, *model.package, Phase::kProperties);
  for (ConfigEntry& entry : entries) {
    if (is_hook(entry.key) || entry.key == "meta" || entry.key == "relation") {
      entry.value = value_of(*entry.node);
    } else if (shapes_statement(entry.key)) {
      entry.value = rendered_value(*entry.node, entry.file,
                                   entry.layer == Layer::kProperties ? properties : project_file, variants);
      if (entry.extends) extend(entry, entries);
    }
  }
}

void note_unsettled(const jinja::Evaluator& evaluator, Parsed& parsed) {
  if (parsed.first_unsettled.empty() && !evaluator.unsettled().empty())
    parsed.first_unsettled = evaluator.unsettled().front();
}

// BigQuery's materializations run only the hooks that ask for a transaction. A snapshot runs them all.
bool is_passed_over(const Value& hook, const ConfigEntry& entry, const Context& context,
                    Rendering& rendering) {
  const Value* transaction = hook.dict() != nullptr ? hook.dict()->find("transaction") : nullptr;
  if (transaction == nullptr || transaction->boolean() == nullptr || *transaction->boolean() ||
      context.model->kind == Model::Kind::kSnapshot)
    return false;
  if (changes_rows(jinja::attribute_of(hook, "sql").characters())) rendering.idle_hooks.push_back(entry.at);
  return true;
}

std::vector<DerivedText> render_hooks(std::string_view key, jinja::Evaluator& evaluator, Context& context,
                                      Rendering& rendering) {
  std::vector<DerivedText> hooks;
  for (const ConfigEntry& entry : rendering.config.entries) {
    if (entry.key != key) continue;
    if (entry.layer == Layer::kManifest) hooks.clear();
    for (const Value& item : items_in(entry.value)) {
      const Value* sql = item.dict() != nullptr ? item.dict()->find("sql") : &item;
      if (sql == nullptr || is_passed_over(item, entry, context, rendering)) continue;
      try {
        Value hook = evaluator.render_string(text_in(entry, *sql));
        if (is_passed_over(hook, entry, context, rendering)) continue;
        if (hook.dict() != nullptr) hook = jinja::attribute_of(hook, "sql");
        for (const DerivedText& change : std::exchange(context.changes, {}))
          hooks.push_back(change.anchored({}, entry.at));
        if (!hook.is_absent()) hooks.push_back(text_in(entry, hook));
      } catch (const jinja::SyntaxError& error) {
        rendering.problems.push_back({jinja::describe(error), error.where, !error.past_limit});
        hooks.emplace_back(kUnknownHook, entry.at);
      }
    }
  }
  return hooks;
}

// A snapshot that is written in YAML alone names its input.
DerivedText body_from_relation(const ConfigEntry& relation, jinja::Evaluator& evaluator) {
  DerivedText body("select * from ", relation.at);
  try {
    const DerivedText call("{{ " + std::string(relation.value.characters()) + " }}", relation.node->source);
    body.copy_from(text_in(relation, evaluator.render_string(call)));
  } catch (const jinja::SyntaxError&) {
    body.substitute("{{ relation }}", relation.at);
  }
  return body;
}

std::shared_ptr<const Parsed> parse_every_variant(const Project& project, const Model& model) {
  const auto is_alike = [](const ConfigEntry& a, const ConfigEntry& b) {
    return a.key == b.key && jinja::equals(a.value, b.value);
  };
  jinja::VariantSearch variants;
  Parsed first = parse_model(project, model, variants);
  while (variants.next()) {
    Parsed other = parse_model(project, model, variants);
    if (other.config.in_doubt != first.config.in_doubt ||
        !std::ranges::equal(other.config.entries, first.config.entries, is_alike))
      return nullptr;
    first.raised = first.raised && other.raised;
  }
  return variants.complete() ? std::make_shared<const Parsed>(std::move(first)) : nullptr;
}

}  // namespace

bool is_disabled(const Config& config) {
  const Value& enabled = config.decider("enabled");
  return !enabled.is_absent() && jinja::is_known(enabled) && !config.is_on("enabled");
}

Parsed parse_model(const Project& project, const Model& model, jinja::VariantSearch& variants) {
  Parsed parsed{yaml_config(project, model)};
  Config& config = parsed.config;
  render_entries(project, model, config.entries, variants);
  parsed.self = usual_relation(project, model, config);

  const ModelText& text = project.text_of(model);
  Context context(project, *model.package, Phase::kParse);
  context.model = &model;
  context.self = parsed.self;
  context.config = &config;
  {
    jinja::Evaluator evaluator(context, variants);
    const DerivedText body = evaluator.render(body_of(model, text), text.file->text());
    note_unsettled(evaluator, parsed);
    config.predicates_vary = std::ranges::any_of(evaluator.unsettled_blocks(), [](std::string_view block) {
      return block.find("predicates") != std::string_view::npos;
    });
    config.in_doubt =
        config.in_doubt || context.configured.in_doubt || text.problem || starts_with_hole(body);
  }
  parsed.raised = context.raised;
  parsed.inline_config = std::move(context.configured);
  std::ranges::copy(parsed.inline_config.entries, std::back_inserter(config.entries));
  std::ranges::copy(parsed.inline_config.strays, std::back_inserter(config.strays));

  std::vector<ConfigEntry> overrides = overriding_config(project, model);
  render_entries(project, model, overrides, variants);
  std::ranges::move(overrides, std::back_inserter(config.entries));
  if (is_listed_as_it_is(project, model)) parsed.distrusts_vars = add_listed_config(project, model, config);
  return parsed;
}

const Parsed* settled_parse(const Project& project, const Model& model) {
  return model.parsed.get([&] { return parse_every_variant(project, model); }).get();
}

Rendering render_model(const Project& project, const Model& model, const Relation& relation,
                       jinja::VariantSearch& variants, Run run) {
  const Parsed* settled = settled_parse(project, model);
  Rendering rendering{settled != nullptr ? *settled : parse_model(project, model, variants)};
  rendering.relation = relation;
  if (is_disabled(rendering.config)) return rendering;

  const ModelText& text = project.text_of(model);
  Context context(project, *model.package, Phase::kRun);
  context.model = &model;
  context.self = relation;
  context.config = &rendering.config;
  context.distrusts_vars = rendering.distrusts_vars;
  context.is_first_build = run == Run::kFirst;
  {
    jinja::Evaluator evaluator(context, variants);
    const ConfigEntry* input = model.kind == Model::Kind::kSnapshot && text.tree->empty()
                                   ? rendering.config.find("relation")
                                   : nullptr;
    rendering.body = input != nullptr && input->node != nullptr
                         ? body_from_relation(*input, evaluator)
                         : evaluator.render(body_of(model, text), text.file->text());
    note_unsettled(evaluator, rendering);
    rendering.late_config = std::exchange(context.configured, {});
    // What the body sends while it is rendered comes before any hook.
    rendering.pre_hooks = std::exchange(context.changes, {});
    std::ranges::move(render_hooks("pre-hook", evaluator, context, rendering),
                      std::back_inserter(rendering.pre_hooks));
    rendering.post_hooks = render_hooks("post-hook", evaluator, context, rendering);
  }
  if (const ConfigEntry* header = rendering.config.find("sql_header");
      header != nullptr && !header->value.is_absent())
    rendering.header = text_in(*header, header->value);
  rendering.raised = rendering.raised || context.raised;
  rendering.references = std::move(context.references);
  rendering.first_constant = context.first_constant;
  rendering.queries = std::move(context.queries);
  rendering.undefined = std::move(context.undefined);
  rendering.settings_read = std::move(context.settings_read);
  rendering.uncalled_test = std::move(context.uncalled_test);
  rendering.asks_if_incremental = context.asks_if_incremental;
  rendering.reads_empty_var = context.reads_empty_var;
  rendering.is_given_a_date = context.is_given_a_date;
  return rendering;
}

}  // namespace prunelint::dbt
