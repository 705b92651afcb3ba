#include "check/fix_check.h"

#include <algorithm>
#include <map>
#include <set>

#include "catalog/refusals.h"
#include "check/edit_verdicts.h"
#include "text/input_limits.h"
#include "verify/verify.h"

namespace prunelint {
namespace {

using Batch = std::vector<Finding*>;

bool awaits_check(const Finding& finding, const Policy& policy) {
  return finding.fix && !finding.fix->files.empty() && policy.reports(finding.rule);
}

// Only in a plain script does the place of a finding tell which statement its edit changes.
bool takes_batches(const Variants& units) {
  return units.size() == 1 && !units[0].extent && !units[0].schedule;
}

// The fixes of one part that are still to be tried, in batches with one fix for each statement.
class Trials {
 public:
  explicit Trials(CheckedPart& part) : part_(part) {
    std::map<uint32_t, size_t> fixes_in_statement;
    for (Finding& finding : part.results.findings) {
      if (!awaits_check(finding, part.checker->policy)) continue;
      // The finding of an INSERT may edit the DELETE before it, which may have a fix of its own.
      const bool edits_earlier = finding.primary.location.span.begin < finding.scope.span.begin;
      const size_t index =
          (2 * fixes_in_statement[takes_batches(part.units) ? finding.scope.span.begin : 0]++) +
          (edits_earlier ? 1 : 0);
      waiting_.resize(std::max(waiting_.size(), index + 1));
      waiting_[index].push_back(&finding);
    }
    std::erase(waiting_, Batch());
  }

  bool is_done() const { return waiting_.empty(); }

  // Those of the next batch that clash with the round go on waiting.
  void join(Round& round) {
    tried_.clear();
    if (is_done()) return;
    std::erase_if(waiting_.back(), [&](Finding* finding) {
      const bool is_taken = round.take(*finding->fix);
      if (is_taken) tried_.push_back(finding);
      return is_taken;
    });
    if (waiting_.back().empty()) waiting_.pop_back();
  }

  void judge(const std::function<Variants()>& read_edited) {
    if (tried_.empty()) return;
    const Variants edited = read_edited();
    const std::set<const Finding*> refuted = refuted_in(edited);
    Batch rest;
    for (Finding* finding : tried_) {
      if (refuted.contains(finding)) withhold(*finding, true);
      if (!refuted.contains(finding)) rest.push_back(finding);
    }
    if (rest.empty()) return;
    const std::string_view refusal = new_refusal_in(edited);
    if (const Results after = refusal.empty() ? part_.checker->check(edited) : Results();
        refusal.empty() && is_mended(after)) {
      for (Finding* finding : tried_) {
        const std::string harm = hold_to_verdicts(*finding, part_.results, after);
        if (harm.empty()) continue;
        withhold(*finding, false);
        finding->fix->advice += "; there is no edit, because " + harm;
      }
      return;
    }
    if (tried_.size() == 1) {
      withhold(*tried_[0], false);
      if (!refusal.empty()) tried_[0]->fix->advice.append("; there is no edit, because ").append(refusal);
      return;
    }
    // Halving finds the fixes that are to blame.
    const auto middle = refuted.empty() ? rest.begin() + (std::ssize(rest) / 2) : rest.begin();
    if (middle != rest.begin()) waiting_.emplace_back(rest.begin(), middle);
    waiting_.emplace_back(middle, rest.end());
  }

  void give_up() {
    for (const Batch& batch : waiting_) {
      for (Finding* finding : batch) withhold(*finding, false);
    }
  }

 private:
  // A predicate that has been refuted is not shown either.
  void withhold(Finding& finding, bool is_refuted) {
    Fix& fix = *finding.fix;
    if (is_refuted) static_cast<Help&>(fix) = fix.fallback;
    fix.withhold_edits();
    if (finding.needs_edit) finding.certainty = std::min(finding.certainty, Certainty::kDoubtful);
    ++part_.results.withheld_edits;
  }

  std::set<const Finding*> refuted_in(const Variants& edited) const {
    std::set<const Finding*> unproved;
    std::map<uint32_t, const Finding*> by_place;
    for (const Finding* finding : tried_) {
      if (!finding->fix->claim) continue;
      unproved.insert(finding);
      for (const TextEdit& edit : finding->fix->files.back().edits) by_place[edit.span.end] = finding;
    }
    if (unproved.empty() || edited.size() != part_.units.size()) return unproved;
    std::set<const Finding*> refuted;
    for (size_t variant = 0; variant < edited.size(); ++variant) {
      const Unit& unit = part_.units[variant];
      const auto finding_of = [&](std::string_view statement) -> const Finding* {
        if (tried_.size() == 1) return tried_[0];
        const Span span = unit.map->locate(statement).value_or(Location()).span;
        // What is put before a statement does not change it.
        const auto found = by_place.upper_bound(span.begin);
        return found != by_place.end() && found->first <= span.end ? found->second : nullptr;
      };
      const auto claim_on = [&](std::string_view statement) {
        const Finding* finding = finding_of(statement);
        return finding != nullptr ? *finding->fix->claim : verify::Claim::kWellTyped;
      };
      Catalog catalog = part_.checker->catalog;
      catalog.defined = unit.tables;
      for (const verify::Verdict& verdict :
           verify::compare_scripts(unit.script, edited[variant].script, catalog, claim_on)) {
        unproved.erase(finding_of(verdict.statement));
        if (!verdict.holds) refuted.insert(finding_of(verdict.statement));
      }
    }
    refuted.merge(unproved);
    return refuted;
  }

  std::vector<std::string_view> refusals_of(const Variants& units) const {
    std::vector<std::string_view> reasons;
    for (const Unit& unit : units) {
      Catalog catalog = part_.checker->catalog;
      catalog.defined = unit.tables;
      std::ranges::copy(refusals_in(unit.script, catalog, unit.delivery.has_destination),
                        std::back_inserter(reasons));
    }
    return reasons;
  }

  std::string_view new_refusal_in(const Variants& edited) const {
    const std::vector<std::string_view> after = refusals_of(edited);
    const std::vector<std::string_view> before = after.empty() ? after : refusals_of(part_.units);
    const auto found = std::ranges::find_if(after, [&](std::string_view reason) {
      return std::ranges::count(after, reason) > std::ranges::count(before, reason);
    });
    return found != after.end() ? *found : "";
  }

  bool is_mended(const Results& after) const {
    if (after.not_analyzed > part_.results.not_analyzed) return false;
    const bool may_reveal =
        std::ranges::any_of(tried_, [](const Finding* each) { return each->fix->may_reveal; });
    const bool changes_no_test =
        std::ranges::any_of(tried_, [](const Finding* each) { return !each->fix->claim; });
    // A test with two faults takes two edits, and neither changes a row.
    const bool may_go_on = std::ranges::all_of(
        tried_, [](const Finding* each) { return each->fix->claim <= verify::Claim::kSameRows; });
    std::map<std::string_view, int64_t> allowed;
    for (const Finding* finding : tried_) --allowed[finding->rule];
    const auto counts = [mended = allowed, may_reveal](const Finding& finding) {
      return mended.contains(finding.rule) || (!may_reveal && finding.earned() >= Severity::kWarning);
    };
    for (const Finding& finding : part_.results.findings) allowed[finding.rule] += counts(finding) ? 1 : 0;
    return std::ranges::all_of(after.findings, [&](const Finding& finding) {
      const bool is_next_step = may_go_on && finding.fix && finding.fix->claim &&
                                !finding.fix->files.empty() && finding.stake < Severity::kError;
      // Clustering leaves a note which says that nothing more can be done.
      const bool is_settled =
          changes_no_test && finding.stake == Severity::kNote && finding.fix && finding.fix->files.empty();
      return !counts(finding) || is_next_step || is_settled || --allowed[finding.rule] >= 0;
    });
  }

  CheckedPart& part_;
  std::vector<Batch> waiting_;
  Batch tried_;
};

}  // namespace

CheckedPart::CheckedPart(Checker own_checker, Variants own_units) : results(own_checker.check(own_units)) {
  const auto awaits = [&](const Finding& finding) { return awaits_check(finding, own_checker.policy); };
  if (std::ranges::none_of(results.findings, awaits)) return;
  own_checker.judges_every_load = !results.judged.empty();
  checker = std::make_shared<const Checker>(std::move(own_checker));
  units = std::move(own_units);
}

Results FixCheck::run(std::vector<CheckedPart> parts) const {
  std::vector<std::pair<size_t, Trials>> open;
  for (size_t index = 0; index < parts.size(); ++index) {
    if (parts[index].checker) open.emplace_back(index, parts[index]);
  }
  const auto is_done = [](const auto& each) { return each.second.is_done(); };
  for (size_t count = 0; count < limits::kFixCheckTrials && !std::ranges::all_of(open, is_done); ++count) {
    Round round;
    for (auto& [part, trials] : open) trials.join(round);
    const Reader read = reader_of(round.applied_to({}));
    for_each(open.size(),
             [&](size_t index) { open[index].second.judge([&] { return read(open[index].first); }); });
  }
  for (auto& [part, trials] : open) trials.give_up();
  Results total;
  for (CheckedPart& part : parts) total.take(std::move(part.results));
  return total;
}

}  // namespace prunelint
