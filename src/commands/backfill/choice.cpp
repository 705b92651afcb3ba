#include "commands/backfill/choice.h"

#include <algorithm>
#include <map>
#include <set>

#include "text/format.h"

namespace prunelint::backfill {
namespace {

// A date stands for its whole day, and an id or `2026-03` for its own period.
Period period_given(std::string_view option, const std::string& text) {
  std::string digits = text;
  std::erase(digits, '-');
  if (const std::optional<Period> period = period_of(digits)) return *period;
  if (const std::optional<Micros> time = parse_time(text))
    return {*time, text.size() <= 10 ? TimeUnit::kDay : TimeUnit::kSecond};
  throw InputError(
      formatted("{}: `{}` is not a date such as 2026-03-01, or a partition's id", option, excerpt(text)));
}

class Chooser {
 public:
  Chooser(const Options& options, Mode mode, const Timeline& source, const Timeline& target,
          TimeUnit target_grain)
      : options_(options), mode_(mode), source_(source), grain_(target_grain) {
    for (const Slice& slice : target.slices) {
      if (slice.stored.rows != 0) copies_[slice.period.start] = &slice.stored;
    }
    if (!options.start.empty()) from_ = period_given("--start", options.start).start;
    if (!options.end.empty()) to_ = period_given("--end", options.end).end();
    if (from_ >= to_) throw InputError(formatted("--start {} is after --end {}", options.start, options.end));
  }

  std::vector<Chosen> choose() const {
    std::set<Micros> reloaded;
    for (const Slice& slice : source_.slices) {
      if (reason_for(slice)) reloaded.insert(home_of(slice));
    }
    std::vector<Chosen> chosen;
    for (const Slice& slice : source_.slices) {
      if (reloaded.contains(home_of(slice)))
        chosen.push_back({slice, reason_for(slice).value_or(Reason::kSibling)});
    }
    return chosen;
  }

 private:
  Micros home_of(const Slice& slice) const { return floor_to(slice.period.start, grain_); }

  std::optional<Reason> reason_for(const Slice& slice) const {
    if (compares_with_target(mode_)) return compared(slice);
    const auto position = static_cast<size_t>(&slice - source_.slices.data());
    bool is_meant = slice.period.start < to_ && slice.period.end() > from_;
    if (mode_ == Mode::kFirst) is_meant = position < options_.count;
    if (mode_ == Mode::kLast) is_meant = source_.slices.size() - position <= options_.count;
    return is_meant ? std::optional(Reason::kAskedFor) : std::nullopt;
  }

  std::optional<Reason> compared(const Slice& slice) const {
    const auto copy = copies_.lower_bound(home_of(slice));
    if (copy == copies_.end()) return Reason::kNew;
    // An empty source partition produces nothing in the target, so it is not missing there.
    if (copy->first != home_of(slice))
      return mode_ == Mode::kAuto && slice.stored.rows != 0 ? std::optional(Reason::kMissing) : std::nullopt;
    const std::optional<Micros>& copied = copy->second->modified;
    if (!copied || slice.stored.modified <= copied) return std::nullopt;
    // The target's newest partition still lacks the finer slices that ended after it was loaded.
    if (slice.period.grain < grain_ && std::next(copy) == copies_.end() && slice.period.end() > *copied)
      return Reason::kNew;
    return mode_ == Mode::kAuto || options_.detect_changes ? std::optional(Reason::kChanged) : std::nullopt;
  }

  const Options& options_;
  Mode mode_;
  const Timeline& source_;
  TimeUnit grain_;
  std::map<Micros, const StoredPartition*> copies_;
  Micros from_ = -kAllTime;
  Micros to_ = kAllTime;
};

}  // namespace

Mode mode_of(const Options& options) {
  const auto mode = static_cast<Mode>(std::ranges::find(kModeNames, options.mode) - kModeNames.begin());
  const auto refuse_if = [&options](bool is_wrong, std::string_view cause) {
    if (is_wrong) throw InputError(formatted("--mode {} {}", options.mode, cause));
  };
  const bool has_range = !options.start.empty() || !options.end.empty();
  const bool takes_count = mode == Mode::kFirst || mode == Mode::kLast;
  refuse_if(mode == Mode::kRange && !has_range, "needs --start and --end, or one of them");
  refuse_if(mode != Mode::kRange && has_range, "takes no --start or --end; they go with --mode range");
  refuse_if(takes_count && !options.count, "needs --count");
  refuse_if(!takes_count && options.count, "takes no --count; it goes with --mode first or last");
  refuse_if(!compares_with_target(mode) && options.detect_changes,
            "takes no --detect-changes; it goes with --mode incremental");
  refuse_if(compares_with_target(mode) && options.target.empty(), "needs --target");
  return mode;
}

std::vector<Chosen> choose(const Options& options, Mode mode, const Timeline& source, const Timeline& target,
                           TimeUnit target_grain) {
  return Chooser(options, mode, source, target, target_grain).choose();
}

}  // namespace prunelint::backfill
