// The last step: which rules count, how severe each finding is, and which findings are suppressed.
#pragma once

#include <memory>
#include <variant>

#include "check/measured.h"
#include "check/results.h"
#include "lint/config.h"
#include "rules/table.h"

namespace prunelint {

// The rules that the command line asks for. Each name is a rule's or a group's.
struct Selection {
  std::vector<std::string> select;
  std::vector<std::string> ignore;
  bool strict = false;
  bool probes = false;  // Findings then come with the queries that test their conditions.
  std::shared_ptr<const MeasuredLoads> history;

  // Throws InputError for a name that is neither.
  void validate() const;
  bool admits(std::string_view rule) const;
};

class Policy {
 public:
  // `folder` holds the configuration. It is absolute, and ends in a slash.
  Policy(Selection selected, const Config& configured, std::string folder = {});

  // Runs the rules of that entry point, and names their findings. Those that are switched off are not run.
  template <typename Check, typename Found>
  void run_rules(const Check& check, std::vector<Found>& found) const {
    for (const rules::Entry* entry : active_) {
      const size_t first = found.size();
      if (const auto* rule = std::get_if<rules::Rule<Check>>(&entry->check)) (*rule)(check);
      for (size_t index = first; index < found.size(); ++index) found[index].rule = entry->name;
    }
  }

  Results applied(Results results) const;

  const Selection selection;
  const Config& config;

  bool reports(std::string_view rule) const;

 private:
  bool may_have_run(std::string_view name) const;
  bool is_ignored_by_path(const Finding& finding) const;

  std::string folder_;
  std::vector<const rules::Entry*> active_;
  std::vector<const rules::Entry*> reported_;
};

// Removes the findings that a comment or a model's config covers, and returns the suppressions that cover
// none.
std::vector<rules::UnusedSuppression> suppress(Results& results);

}  // namespace prunelint
