// Renders a model as dbt does: once for its config, and again for its body. These functions need a
// jinja::Allowance, and throw LimitExceeded.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontends/config_fault.h"
#include "frontends/dbt/config.h"
#include "frontends/jinja/variant_search.h"

namespace prunelint::dbt {

struct Parsed {
  Config config;
  Config inline_config;  // the part that the model's own template sets
  Relation self;         // The model's name before `inline_config` applies.
  bool distrusts_vars = false;
  bool raised = false;
  std::string_view first_unsettled;  // The first test or loop that may differ between runs.
};

struct Rendering : Parsed {
  Config late_config;  // What the second rendering would set, which dbt ignores.
  Relation relation;
  DerivedText body;
  DerivedText header;
  std::vector<DerivedText> pre_hooks;
  std::vector<DerivedText> post_hooks;
  References references;
  std::string_view first_constant;  // The first tag that calls `prunelint_constant`.
  std::vector<Problem> problems;
  std::vector<SentQuery> queries;
  std::vector<std::string> undefined;
  std::vector<std::string_view> idle_hooks;  // These would change rows, and never run.
  std::vector<std::string> settings_read;
  std::optional<ConfigFault> uncalled_test;
  bool asks_if_incremental = false;
  bool reads_empty_var = false;
  bool is_given_a_date = false;
};

Parsed parse_model(const Project& project, const Model& model, jinja::VariantSearch& variants);

// Returns the parse that all variants of the template share, or null if their configs differ.
const Parsed* settled_parse(const Project& project, const Model& model);

enum class Run : uint8_t { kFirst, kLater };

// Renders the body and the hooks, unless the model is disabled.
Rendering render_model(const Project& project, const Model& model, const Relation& relation,
                       jinja::VariantSearch& variants, Run run = Run::kLater);

bool is_disabled(const Config& config);

// Whether the manifest has the model, and its file has not changed since.
bool is_listed_as_it_is(const Project& project, const Model& model);

// Takes the manifest's value wherever the source leaves it open, or leaves it to a var or the like.
// Returns whether that shows dbt to be run with other vars.
bool add_listed_config(const Project& project, const Model& model, Config& config);

}  // namespace prunelint::dbt
