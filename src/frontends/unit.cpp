#include "frontends/unit.h"

#include <algorithm>
#include <utility>

#include "frontends/framework.h"
#include "text/ascii.h"
#include "text/format.h"
#include "text/input_limits.h"

namespace prunelint {

Problem problem_of(const FileError& error) {
  return {error.is_past_limit ? error.cause : "it " + error.cause};
}

Unit problem_unit(SourcePtr file, Problem problem) {
  Unit unit{std::make_shared<SourceMap>(std::move(file))};
  unit.problems.push_back(std::move(problem));
  return unit;
}

void note_unexplored(Variants& units, std::string_view at) {
  // A way that was not tried hides nothing if it cannot hold DML.
  const auto may_write = [](const Unit& unit) {
    const Words verbs = {"merge", "update", "delete", "insert", "incremental"};
    return mentions_any(lower_case(unit.script), verbs) ||
           mentions_any(lower_case(unit.map->file()->text()), verbs);
  };
  const bool hides_something = std::ranges::any_of(units, may_write);
  for (Unit& unit : units) {
    unit.may_edit = false;
    if (!hides_something) continue;
    unit.problems.push_back(
        {formatted("the template's branches past the limit of {}", limits::kTemplateBranches), at, false,
         "give its conditions values, with --vars or [templates.vars]"});
  }
}

}  // namespace prunelint
