// The names that dbt gives a template.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "frontends/config_fault.h"
#include "frontends/dbt/config.h"
#include "frontends/jinja/evaluator.h"

namespace prunelint::dbt {

// Says what is being rendered. Each phase sees more names than the one before.
enum class Phase : uint8_t { kProjectFile, kProperties, kParse, kRun };

class Context final : public jinja::Globals {
 public:
  Context(const Project& in, const Package& of, Phase at) : project(in), package(of), phase(at) {}

  jinja::Value find(std::string_view name, jinja::Evaluator& evaluator) override;
  const jinja::Stencils* stencils() override;
  void note_test_of(const jinja::Object& object, std::string_view tag) override;

  // The macro that `adapter.dispatch` picks.
  std::optional<jinja::Value> dispatch(std::string_view name, std::string_view package_name) const;

  const Project& project;
  const Package& package;
  const Phase phase;

  // These are set only in the phases kParse and kRun.
  const Model* model = nullptr;
  Relation self;
  const Config* config = nullptr;
  bool distrusts_vars = false;  // The manifest shows that dbt is run with other vars.

  bool is_first_build = false;

  // These record the side effects of rendering.
  bool asks_if_incremental = false;
  bool reads_empty_var = false;
  bool is_given_a_date = false;
  std::vector<std::string> undefined;  // No macro or package has these names.
  std::vector<SentQuery> queries;
  std::vector<std::string> settings_read;  // `config.get` and its kin have asked for these.
  std::optional<ConfigFault> uncalled_test;
  Config configured;
  References references;
  std::vector<DerivedText> changes;  // the DML that it has sent by `run_query` or `statement`
  bool raised = false;
  std::string_view first_constant;

 private:
  jinja::Value look_up(std::string_view name);

  std::map<std::string, jinja::Value, std::less<>> known_;
  std::string_view run_test_;  // Where `is_incremental` or `should_full_refresh` was last named.
};

// Looks up `var`, `env_var`, `target` and the clock, which may differ from one run of dbt to the next.
std::optional<jinja::Value> setting_named(std::string_view name, Context& context);

// Looks up `config`, `ref`, `source`, `this`, `model` and `is_incremental`.
std::optional<jinja::Value> model_name(std::string_view name, Context& context);

// Looks up `adapter`, `run_query` and the rest of dbt's library.
std::optional<jinja::Value> library_name(std::string_view name, Context& context);

bool changes_rows(std::string_view sql);

// Stands for `prunelint_constant`, whose query dbt runs while it renders.
jinja::Value constant_macro(Context& context);

// Makes an object that is callable if `function` is given. An attribute that is not listed is a hole.
jinja::Value object_value(std::string_view name, jinja::Dict attributes, jinja::Function function = nullptr);

// A YAML value as dbt renders it in that phase. A broken template is reported, and becomes a hole.
jinja::Value rendered_value(const DataNode& node, const SourcePtr& file, Context& context,
                            jinja::VariantSearch& variants);

// Returns the profile's output that dbt would use, or else its first BigQuery output.
const DataNode::Entry* chosen_output(const Project& project);

}  // namespace prunelint::dbt
