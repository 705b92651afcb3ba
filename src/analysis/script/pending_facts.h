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
  void post(StatementFacts facts, StatementRole role, const KnownTable* written, const KnownTable* changed,
            std::vector<const KnownTable*> inputs);

  // What a statement does about the earlier loads of a table, or of every table if it is null.
  void note_write(const KnownTable* table, const LaterWrites& write);
  // Hands on all that waits, each load with what the script has done to its table since.
  void flush();
  bool closed() const { return closed_; }

 private:
  struct Held {
    StatementFacts facts;
    StatementRole role;
    std::string table;  // It is set for a load.
    size_t writes_before = 0;
  };
  struct Write {
    std::string table;  // It is empty for any table.
    LaterWrites effects;
  };

  struct Staging {
    std::vector<Held*> statements;
    std::vector<const KnownTable*> inputs;
  };

  void add_later_writes();
  void send(StatementFacts& facts, StatementRole role);
  void mark_as_loading(std::vector<const KnownTable*> tables);
  void mark_as_rebuilding(const KnownTable* table, const std::string& rebuilt);

  FactsSink sink_;
  bool strict_;
  bool closed_ = false;
  std::deque<Held> held_;
  std::unordered_map<const KnownTable*, Staging> staging_;
  std::vector<Write> writes_;
};

}  // namespace prunelint
