#include "rules/checks.h"

namespace prunelint::rules {

void unused_suppression(const ProjectCheck& check) {
  for (const auto& [place, name, nearest] : check.unused) {
    std::string message = name.empty() ? "this suppresses nothing"
                                       : formatted("no finding of `{}` is suppressed here", excerpt(name));
    if (!nearest.empty())
      message = formatted("there is no rule `{}` to suppress; the nearest is `{}`", excerpt(name), nearest);
    check.findings.push_back(
        {.stake = Severity::kNote,
         .message = std::move(message),
         .primary = {place, "unused"},
         .fix = Fix{{Safety::kManual, nearest.empty() ? "remove it" : "correct the name"}},
         .scope = place});
  }
}

}  // namespace prunelint::rules
