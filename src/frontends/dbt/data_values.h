// Converts YAML and JSON to Jinja values.
#pragma once

#include "data/document.h"
#include "frontends/jinja/value.h"

namespace prunelint::dbt {

// With an evaluator, each string is rendered as a template, which may throw jinja::SyntaxError.
jinja::Value value_of(const DataNode& node, jinja::Evaluator* evaluator = nullptr);

// Returns a deep copy in which all text from outside `home` has `fallback` as its origin.
jinja::Value anchored(const jinja::Value& value, std::string_view home, std::string_view fallback);

// Where a string, or the first string in a container, is written. Null if it has none.
std::string_view origin_of(const jinja::Value& value);

}  // namespace prunelint::dbt
