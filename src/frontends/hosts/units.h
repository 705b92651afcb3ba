#pragma once

#include "frontends/hosts/syntax.h"
#include "frontends/hosts/value.h"
#include "frontends/unit.h"

namespace prunelint::hosts {

// The units of the SQL in a text, one for each variant of its Jinja. An edit in it gets the string's
// escaping.
Variants units_of(const SourcePtr& file, const Value& sql, const TemplateValues& values);

// Whether the text has the words of a statement that changes rows, in their order. Prose seldom has.
bool looks_like_dml(std::string_view text);

Problem problem_of(const Unreadable& fault);

// Runs `read`, and turns a file that cannot be parsed, or is past a limit, into a note.
FileUnits read_or_note(const SourcePtr& file, const std::function<FileUnits()>& read);

}  // namespace prunelint::hosts
