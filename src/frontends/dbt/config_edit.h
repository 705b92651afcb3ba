// Edits to a model's predicates, where its config lives and in its style.
// None touches a macro, a folder's setting or a YAML anchor.
#pragma once

#include <vector>

#include "frontends/dbt/config.h"

namespace prunelint::dbt {

// Each is empty if it cannot be done, as when a value in the text has no formula.
// Inherited predicates are repeated, because dbt replaces the list whole.
Edits add_predicate(const Model& model, const ModelText& text, const Config& config,
                    const DerivedText& predicate);
Edits replace_predicate(const Model& model, const ModelText& text, const Config& config, size_t index,
                        const DerivedText& predicate);

// As it is written in config(); empty if it cannot be.
std::string jinja_string(const DerivedText& predicate, char quote = '"');

}  // namespace prunelint::dbt
