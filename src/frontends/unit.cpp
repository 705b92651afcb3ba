#include "frontends/unit.h"

#include <utility>

#include "text/format.h"
#include "text/input_limits.h"

namespace prunelint {

Unit problem_unit(SourcePtr file, Problem problem) {
  Unit unit{std::make_shared<SourceMap>(std::move(file))};
  unit.problems.push_back(std::move(problem));
  return unit;
}

void blame_template(StatementFacts& facts) {
  facts.is_syntax_error = false;
  facts.problem = formatted("a template shapes this statement ({})", facts.problem);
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
