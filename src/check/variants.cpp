#include "check/variants.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "analysis/facts/evidence.h"
#include "check/load_list.h"
#include "text/ascii.h"

namespace prunelint {
namespace {

// The same statement in each variant that has it.
struct Sighting {
  CheckedStatement* statement;
  const std::string* assumed;
};

bool is_same(const Finding& a, const Finding& b) {
  // Which part of a condition is blamed may differ from one variant to the next.
  const bool is_about_a_read = a.role.has_value();
  return a.rule == b.rule && a.table == b.table && a.role == b.role &&
         (is_about_a_read || a.primary.location == b.primary.location);
}

bool same_edits(const Finding& a, const Finding& b) {
  const auto is_alike = [](const FileEdits& x, const FileEdits& y) {
    return x.file->path() == y.file->path() && x.edits == y.edits;
  };
  return a.fix && b.fix && std::ranges::equal(a.fix->files, b.fix->files, is_alike);
}

// A label has a hash in it that tells one query, or one long value, from another.
std::string condition_words(std::string assumed) {
  constexpr size_t kHashDigits = 6;
  for (const auto& [start, shown] :
       {std::pair<std::string_view, std::string_view>{"query_", "run_query(...)"}, {"(...", "(..."}}) {
    for (size_t at = assumed.find(start); at != std::string::npos; at = assumed.find(start, at + 1)) {
      if (assumed.find_first_not_of("0123456789abcdef", at + start.size()) == at + start.size() + kHashDigits)
        assumed.replace(at, start.size() + kHashDigits, shown);
    }
  }
  return excerpt(assumed);
}

Finding merged_finding(Finding finding, const std::string& assumed, const std::vector<Sighting>& sightings) {
  bool everywhere = true;
  bool edits_agree = true;
  for (const Sighting& sighting : sightings) {
    const std::vector<Finding>& findings = sighting.statement->findings;
    const auto other =
        std::ranges::find_if(findings, [&finding](const Finding& each) { return is_same(finding, each); });
    everywhere = everywhere && other != findings.end();
    edits_agree = edits_agree && other != findings.end() && same_edits(finding, *other);
    if (other == findings.end()) continue;
    finding.stake = std::min(finding.stake, other->stake);
    finding.certainty = std::min(finding.certainty, other->certainty);
    if (edits_agree && other->fix->safety > finding.fix->safety) finding.fix = other->fix;
  }
  if (finding.fix && !edits_agree) finding.fix->withhold_edits();
  if (everywhere) return finding;
  finding.certainty = std::min(finding.certainty, Certainty::kSomeVariants);
  finding.message += ", when " + condition_words(assumed);
  return finding;
}

void merge_reads(ExplainedStatement& merged, const ExplainedStatement& other) {
  std::vector<bool> matched(merged.reads.size());
  for (const ExplainedRead& read : other.reads) {
    size_t index = 0;
    while (index < matched.size() && (matched[index] || merged.reads[index].table != read.table ||
                                      merged.reads[index].role != read.role))
      ++index;
    if (index == matched.size()) {
      merged.reads.push_back(read);
      continue;
    }
    matched[index] = true;
    ExplainedRead& kept = merged.reads[index];
    if (kept.window != read.window) kept.window.clear();
    if (kept.cost && (!read.cost || kept.cost->bytes != read.cost->bytes)) kept.cost.reset();
    if (kept.verdict != read.verdict) {
      kept.verdict = Verdict::kUnknown;
      kept.evidence = &evidence::kTemplateBranch;
      kept.window.clear();
      kept.cost.reset();
    }
  }
  if (merged.load && other.load) merge_variant(*merged.load, *other.load);
  if (merged.bytes != other.bytes) merged.bytes.reset();
  if (merged.problem.empty()) merged.problem = other.problem;
}

CheckedStatement merged_statement(const std::vector<Sighting>& sightings, size_t variants) {
  const auto agrees = [&sightings](const Sighting& each) {
    return each.statement->syntax_error == sightings[0].statement->syntax_error;
  };
  const bool is_disputed = !std::ranges::all_of(sightings, agrees) ||
                           (sightings[0].statement->is_problem && sightings.size() < variants);
  for (const Sighting& sighting : sightings) {
    if (is_disputed && sighting.statement->syntax_error)
      sighting.statement->findings = sighting.statement->if_disputed;
  }
  CheckedStatement merged = *sightings[0].statement;
  merged.findings.clear();
  for (const Sighting& sighting : sightings) {
    if (sighting.statement->verdict != merged.verdict) merged.verdict = Verdict::kUnknown;
    if (&sighting != sightings.data()) merge_reads(merged.explained, sighting.statement->explained);
    for (const Finding& finding : sighting.statement->findings) {
      const auto has_it = [&finding](const Sighting& earlier) {
        return std::ranges::any_of(earlier.statement->findings,
                                   [&finding](const Finding& each) { return is_same(finding, each); });
      };
      if (std::none_of(sightings.data(), &sighting, has_it))
        merged.findings.push_back(merged_finding(finding, *sighting.assumed, sightings));
    }
  }
  for (Finding& finding : merged.findings) {
    if (merged.is_problem && sightings.size() < variants)
      finding.message += ", when " + condition_words(*sightings[0].assumed);
  }
  return merged;
}

}  // namespace

std::vector<CheckedStatement> merge_variants(std::vector<CheckedVariant> variants) {
  if (variants.size() == 1) return std::move(variants[0].statements);
  // Statements that a framework writes share a place, and are told apart by their kind and their order.
  using Place = std::tuple<const SourceFile*, uint32_t, std::string>;
  std::map<std::pair<Place, size_t>, size_t> positions;
  std::vector<std::vector<Sighting>> statements;
  for (CheckedVariant& variant : variants) {
    std::map<Place, size_t> seen;
    for (CheckedStatement& statement : variant.statements) {
      const Location& location = statement.explained.location;
      const Place place(location.file.get(), statement.counts ? location.span.begin : 0,
                        statement.is_generated || statement.is_problem || !statement.counts
                            ? statement.explained.verb
                            : "");
      const auto [position, is_new] = positions.try_emplace({place, seen[place]++}, statements.size());
      if (is_new) statements.emplace_back();
      statements[position->second].push_back({&statement, &variant.assumed});
    }
  }
  // A variant that disables the model has no say.
  const auto built = static_cast<size_t>(
      std::ranges::count_if(variants, [](const CheckedVariant& each) { return !each.statements.empty(); }));
  std::vector<CheckedStatement> merged(statements.size());
  std::ranges::transform(statements, merged.begin(), [built](const std::vector<Sighting>& sightings) {
    return merged_statement(sightings, built);
  });
  return merged;
}

}  // namespace prunelint
