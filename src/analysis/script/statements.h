// The analysis of one statement that is not a marker of control flow.
#pragma once

#include <vector>

#include "analysis/loads/tracker.h"
#include "analysis/names/binder.h"
#include "analysis/rows/loaded.h"
#include "analysis/script/pending_facts.h"
#include "analysis/script/reads.h"

namespace prunelint {

class StatementAnalysis {
 public:
  StatementAnalysis(ScriptState& script, LoadTracker& loads, const AnalysisOptions& options,
                    const ast::Statement& statement, const Placement& placement);

  void analyze(const ast::Merge& merge);
  void analyze(const ast::Change& change);
  void analyze(const ast::Insert& insert);
  void analyze(const ast::Truncate& truncate);
  void analyze(const ast::CreateTable& create, Table declared);
  // Any other statement: it reads the query and the subqueries in the values.
  void analyze_reads(const ast::Query* query, ast::List<const ast::Expr*> values);

  Context& context() { return context_; }
  Scope& scope() { return *binder_.statement().scope; }

  StatementFacts facts;
  StatementRole role = StatementRole::kQuery;
  const KnownTable* written = nullptr;
  std::vector<const KnownTable*> staged_inputs;

  const KnownTable* changed = nullptr;
  LaterWrites repair;  // This is what it does about an earlier load of `changed`.
  const KnownTable* emptied = nullptr;

 private:
  std::vector<const Relation*> read_sources(const Relation* target, ast::List<const ast::Expr*> values = {});
  Arrival record_load(KnownTable& table, LoadTracker::Outcome outcome);
  void excuse_target();
  void propose_incremental(const Rebuild& rebuild, const std::vector<const Relation*>& scans);

  ScriptState& script_;
  LoadTracker& loads_;
  const AnalysisOptions& options_;
  const Placement& placement_;
  const ast::Statement& statement_;
  Context context_;
  Binder binder_;
  ReadCollector reads_;
};

}  // namespace prunelint
