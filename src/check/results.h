// What a run hands to the renderers.
#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "analysis/facts/facts.h"
#include "lint/finding.h"
#include "lint/suppression.h"

namespace prunelint {

struct ExplainedRead {
  std::string table;
  Role role = Role::kSource;
  Verdict verdict = Verdict::kUnknown;
  const Evidence* evidence = nullptr;
  std::string window;
  std::string layout;  // in words
  Location name_span;       // with no file if the user did not write it
  std::optional<ReadCost> cost;
  std::string view;        // that the statement names in its place
  uint64_t temporary = 0;  // as that of a Read
  bool is_slight = false;  // only a watermark or metadata
};

struct ExplainedStatement {
  Location location;
  std::string kind;
  std::vector<ExplainedRead> reads;
  std::string problem;
  std::string model;
  Location scope;  // as that of a finding
  bool is_dml = false;
  std::optional<ByteRange> bytes;
  Pricing pricing;
  std::shared_ptr<const Schedule> schedule;
  std::string procedure;  // that it is a part of; its location is then the CALL
  // For one without a target: the view, copy or model that it stands for, and inputs that are not among its
  // reads.
  std::string defines;
  std::vector<std::string> stated_inputs;
};

// An entry of the baseline that fewer findings match than it counts.
struct GoneEntry {
  std::string path;
  std::string rule;
  std::string table;
  size_t count = 0;
};

struct Results {
  std::vector<Finding> findings;
  std::vector<ExplainedStatement> explained;
  std::vector<ExplainedStatement> models;  // beside those, what frameworks say that each one builds and reads
  std::unordered_set<std::string> unknown_layouts;
  std::vector<std::string> errors;    // files that were named and cannot be read, or cannot be fixed
  std::vector<std::string> warnings;  // of the whole run
  std::string diff;
  size_t files = 0;
  size_t statements = 0;
  size_t not_analyzed = 0;
  size_t fixed = 0;
  std::vector<Label> unknown_targets;  // and statements that were not analysed, each with why
  std::vector<std::string> checked_paths;
  size_t baselined = 0;
  std::vector<GoneEntry> gone;

  std::vector<Location>
      timed;  // statements of procedures that a schedule of known period has been judged with

  // For `suppress`: the statements of the files that may hold comments for it, and what config says.
  std::vector<Location> scopes;
  std::vector<Suppression> stated_suppressions;

  void take(Results other);
  // By file and place.
  void sort();
  // The costliest first; those without a figure keep their order behind them.
  void sort_by_cost();
  // After `sort`: a fault in a setting that many models share is one finding.
  void drop_repeats();
};

}  // namespace prunelint
