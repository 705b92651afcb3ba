// Turns values back into text: as output, as the label of a hole, and as Jinja source.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "frontends/jinja/value.h"

namespace prunelint::jinja {

// What `{{ value }}` writes. A hole is written as `{{ its label }}`, which the SQL lexer knows.
void write_value(const Value& value, DerivedText& out);
DerivedText text_of(const Value& value);

// Works like Python's repr, and writes each hole as its label.
std::string describe(const Value& value);

// An expression that gives the value on every run, with each var kept as a var. Empty if there is none.
std::optional<std::string> formula_of(const Value& value);
std::optional<std::string> formula_of(const DerivedText& text, char quote = '\'');

std::string string_literal(std::string_view text, char quote = '\'');
std::string to_json(const Value& value);

// Makes the description short, single-line and safe inside any SQL quotes.
std::string as_label(std::string_view description);

}  // namespace prunelint::jinja
