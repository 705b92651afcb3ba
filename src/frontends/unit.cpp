#include "frontends/unit.h"

#include <utility>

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
  for (Unit& unit : units) {
    unit.may_edit = false;
    unit.problems.push_back(
        {formatted("the ways through the template past the limit of {}; give values to its conditions",
                   limits::kTemplateBranches),
         at});
  }
}

}  // namespace prunelint
