// Edits a model's predicates where its config lives, never in a macro, a folder's setting or a YAML anchor.
#pragma once

#include "frontends/dbt/config.h"

namespace prunelint::dbt {

// These return no edits if none can be made, as when a value in the text has no formula. They repeat
// inherited predicates, because dbt replaces the list whole.
Edits add_predicate(const Model& model, const ModelText& text, const Config& config,
                    const DerivedText& predicate);
Edits replace_predicate(const Model& model, const ModelText& text, const Config& config, size_t index,
                        const DerivedText& predicate);

Edits set_cluster_by(const Model& model, const ModelText& text, const Config& config,
                     const std::vector<std::string>& columns);

// These two need the model's own config() call to hold the settings, or to be able to take them.
Edits set_words(const ModelText& text, const Config& config,
                const std::vector<std::pair<std::string_view, std::string_view>>& settings);
// Adds `flag: true` to a dict that is written out.
Edits switch_on(const ModelText& text, const Config& config, std::string_view key, std::string_view flag);

// Writes the predicate as it would stand in config(), or returns nothing if that is impossible.
std::string jinja_string(const DerivedText& predicate, char quote = '"');

}  // namespace prunelint::dbt
