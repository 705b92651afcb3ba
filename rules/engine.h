// Runs the rules that are switched on over the facts of a script.
#pragma once

#include <string>
#include <vector>

#include "lint/config.h"
#include "rules/table.h"
#include "text/source_map.h"

namespace prunelint::rules {

// From the command line. Each name is a rule's or a group's.
struct Selection {
  std::vector<std::string> select;
  std::vector<std::string> ignore;
  bool strict = false;

  // Throws InputError for a name that is neither.
  void validate() const;
  // Whether the command line leaves the rule in.
  bool admits(std::string_view rule) const;
};

class Engine {
 public:
  Engine(const Selection& selection, const Config& config);

  void check(const StatementFacts& facts, const SourceMap& map, std::vector<Finding>& findings) const;

  Pricing pricing_for(const StatementFacts& facts) const;

  // Whether a rule, a group or, for no name, every rule was given its chance to report.
  bool may_have_run(std::string_view name) const;

 private:
  struct Active {
    const Entry* rule;
    std::optional<Severity> severity;
  };

  Selection selection_;
  std::vector<Active> active_;
  bool strict_;
  std::optional<int64_t> min_table_bytes_;
  Pricing pricing_;
};

}  // namespace prunelint::rules
