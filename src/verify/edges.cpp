#include "verify/edges.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "verify/operations.h"
#include "verify/signature.h"

namespace prunelint::verify {
namespace {

using Goal = Obligation::Kind;
using Instants = std::vector<int64_t>;
// How many coercions the old text needs, and how many the goal does.
using Misfit = std::pair<size_t, size_t>;

constexpr size_t kMostOpenTypes = 5;
constexpr size_t kMostColumns = 4;
constexpr size_t kMostKeptOutcomes = 256;
constexpr size_t kLongestKeptSignature = 16'000;
constexpr Micros kFirstInstant = -719'162 * kDay;
constexpr Micros kLastInstant = (2'932'897 * kDay) - 1;

// What an open type may be. The last three are tried only where no date or time fits.
constexpr auto kOpenTypes = std::to_array<Type>(
    {Type::kDate, Type::kDatetime, Type::kTimestamp, Type::kInt64, Type::kString, Type::kString});

// Terms remember their value by the number of its world, so no two trials may use one number.
thread_local uint64_t worlds_made = 0;

void sort_unique(Instants& instants) {
  std::ranges::sort(instants);
  instants.erase(std::unique(instants.begin(), instants.end()), instants.end());
}

void set_value(Leaf& leaf, int64_t number) {
  leaf.value = {Value::State::kKnown, leaf.type, number};
  if (leaf.type == Type::kInt64) return;
  leaf.value.number = std::clamp(number, kFirstInstant, kLastInstant);
  if (leaf.type == Type::kDate) leaf.value.number = floor_to(leaf.value.number, TimeUnit::kDay);
  if (leaf.type == Type::kString)
    leaf.value = formatted_time(leaf.value, leaf.is_compact ? "%Y%m%d" : "%F", nullptr);
  if (!is_temporal(leaf.type) && leaf.type != Type::kString) leaf.value = {};
  leaf.value.is_literal = leaf.is_literal;
}

void set_state(Leaf& leaf, Value::State state) { leaf.value = {state, leaf.type}; }

class Trial {
 public:
  explicit Trial(const Obligation& obligation) : asked_(obligation), known_(obligation.premises) {
    if (asked_.old != nullptr) known_.push_back(asked_.old);
    tests_ = known_;
    tests_.push_back(asked_.goal);
    // The goal's column comes last, since it follows from the others.
    for (auto test = tests_.rbegin(); test != tests_.rend(); ++test) survey(**test, true);
    columns_.resize(std::min(columns_.size(), kMostColumns));
    std::ranges::reverse(columns_);
  }

  Outcome run() {
    if (open_.size() > kMostOpenTypes) return Outcome::kFails;
    const std::vector<size_t> typings = likely_typings();
    for (const size_t typing : typings) {
      set_types(typing);
      if (evaluate(*asked_.goal, world_).state == Value::State::kInvalid) return Outcome::kFails;
      if (asked_.kind != Goal::kWellTyped && !holds_in_every_world()) return Outcome::kFails;
    }
    return was_tried_ || (asked_.kind == Goal::kWellTyped && !typings.empty()) ? Outcome::kHolds
                                                                               : Outcome::kUntried;
  }

 private:
  // A term that only lends its type has no values to try.
  void survey(const Term& whole, bool is_evaluated) {
    for_each_term(whole, [&](const Term& term) {
      if (term.node != nullptr && is_evaluated) {
        reads_clock_ = reads_clock_ || term.node->calls(Builtin::kCurrent);
        cuts_to_periods_ =
            cuts_to_periods_ || (term.grain > TimeUnit::kDay && term.node->calls(Builtin::kTruncate));
        const size_t zone = zone_position(*term.node);
        if (zone < term.node->children.size()) zones_.insert((*term.node)[zone].text);
      }
      if (term.leaf == nullptr) return;
      std::vector<Leaf*>& tried = term.leaf->is_column ? columns_ : inputs_;
      if (is_evaluated && std::ranges::count(tried, term.leaf) == 0) tried.push_back(term.leaf);
      if (std::ranges::count(leaves_, term.leaf) > 0) return;
      if (term.leaf->typed_like != nullptr) survey(*term.leaf->typed_like, false);
      leaves_.push_back(term.leaf);
      if (term.leaf->declared == Type::kUnknown && term.leaf->typed_like == nullptr)
        open_.push_back(term.leaf);
    });
  }

  // A typing is a number with one digit for each open type. Returns false for one that the text rules out.
  bool set_types(size_t typing) {
    for (Leaf* leaf : open_) {
      leaf->type = kOpenTypes[typing % kOpenTypes.size()];
      leaf->is_compact = typing % kOpenTypes.size() + 1 == kOpenTypes.size();
      typing /= kOpenTypes.size();
      if (leaf->is_literal && leaf->type != Type::kString) return false;
    }
    world_ = {++worlds_made, 0, 0, asked_.statement};
    for (Leaf* leaf : leaves_) {
      if (leaf->declared != Type::kUnknown) leaf->type = leaf->declared;
      if (leaf->typed_like != nullptr) {
        const Value like = evaluate(*leaf->typed_like, world_);
        if (like.state == Value::State::kInvalid) return false;
        leaf->type = like.type;
      }
      set_state(*leaf, Value::State::kUnknown);
      leaf->value.is_literal = leaf->is_literal;
    }
    return std::ranges::none_of(
        known_, [this](const Term* term) { return evaluate(*term, world_).state == Value::State::kInvalid; });
  }

  bool is_in_old_text(const Leaf* leaf) const {
    bool is_there = false;
    for (const Term* test : known_)
      for_each_term(*test, [&](const Term& term) { is_there = is_there || term.leaf == leaf; });
    return is_there;
  }

  // A column may have any type that the old text allows. An input is taken to have the type of what it meets.
  std::vector<size_t> likely_typings() {
    size_t count = 1;
    for (size_t index = 0; index < open_.size(); ++index) count *= kOpenTypes.size();
    std::map<std::pair<size_t, std::vector<Type>>, std::map<Misfit, std::vector<size_t>>> ranked;
    const bool goal_has_own_input = std::ranges::any_of(
        open_, [this](const Leaf* leaf) { return !leaf->is_column && !is_in_old_text(leaf); });
    for (size_t typing = 0; typing < count; ++typing) {
      if (!set_types(typing)) continue;
      std::vector<Type> column_types(open_.size());
      std::ranges::transform(open_, column_types.begin(),
                             [](const Leaf* leaf) { return leaf->is_column ? leaf->type : Type::kUnknown; });
      const auto no_times = static_cast<size_t>(
          std::ranges::count_if(open_, [](const Leaf* leaf) { return !is_temporal(leaf->type); }));
      Misfit misfit{world_.coercions, 0};
      if (goal_has_own_input)
        misfit.second =
            evaluate(*asked_.goal, world_).state == Value::State::kInvalid ? SIZE_MAX : world_.coercions;
      ranked[{no_times, column_types}][misfit].push_back(typing);
    }
    std::vector<size_t> typings;
    for (const auto& [key, by_coercions] : ranked) {
      if (key.first == ranked.begin()->first.first)
        std::ranges::copy(by_coercions.begin()->second, std::back_inserter(typings));
    }
    return typings;
  }

  Instants moments() const {
    if (!reads_clock_ && inputs_.empty()) return {0};
    Instants moments;
    for (const char* time :
         {"2023-12-31 23:30", "2024-01-01", "2024-02-29 23:59:59.999999", "2024-03-01", "2024-03-31 23:30",
          "2024-05-31 11:20:30", "2024-07-14 00:00:01", "2024-08-19 17:45"})
      moments.push_back(*parse_time(time));
    // Whatever a constant is shifted by, one of these days puts it at the start of a week or a month.
    for (int64_t day = -15; cuts_to_periods_ && day <= 16; ++day)
      moments.push_back(moments[1] + (day * kDay) + (12 * kHour));
    for (const std::string_view name : zones_) {
      const Zone& zone = *Zone::named(name);
      for (const Micros midnight : {zone.from_local(moments[1]), zone.from_local(moments[3])})
        moments.insert(moments.end(), {midnight - 1, midnight});
      // Until 2019, the clocks of several countries changed at midnight.
      for (const int year : {2018, 2024}) {
        for (const Micros change : zone.changes_in(year))
          moments.insert(moments.end(), {change - (20 * kMinute), change + (20 * kMinute), change + kDay});
      }
    }
    return moments;
  }

  bool holds_in_every_world() {
    const Instants times = moments();
    // Past the moments, each input is NULL in turn.
    for (size_t index = 0; index < times.size() + inputs_.size(); ++index) {
      const Micros time = times[index % times.size()];
      world_ = {++worlds_made, time, asked_.clock_may_move && index % 2 == 0 ? 59 * kMinute : 0,
                asked_.statement};
      for (Leaf* leaf : leaves_)
        leaf->is_compact = leaf->declared == Type::kString ? index % 2 == 0 : leaf->is_compact;
      for (size_t place = 0; place < inputs_.size(); ++place) {
        const auto apart = static_cast<int64_t>(place * 5) * (static_cast<int64_t>(index % 3) - 1);
        set_value(*inputs_[place], inputs_[place]->type == Type::kInt64 ? (index % 2 == 0 ? 3 : 45) + apart
                                                                        : time + (apart * kDay));
        if (index == times.size() + place) set_state(*inputs_[place], Value::State::kNull);
      }
      for (Leaf* column : columns_) set_state(*column, Value::State::kUnknown);
      edges_.clear();
      for (Leaf* column : columns_) add_edges(*column);
      sort_unique(edges_);
      if (!holds_from(0)) return false;
    }
    return true;
  }

  // The values of the parts of the tests that are known so far, as far as they suit the column.
  Instants operand_values(const Leaf& column, bool varying) {
    Instants values;
    const auto add = [&](const Term& operand) {
      if (operand.varies_by_row != varying) return;
      Value value = evaluate(operand, world_);
      if (value.type == Type::kString)
        value = value.text.size() == 8 ? parsed_time(value, "%Y%m%d", Type::kDate)
                                       : converted(value, Type::kDatetime, nullptr);
      if (value.state == Value::State::kKnown &&
          (column.type == Type::kInt64 ? value.type == Type::kInt64 : is_temporal(value.type)))
        values.push_back(value.number);
    };
    for (const Term* test : tests_) {
      for_each_term(*test, [&](const Term& term) {
        const bool compares =
            term.node != nullptr &&
            ((term.node->kind >= ast::Kind::kCompare && term.node->kind <= ast::Kind::kInList) ||
             term.node->calls(Builtin::kDifference));
        for (size_t index = 0; compares && index < term.operands.size(); ++index) add(term[index]);
      });
    }
    sort_unique(values);
    return values;
  }

  // Which of the tests are true, false, NULL or unknown.
  uint64_t outcomes_at(Leaf& column, int64_t value) {
    set_value(column, value);
    uint64_t outcomes = 0;
    for (const Term* test : tests_) {
      const Value result = evaluate(*test, world_);
      outcomes = (outcomes * 7) + (result.is_true() ? 5 : static_cast<uint64_t>(result.state));
    }
    return outcomes;
  }

  // Looks around each constant, and then halves each stretch in which a test turns, down to the very instant.
  void add_edges(Leaf& column) {
    const bool is_integer = column.type == Type::kInt64;
    const int64_t unit =
        is_integer || column.type == Type::kDatetime || column.type == Type::kTimestamp ? 1 : kDay;
    const int64_t far = is_integer ? int64_t{1} << 40 : kDay * 365 * 300;
    Instants grid = {-far, far};
    for (const int64_t center : operand_values(column, false)) {
      for (const int64_t days : {0, 1, 2, 8, 40, 400})
        grid.insert(grid.end(),
                    {center - (days * (is_integer ? 1 : kDay)), center + (days * (is_integer ? 1 : kDay))});
      for (int64_t hours = 1; !is_integer && unit == 1 && hours < 24; hours += 2)
        grid.insert(grid.end(), {center - (hours * kHour), center + (hours * kHour)});
    }
    if (unit == kDay)
      std::ranges::transform(grid, grid.begin(), [](Micros time) { return floor_to(time, TimeUnit::kDay); });
    sort_unique(grid);
    edges_.insert(edges_.end(), {grid.front(), grid[grid.size() / 2], grid.back()});
    if (!is_integer) edges_.insert(edges_.end(), {kFirstInstant, kLastInstant});
    int64_t low = grid[0];
    uint64_t below = outcomes_at(column, low);
    for (const int64_t next : grid) {
      // A stretch may hold several turns.
      for (const uint64_t above = outcomes_at(column, next); below != above;
           below = outcomes_at(column, low)) {
        int64_t high = next;
        while (high - low > unit) {
          const int64_t middle = low + ((high - low) / unit / 2 * unit);
          (outcomes_at(column, middle) == below ? low : high) = middle;
        }
        edges_.insert(edges_.end(), {low, high});
        low = high;
      }
      low = next;
    }
    set_state(column, Value::State::kUnknown);
  }

  // NULL AND an unknown value is unknown, yet it cannot be true.
  bool may_be_true(const Term& test) {
    const auto may_be = [this](const Term* operand) { return may_be_true(*operand); };
    if (test.node != nullptr && test.node->kind == ast::Kind::kAnd)
      return std::ranges::all_of(test.operands, may_be);
    if (test.node != nullptr && test.node->kind == ast::Kind::kOr)
      return std::ranges::any_of(test.operands, may_be);
    return evaluate(test, world_).may_be_true();
  }

  bool may_meet_premises() {
    return std::ranges::all_of(asked_.premises,
                               [this](const Term* premise) { return may_be_true(*premise); });
  }

  bool holds_from(size_t index) {
    if (!may_meet_premises()) return true;
    if (index == columns_.size()) return goal_holds();
    Leaf& column = *columns_[index];
    Instants values = edges_;
    for (const int64_t linked : index > 0 ? operand_values(column, true) : Instants()) {
      values.push_back(linked);
      if (column.type != Type::kInt64)
        values.insert(values.end(), {linked - (14 * kHour), linked + kDay - 1});
    }
    set_state(column, Value::State::kNull);
    bool holds = holds_from(index + 1);
    for (size_t place = 0; holds && place < values.size(); ++place) {
      if (asked_.ends_at_clock && reads_clock_ && values[place] > world_.clock - kDay) continue;
      set_value(column, values[place]);
      holds = holds_from(index + 1);
    }
    set_state(column, Value::State::kUnknown);
    return holds;
  }

  bool goal_holds() {
    const Value goal = evaluate(*asked_.goal, world_);
    if (asked_.kind == Goal::kImplied || asked_.kind == Goal::kNotRefuted) {
      was_tried_ = true;
      return asked_.kind == Goal::kImplied ? goal.is_true()
                                           : goal.may_be_true() || goal.state == Value::State::kFails;
    }
    const Value old = evaluate(*asked_.old, world_);
    // A row on which the old statement fails is no row of a table that it runs on.
    if (old.state == Value::State::kFails) return true;
    was_tried_ = true;
    return std::max(old.state, goal.state) <= Value::State::kNull && old.is_true() == goal.is_true() &&
           (asked_.kind == Goal::kSameRows || old.state == goal.state);
  }

  const Obligation& asked_;
  std::vector<const Term*> known_;  // These were valid before the edit.
  std::vector<const Term*> tests_;
  std::vector<Leaf*> leaves_;
  std::vector<Leaf*> open_;
  std::vector<Leaf*> columns_;
  std::vector<Leaf*> inputs_;
  std::set<std::string_view> zones_;
  bool reads_clock_ = false;
  bool cuts_to_periods_ = false;
  bool was_tried_ = false;
  World world_;
  Instants edges_;
};

}  // namespace

Outcome try_at_edges(const Obligation& obligation) {
  // The models of one project repeat the same few filters.
  thread_local std::map<std::string, Outcome> outcomes;
  std::string signature = signature_of(obligation);
  if (const auto known = outcomes.find(signature); known != outcomes.end()) return known->second;
  const Outcome outcome = Trial(obligation).run();
  if (outcomes.size() == kMostKeptOutcomes) outcomes.clear();
  if (signature.size() <= kLongestKeptSignature) outcomes.emplace(std::move(signature), outcome);
  return outcome;
}

}  // namespace prunelint::verify
