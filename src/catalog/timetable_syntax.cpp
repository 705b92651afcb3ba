#include <algorithm>
#include <array>
#include <string>

#include "catalog/timetable.h"
#include "text/ascii.h"

namespace prunelint {
namespace {

constexpr auto kWeekdayNames = std::to_array<std::string_view>(
    {"sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"});
constexpr auto kMonthNames =
    std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july", "august",
                                     "september", "october", "november", "december"});
constexpr auto kOrdinals = std::to_array<std::string_view>({"first", "second", "third", "fourth", "fifth"});
constexpr auto kShortOrdinals = std::to_array<std::string_view>({"1st", "2nd", "3rd", "4th", "5th"});

class ScheduleReader {
 public:
  explicit ScheduleReader(std::string_view text) {
    for (const char c : lower_case(text) + " ") {
      if (c != ',' && !is_space(c)) {
        words_.back() += c;
      } else if (!words_.back().empty()) {
        words_.emplace_back();
      }
    }
  }

  std::optional<Timetable> read() {
    const bool every = accept({"every"});
    const std::optional<Micros> interval = every ? take_interval() : std::nullopt;
    const bool understood = interval ? read_repeats(*interval) : read_days(every);
    if (!understood || !word().empty()) return std::nullopt;
    std::ranges::sort(table_.times);
    return table_.runs_per_month() > 0 ? std::optional(table_) : std::nullopt;
  }

 private:
  // The last word is an empty sentinel, which the parser never moves past.
  const std::string& word() const { return words_[at_]; }

  bool accept(std::initializer_list<std::string_view> choices) {
    const bool found = std::ranges::find(choices, word()) != choices.end();
    at_ += found ? 1 : 0;
    return found;
  }

  // Reads a list of `names`, each whole or cut to three letters or more. Without a list, `set` is unchanged.
  template <size_t Count>
  bool take_names(const std::array<std::string_view, Count>& names, std::bitset<Count>& set) {
    std::bitset<Count> named;
    for (;; ++at_) {
      const auto fits = [this](std::string_view name) {
        return word().size() >= 3 && name.starts_with(word());
      };
      const auto found = std::ranges::find_if(names, fits);
      if (found == names.end()) break;
      named.set(static_cast<size_t>(found - names.begin()));
    }
    if (named.any()) set = named;
    return named.any();
  }

  std::optional<Micros> take_time() {
    const size_t colon = word().find(':');
    if (colon == std::string::npos || word().size() != colon + 3) return std::nullopt;
    const int64_t hour = parse_integer(word().substr(0, colon)).value_or(-1);
    const int64_t minute = parse_integer(word().substr(colon + 1)).value_or(-1);
    if (hour < 0 || hour > 23 || minute < 0 || minute > 59) return std::nullopt;
    ++at_;
    return (hour * kHour) + (minute * kMinute);
  }

  std::optional<Micros> take_interval() {
    constexpr int64_t kLargestCount = 1'000'000;
    const size_t start = at_;
    const std::optional<int64_t> given = parse_integer(word());
    at_ += given ? 1 : 0;
    const int64_t count = given.value_or(1);
    if (count > 0 && count < kLargestCount) {
      if (accept({"minutes", "minute", "mins", "min"})) return count * kMinute;
      if (accept({"hours", "hour"})) return count * kHour;
    }
    at_ = start;
    return std::nullopt;
  }

  bool read_repeats(Micros interval) {
    std::optional<Micros> first = 0;
    std::optional<Micros> last = kDay - 1;
    bool is_on_the_clock = accept({"synchronized"});
    if (!is_on_the_clock && accept({"from"})) {
      is_on_the_clock = true;
      first = take_time();
      last = accept({"to"}) ? take_time() : std::nullopt;
      if (!first || !last) return false;
    }
    if (accept({"on"})) {
      is_on_the_clock = true;
      if (!take_names(kWeekdayNames, table_.weekdays)) return false;
    }
    if (!is_on_the_clock) table_.interval = interval;
    for (Micros time = *first; is_on_the_clock && time <= *last + (*last < *first ? kDay : 0);
         time += interval)
      table_.times.push_back(time % kDay);
    return true;
  }

  bool take_day_numbers() {
    table_.days.reset();
    for (; parse_integer(word()) >= 1 && parse_integer(word()) <= 31; ++at_)
      table_.days.set(static_cast<size_t>(*parse_integer(word()) - 1));
    return table_.days.any() && word() == "of";
  }

  bool read_days(bool every) {
    const bool by_weekday =
        every || take_names(kOrdinals, table_.weeks) || take_names(kShortOrdinals, table_.weeks);
    if (by_weekday ? !accept({"day"}) && !take_names(kWeekdayNames, table_.weekdays)
                   : !accept({"daily"}) && !take_day_numbers())
      return false;
    // In "1st day of month", the ordinals count days rather than weeks.
    if (!table_.weeks.all() && table_.weekdays.all()) {
      table_.days = table_.weeks.to_ulong();
      table_.weeks.set();
    }
    if (accept({"of"}) && !accept({"month"})) {
      table_.months = 0b001'001'001'001;
      if (!accept({"quarter"}) && !take_names(kMonthNames, table_.months)) return false;
    }
    accept({"at"});
    table_.times = {take_time().value_or(0)};
    return true;
  }

  std::vector<std::string> words_{""};
  size_t at_ = 0;
  Timetable table_;
};

}  // namespace

std::optional<Timetable> parse_timetable(std::string_view text) { return ScheduleReader(text).read(); }

}  // namespace prunelint
