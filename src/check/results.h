// What a run hands to the renderers.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/facts/facts.h"
#include "analysis/facts/scenarios.h"
#include "frontends/upkeep.h"
#include "lint/finding.h"
#include "lint/suppression.h"

namespace prunelint {

struct ExplainedRead {
  std::string table;
  Role role = Role::kSource;
  Verdict verdict = Verdict::kUnknown;
  const Evidence* evidence = nullptr;
  std::string window;
  std::string layout;
  Location name_span;  // It has no file if the user did not write it.
  std::optional<ReadCost> cost;
  std::string view;  // The statement names this view in the table's place.
  uint64_t temporary = 0;
  bool is_slight = false;  // The read is only for a watermark or for metadata.
  TablePtr facts;
  std::optional<Micros> reach;  // This is how long its window is, if that is known.
  Location test;                // It bounds the read, or is the cause of its verdict.
  bool is_excused = false;      // A scan of the table is expected, or too small to matter.
  bool has_start = false;
  std::string remedy;  // It is in a few words.
};

struct ExplainedLoad {
  std::string table;
  WriteMode mode = WriteMode::kUnknown;
  std::vector<std::string> unit;  // It is the key, or the column by which rows are deleted.
  std::string batch;              // It is in words, and is empty if it is not known.
  std::vector<std::string> inputs;
  Verdict target_read = Verdict::kUnknown;
  bool keeps_history = false;
  bool is_conditional = false;
  bool is_models_own = false;  // Otherwise a hook fills another table.
  Scenarios scenarios;
  std::vector<TableColumn>
      columns;  // The rest is set for a model. There are no columns unless all are known.
  std::optional<std::vector<std::string>> beside_star;
  size_t hashed_columns = 0;
  Upkeep upkeep;
  uint64_t logic = 0;         // It is a hash of the query of a full refresh.
  std::vector<Probe> probes;  // They are set only if the selection asks for probes.
};

struct ExplainedStatement {
  Location location;
  StatementKind kind = StatementKind::kOther;
  std::string verb;
  std::vector<ExplainedRead> reads;
  std::string problem;
  std::string model;
  Location scope;

  std::optional<ByteRange> bytes;
  Pricing pricing;
  std::shared_ptr<const Schedule> schedule;
  std::string procedure;  // If it is a part of one, its location is the CALL.
  // One without a target may stand for a view, a copy or a model, with inputs that are not among its reads.
  std::string defines;
  std::vector<std::string> stated_inputs;
  std::vector<std::string> key;
  std::vector<std::string> grain;  // The source has one row for each value of these.

  std::shared_ptr<ExplainedLoad> load;

  const ExplainedRead* target() const {
    return !reads.empty() && reads[0].role == Role::kTarget ? reads.data() : nullptr;
  }
  bool loads() const { return is_dml(kind) || kind == StatementKind::kCopyJobs; }
};

struct JudgedLoad {
  std::string table;
  Scenarios scenarios;
};

// An entry of the baseline that fewer findings match than it counts.
struct GoneEntry {
  std::string path;
  std::string rule;
  std::string table;
  size_t count = 0;
};

// A load that is not as it was at the base.
struct LoadChange {
  // A side is empty where it has no such thing.
  struct Difference {
    std::string what;
    std::string before;
    std::string after;
    auto operator<=>(const Difference&) const = default;
  };
  std::string load;
  std::vector<Difference> differences;
  std::optional<double> dollars_before;  // a month
  std::optional<double> dollars_after;

  double added_dollars() const {
    return dollars_before && dollars_after ? *dollars_after - *dollars_before : 0;
  }
};

// A new suppression or setting, by which a change lets more pass.
struct Loosening {
  std::string place;
  std::string words;
};

struct Results {
  std::vector<Finding> findings;
  std::vector<ExplainedStatement> explained;
  std::vector<ExplainedStatement> models;         // Frameworks say what each one builds and reads.
  std::map<std::string, size_t> unknown_layouts;  // Each has the number of its reads.
  // The models that a catalog lists, and those that it has under another name, with that name.
  size_t catalog_hits = 0;
  std::map<std::string, std::string> catalog_misses;
  std::vector<Finding> unshown;     // They are counted, and not printed.
  std::vector<std::string> errors;  // A named file cannot be read, or a file cannot be fixed.
  std::vector<std::string> warnings;
  std::string diff;
  size_t files = 0;
  size_t statements = 0;
  size_t not_analyzed = 0;
  size_t fixed = 0;
  size_t withheld_edits = 0;           // They failed the fix check.
  std::vector<Label> unknown_targets;  // Statements that were not analysed count too.
  std::vector<std::string> checked_paths;
  std::vector<std::string> changed_paths;
  size_t baselined = 0;
  std::vector<GoneEntry> gone;
  std::string base;  // With one, the findings are those that are new or worse than there.
  size_t known_at_base = 0;
  size_t mended_since_base = 0;
  std::vector<LoadChange> load_changes;  // Those that move the most dollars come first.
  std::vector<Loosening> loosened;
  std::vector<std::pair<std::string, TablePtr>> declared;  // Each table has the path of its file.

  std::vector<JudgedLoad> judged;  // They are kept only where an edit has to be checked.
  std::vector<Fill> fills;
  std::vector<Location> timed;  // A schedule of known period calls these statements.

  // These are the statements of files that may hold suppressions, and the suppressions found elsewhere.
  std::vector<Location> scopes;
  std::vector<Suppression> stated_suppressions;

  // What the change since the base adds in a month. It is empty if no changed load has a price.
  std::optional<double> added_dollars() const;

  void take(Results other);
  void sort();
  void show_from(Severity least);
  // The findings and the unshown ones.
  std::vector<const Finding*> all() const;
  // The costliest come first, and those without a figure keep their order behind them.
  void sort_by_cost();
  // A fault in a setting that many models share is one finding. The findings must be sorted.
  void drop_repeats();
};

}  // namespace prunelint
