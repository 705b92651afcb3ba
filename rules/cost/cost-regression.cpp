#include "catalog/calendar.h"
#include "catalog/table_name.h"
#include "lint/words.h"
#include "rules/checks.h"

namespace prunelint::rules {
namespace {

std::string readers_of(const Regression& regression) {
  constexpr size_t kMostNamed = 3;
  std::vector<std::string> names = regression.readers;
  names.resize(std::min(names.size(), kMostNamed));
  const size_t more = regression.readers.size() - names.size();
  return listed(names) + (more > 0 ? formatted(" and {} more", more) : "");
}

std::string what_got_worse(const Regression& regression) {
  const std::string_view table = last_part(regression.table);
  switch (regression.kind) {
    case Regression::Kind::kRebuild:
      return formatted("`{}` was loaded incrementally, and is now rebuilt on every run", regression.load);
    case Regression::Kind::kLayout:
      return formatted("`{}` is no longer partitioned on `{}`, so {} now read{} all of it", table,
                       regression.column, readers_of(regression), regression.readers.size() == 1 ? "s" : "");
    case Regression::Kind::kWindow:
      return formatted("`{}` now reads {} of `{}`, where it read {}", regression.load,
                       counted(regression.reach_after / kDay, "day"), table,
                       counted(regression.reach_before / kDay, "day"));
    case Regression::Kind::kNoStart:
      return formatted("`{}` now reads `{}` with no start, so it takes all of history", regression.load,
                       table);
    case Regression::Kind::kUnknown:
      return formatted("the bound of `{}` on `{}` pruned, and is no longer sure to", regression.load, table);
    case Regression::Kind::kDollars:
      return regression.other_loads > 0
                 ? formatted("`{}` and {} cost more than `max_cost_increase` allows", regression.load,
                             counted(regression.other_loads, "other load"))
                 : formatted("`{}` costs more than `max_cost_increase` allows", regression.load);
    default:
      return formatted("`{}` now reads all of {}, which it did not before", regression.load,
                       regression.role == Role::kTarget ? "its own table" : formatted("`{}`", table));
  }
}

}  // namespace

void cost_regression(const ProjectCheck& check) {
  for (const Regression& regression : check.regressions) {
    const std::string price = regression.dollars > 0 ? formatted("; that adds about {} a month",
                                                                 describe_dollars(*regression.dollars))
                                                     : "";
    check.findings.push_back(
        {.message = what_got_worse(regression) + price,
         .primary = {regression.place, "this changed"},
         .consequence = regression.readers.size() > 1 ? "these no longer prune: " + listed(regression.readers)
                                                      : "each run pays for the added bytes",
         .table = regression.table,
         .role = regression.role,
         .fix =
             Fix{{Safety::kManual,
                  "undo it, or accept it with the comment `prunelint: ignore cost-regression -- <reason>`"}},
         .model = regression.model,
         .scope = regression.scope});
  }
}

}  // namespace prunelint::rules
