// One renderer for each format. Each keeps names and SQL from the checked files as plain text.
#pragma once

#include <ostream>
#include <string>

#include "check/results.h"
#include "report/style.h"
#include "text/unicode.h"

namespace prunelint {

struct TextOptions {
  bool in_full = false;      // Every finding gets its source lines and its help.
  bool lists_notes = false;  // Notes are listed even if there are many.
  std::string paths;         // The next command names these.
};

void write_findings_text(std::ostream& out, const Results& results, const Style& style,
                         const TextOptions& options);
// The summary and what to do first, in at most 20 lines.
void write_plan(std::ostream& out, const Results& results, const Style& style, const TextOptions& options,
                bool has_listed_notes);

void write_findings_concise(std::ostream& out, const Results& results);

struct RuleCount {
  std::string_view rule;
  Severity severity;
  size_t count;
};

// The most frequent rule comes first.
std::vector<RuleCount> count_by_rule(const Results& results);
void write_statistics(std::ostream& out, const Results& results, const Style& style);

std::string summary_line(const Results& results, const Style& style);
// It is empty without `--base`.
std::string base_line(const Results& results);
// Says which files `--fix` has changed, in one line with its end, or nothing.
std::string changes_line(const Results& results);
// One for each finding. They leave out the line, so that a finding that moves does not count as new.
std::vector<std::string> fingerprints(const Results& results, const std::string& project_folder);

// Reports for programs. docs/output.md describes the fields.
void write_findings_json(std::ostream& out, const Results& results, bool with_statistics = false);
void write_explanation_json(std::ostream& out, const Results& results);

// What `explain` prints, and an editor shows on hover.
void write_read(std::ostream& out, const ExplainedRead& read, const Style& style,
                std::string_view indent = {});
// Writes a statement's explanation without its heading.
void write_statement_details(std::ostream& out, const ExplainedStatement& statement, const Style& style);
void write_explanation_text(std::ostream& out, const Results& results, const Style& style);

// A probe, or an unsafe fix whose condition no query can test.
struct ListedProbe {
  std::string heading;
  const Probe* probe;
  std::string condition;
};
// Those of the findings come before those of the loads' verdicts. `probe` numbers them from 1.
std::vector<ListedProbe> list_probes(const Results& results);
void write_probe(std::ostream& out, const ListedProbe& listed, size_t number);
// One query with a row for each probe that is one query itself.
void write_combined_probes(std::ostream& out, const std::vector<ListedProbe>& probes);

// Reports for CI services. Each keeps names and SQL from the checked files as plain text.
void write_github(std::ostream& out, const Results& results);
// Paths are relative to `project_folder`, which is absolute.
void write_gitlab(std::ostream& out, const Results& results, const std::string& project_folder);
void write_junit(std::ostream& out, const Results& results);
void write_markdown(std::ostream& out, const Results& results);
void write_sarif(std::ostream& out, const Results& results, std::string_view version);

}  // namespace prunelint
