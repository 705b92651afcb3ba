// The last touches to the facts of a statement, which wait for as long as a later one may change them.
#pragma once

#include <deque>
#include <functional>
#include <unordered_map>
#include <vector>

#include "analysis/facts/facts.h"
#include "analysis/facts/regions.h"
#include "analysis/state/script_state.h"
#include "text/source_map.h"

namespace prunelint {

// What a statement does with the rows it reads.
enum class StatementRole : uint8_t { kQuery, kLoad, kRebuild, kFirstBuild };

bool loads_whole_history(const Read& read);

// Gives each read the one cost rule that names its most specific cause.
void assign_cost_rules(StatementFacts& facts, StatementRole role, bool strict);

// Keeps the facts of a statement to what its region can vouch for.
StatementFacts within_trust(StatementFacts facts, const Regions& regions, const SourceMap& map);

// A sink returns whether the analysis should go on.
using FactsSink = std::function<bool(StatementFacts)>;

class PendingFacts {
 public:
  PendingFacts(FactsSink sink, bool strict) : sink_(std::move(sink)), strict_(strict) {}

  // `written` is the table that the statement fills, if any; `inputs` are the staging tables it reads.
  void post(StatementFacts facts, StatementRole role, const KnownTable* written,
            std::vector<const KnownTable*> inputs);

  // A second insert may put back what the first one left out.
  void retract_loss(const KnownTable& table);

  // What a later statement may do about an earlier load of the table, or of any table if it is null.
  struct Repair {
    bool refills = false;
    bool clears = false;
  };
  void doubt_conflicts(const KnownTable* table, Repair repair);

  void flush();
  bool closed() const { return closed_; }

 private:
  struct Held {
    StatementFacts facts;
    StatementRole role;
  };

  struct Staging {
    std::vector<Held*> statements;
    std::vector<const KnownTable*> inputs;
  };

  void retract_overlap_by(const StatementFacts& facts);
  void send(StatementFacts& facts, StatementRole role);
  void mark_as_loading(std::vector<const KnownTable*> tables);
  void mark_as_rebuilding(const KnownTable* table, const std::string& rebuilt);

  FactsSink sink_;
  bool strict_;
  bool closed_ = false;
  std::deque<Held> held_;
  std::unordered_map<const KnownTable*, Staging> staging_;
  std::unordered_map<const KnownTable*, Load*> losses_;
  std::unordered_map<std::string, std::vector<Load*>> conflicts_;
  std::unordered_map<std::string, std::vector<const StatementFacts*>> overlaps_;
};

}  // namespace prunelint
