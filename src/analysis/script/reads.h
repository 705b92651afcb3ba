// Turns the scans of a statement into reads, each with its verdict and what would mend it.
#pragma once

#include <vector>

#include "analysis/facts/facts.h"
#include "analysis/facts/options.h"
#include "analysis/feeds/feed.h"
#include "analysis/pruning/pushdown.h"
#include "analysis/remedies/remedies.h"

namespace prunelint {

class ReadCollector {
 public:
  ReadCollector(Context& context, const AnalysisOptions& options, const Placement& placement,
                StatementFacts& facts)
      : context_(context), graph_(context.graph), options_(options), placement_(placement), facts_(facts) {}

  // A target that is only written.
  void add_written(const ast::TableName& name, const KnownTable& table);
  // The target of a MERGE, which has a feed, or of an UPDATE or DELETE.
  void add_target(const Relation& statement, const Source& target, const InsertedValues* feed, bool wipes,
                  const ast::Change* change);
  // Every other scan. Returns the scan behind each read, in order.
  std::vector<const Relation*> add_sources(const Relation* target);

  // Once every read is there: the columns that each takes from a table of known size.
  void measure(const Relation& statement, ast::List<const ast::Expr*> values);

  std::vector<LateRead> take_late_reads() { return std::move(late_reads_); }

 private:
  Read& add(const Relation& scan, Role role);
  void record(const Judgement& judgement, Read& read);
  Usage* meter(Read& read, const Relation& scan, const ValueRange& window);
  bool mend_test(const Judgement& judgement, Read& read);
  bool mend_ranking(const Relation& scan, const Judgement& judgement, Read& read);
  bool filters_on_time(const Relation& statement);
  ValueRange judge_source(Pushdown& pushdown, Relation& scan, Read& read, bool needs_window);
  ValueRange judge_partitioned(Pushdown& pushdown, Relation& scan, Read& read);
  void judge_for_any_layout(Pushdown& pushdown, Relation& scan, Read& read);
  void explain_fault(const Relation& scan, const Judgement& judgement, Read& read);
  using FilterOnBase = std::pair<const Column*, const TimeFilter*>;
  const std::vector<FilterOnBase>& filters_on(const Relation& scan);
  const TimeFilter* filter_on(const Relation& scan, std::string_view other_than,
                              std::string* base_name = nullptr);

  Context& context_;
  Graph& graph_;
  const AnalysisOptions& options_;
  const Placement& placement_;
  StatementFacts& facts_;
  std::vector<LateRead> late_reads_;
  std::vector<std::pair<const Relation*, Usage*>> metered_;
  std::optional<std::unordered_map<const Relation*, std::vector<FilterOnBase>>> filters_by_scan_;
};

}  // namespace prunelint
