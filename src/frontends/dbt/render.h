// A model rendered as dbt does it: once for its config, and again for its body.
// These throw LimitExceeded, and need a jinja::Allowance.
#pragma once

#include <string_view>
#include <vector>

#include "frontends/dbt/config.h"
#include "frontends/jinja/variant_search.h"

namespace prunelint::dbt {

struct Parsed {
  Config config;
  Config inline_config;  // the part that the model's own template sets
  Relation self;         // before that part applies
  bool distrusts_vars = false;
  bool raised = false;
  std::string_view first_unsettled;  // a test or loop that another run may take otherwise
};

struct Rendering : Parsed {
  Config late_config;  // what the second rendering would set, which dbt passes over
  Relation relation;
  DerivedText body;
  DerivedText header;
  std::vector<DerivedText> pre_hooks;
  std::vector<DerivedText> post_hooks;
  References references;
  std::vector<Problem> problems;
};

Parsed parse_model(const Project& project, const Model& model, jinja::VariantSearch& variants);

// What every way through the template gives while dbt parses it. Null if they differ in their config.
const Parsed* settled_parse(const Project& project, const Model& model);

// The body and the hooks, unless the model is disabled.
Rendering render_model(const Project& project, const Model& model, const Relation& relation,
                       jinja::VariantSearch& variants);

bool is_disabled(const Config& config);

}  // namespace prunelint::dbt
