#include "frontends/dbt/units.h"

#include <algorithm>
#include <utility>

#include "analysis/facts/evidence.h"
#include "frontends/dbt/advice.h"
#include "frontends/dbt/faults.h"
#include "frontends/dbt/identity.h"
#include "frontends/dbt/listed.h"
#include "frontends/dbt/project.h"
#include "frontends/dbt/tables.h"
#include "frontends/jinja/walk_guard.h"
#include "frontends/overrule.h"
#include "syntax/parser.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint::dbt {
namespace {

void interpret_main(const Build& build, StatementFacts& facts) {
  Read& target = facts.reads[0];
  if (lies_within(build.script.match, target.span)) target.span = build.script.match;
  const bool may_miss_bound = build.lacks_header && target.cost_rule != CostRule::kNone &&
                              (!build.script.predicates.empty() || build.plan.overwrites());
  if (!build.judged || may_miss_bound) {
    overrule(target, Verdict::kUnknown, evidence::kForeignStatement);
    facts.load.reset();
    return;
  }
  advise_on_target(build, facts);
  if (!build.plan.copies()) return;
  facts.kind = "copy";
  overrule(target, Verdict::kNotRead, evidence::kCopyJobs);
  std::erase_if(facts.reads, [](const Read& read) { return read.staging; });
}

bool interpret(const Build& build, StatementFacts& facts) {
  const Script& script = build.script;
  const auto holds_statement = [&facts](std::string_view part) { return lies_within(facts.keyword, part); };
  facts.framework = Framework::kDbt;
  if (facts.is_syntax_error && build.assumes) blame_template(facts);
  if (!facts.problem.empty()) return true;
  if (std::ranges::any_of(script.plumbing, holds_statement)) return false;
  if (holds_statement(script.max_partition)) {
    for (Read& read : facts.reads)
      read.rewrite = {Safety::kManual,
                      "dbt reads it so for `_dbt_max_partition`; a window on the clock needs no such read"};
  }
  const bool has_body = lies_within(script.body, facts.source);
  for (Read& read : facts.reads) {
    if (has_body && read.role == Role::kSource) advise_on_source(build, read);
  }
  if (holds_statement(script.main) && facts.target() != nullptr) interpret_main(build, facts);
  // A snapshot has to read all of its source, and a custom materialization may filter it.
  const bool is_doubted = build.trust < Trust::kWhole || build.lacks_header ||
                          build.plan.custom_materialization || build.plan.shape == Plan::Shape::kSnapshot;
  if (is_doubted && (has_body || holds_statement(script.main))) doubt_sources(facts);
  return true;
}

// Where dbt's own SQL is shown: at the setting that calls for it, if that is in the model's file.
std::string_view anchor_of(const Build& build) {
  for (const char* key : {"unique_key", "incremental_strategy", "materialized"}) {
    const ConfigEntry* entry = build.rendering.config.find(key);
    if (build.plan.shape != Plan::Shape::kMerge && std::string_view(key) == "unique_key") continue;
    if (entry != nullptr && entry->file == build.text.file) return entry->at;
  }
  return first_line(build.model, build.text);
}

Body body_for(const Build& build, std::string_view compiled) {
  Body body = readable_body(build.rendering.body);
  if (body.trust > Trust::kNone || compiled.empty() || body.problem->is_syntax_error) return body;
  // It may lack the incremental branch, and its dates are those of one day.
  Body other = readable_body(DerivedText(compiled, first_line(build.model, build.text)));
  other.trust = std::min(other.trust, Trust::kGuessed);
  return other.problem ? body : other;
}

// A hook or header that cannot be read must not take the model's statement with it. Returns whether it was
// set aside.
bool set_aside_if_broken(DerivedText& job, std::string_view name, std::vector<Problem>& problems) {
  std::optional<Problem> problem = first_problem(job);
  if (!problem) return false;
  if (starts_with_hole(job))
    problem->message = formatted("this {} is only known when dbt runs, or comes from a missing macro", name);
  job = DerivedText(kUnknownHook, problem->at);
  problems.push_back(std::move(*problem));
  return true;
}

std::string_view extent_of(const Model& model, const ModelText& text) {
  const auto is_its_block = [&model](const jinja::Node& node) {
    return node.keyword == "snapshot" && node.name == model.name;
  };
  const auto block = std::ranges::find_if(*text.tree, is_its_block);
  return block != text.tree->end() ? block->source : text.file->text();
}

std::vector<IgnoredRules> ignored_rules(const Config& config) {
  std::vector<IgnoredRules> ignored;
  for (const ConfigEntry& entry : config.entries) {
    const jinja::Value* own = entry.key == "meta" && entry.value.dict() != nullptr
                                  ? entry.value.dict()->find("prunelint")
                                  : nullptr;
    const jinja::Value* names =
        own != nullptr && own->dict() != nullptr ? own->dict()->find("ignore") : nullptr;
    if (names == nullptr || items_in(*names).empty()) continue;
    IgnoredRules& rules = ignored.emplace_back(IgnoredRules{
        {}, entry.at, entry.layer == Layer::kFolder || (entry.node != nullptr && entry.node->shared)});
    for (const jinja::Value& name : items_in(*names)) rules.names.push_back(name_part(name));
  }
  return ignored;
}

Unit unit_from(const Project& project, const std::shared_ptr<Build>& build, std::string_view compiled) {
  Rendering& rendering = build->rendering;
  const Plan& plan = build->plan = plan_for(project, build->model, rendering.config);
  Unit unit{build->map, {}, build->model.name};
  for (const ConfigEntry& entry : rendering.config.entries) unit.map->add_file(entry.file);
  for (const ConfigEntry& entry : rendering.config.strays) unit.map->add_file(entry.file);

  const Body body = body_for(*build, compiled);
  build->trust = body.trust;
  if (body.problem && !build->text.is_on_disk && build->text.file->text().empty()) {
    unit.problems.push_back({"the model's query, which is neither in the manifest nor in a file"});
  } else if (body.problem && !plan.custom_materialization && !build->text.file->text().empty()) {
    unit.problems.push_back(*body.problem);
  }
  for (std::vector<DerivedText>* hooks : {&rendering.pre_hooks, &rendering.post_hooks}) {
    for (DerivedText& hook : *hooks) set_aside_if_broken(hook, "hook", unit.problems);
  }
  build->lacks_header = set_aside_if_broken(rendering.header, "header", unit.problems);
  for (Problem& problem : unit.problems)
    problem.is_syntax_error = problem.is_syntax_error && !build->assumes && unit.map->is_copied(problem.at);
  std::ranges::move(rendering.problems, std::back_inserter(unit.problems));

  const std::string_view anchor = anchor_of(*build);
  if (!plan.foreign.empty()) unit.problems.push_back({plan.foreign, anchor});
  unit.faults = fatal_faults(rendering, plan);
  build->judged = plan.foreign.empty() && unit.faults.empty();
  if (unit.faults.empty()) unit.faults = bound_faults(project, rendering, plan);

  build->script = write_script(rendering, plan, body, anchor, build->judged, *unit.map);
  unit.script = build->script.text->text();
  unit.tables =
      table_finder(project, rendering.references,
                   table_of(project, build->model, rendering.relation, rendering.config), Naming::kOurs);
  unit.interpret = [build](StatementFacts& facts) { return interpret(*build, facts); };
  unit.output = identity_of(project, build->model).table->name;
  for (const auto& [name, identity] : rendering.references) unit.inputs.emplace_back(name);
  unit.may_edit = build->text.is_on_disk;
  unit.extent = extent_of(build->model, build->text);
  unit.ignored = ignored_rules(rendering.config);
  return unit;
}

Variants rendered_units(const Project& project, const Model& model, std::string_view compiled) {
  const ModelText& text = project.text_of(model);
  const Relation& relation = identity_of(project, model).relation;
  const jinja::Allowance allowance;

  jinja::VariantSearch variants;
  Variants units;
  Variants failing;
  std::string_view first_condition;
  do {
    const auto build =
        std::make_shared<Build>(Build{model, text, render_model(project, model, relation, variants)});
    if (is_disabled(build->rendering.config)) continue;
    build->map = std::make_shared<SourceMap>(text.file);
    build->assumes = !variants.assumed().empty();
    if (first_condition.empty()) first_condition = build->rendering.first_unsettled;
    Unit unit = unit_from(project, build, compiled);
    unit.assumed = variants.assumed();
    // A way that ends in an exception is one that no real run takes, unless there is no other.
    Variants& kept = build->rendering.raised ? failing : units;
    const auto is_alike = [&unit](const Unit& other) {
      return other.script == unit.script && other.faults.size() == unit.faults.size();
    };
    if (std::ranges::none_of(kept, is_alike)) kept.push_back(std::move(unit));
  } while (variants.next());
  if (units.empty()) units = std::move(failing);
  if (!variants.complete()) note_unexplored(units, first_condition);
  return units;
}

}  // namespace

Variants model_units(const Project& project, const Model& model, std::string_view compiled) {
  const ModelText& text = project.text_of(model);
  std::optional<Problem> problem = text.problem;

  try {
    if (compiled.empty() && is_listed_as_it_is(project, model))
      compiled = (*model.listed)["compiled_code"].text;
    if (!problem) return rendered_units(project, model, compiled);
  } catch (const LimitExceeded& limit) {
    problem = {limit.what()};
  }
  Unit unit = problem_unit(text.file, std::move(*problem));
  unit.model = model.name;
  unit.extent = text.file->text();
  return {std::move(unit)};
}

void join_to_model(const Project& project, const Model& model, Variants& units) {
  const bool has_pre_hook = identity_of(project, model).has_pre_hook;
  for (Unit& unit : units) {
    // The file lacks the hooks, and one may well delete the rows that it appends.
    unit.interpret = [has_pre_hook](StatementFacts& facts) {
      if (has_pre_hook && facts.load) facts.load->overlap.reset();
      return true;
    };
    unit.model = model.name;
    unit.tables = table_finder(project, {}, nullptr, Naming::kDbts);
    unit.may_edit = false;
  }
}

bool is_compiled_query(std::string_view sql) {
  const std::string_view word = first_token(sql);
  return word == "(" || same_name(word, "select") || same_name(word, "with");
}

}  // namespace prunelint::dbt
