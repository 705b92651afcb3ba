#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "catalog/table_name.h"
#include "check/flows.h"

namespace prunelint {
namespace {

using SchedulePtr = std::shared_ptr<const Schedule>;

// Nothing waits for a deletion, or for the definition of a view.
bool supplies_rows(const Flow& flow) {
  const ExplainedStatement& statement = *flow.statement;
  if (!statement.defines.empty()) return !statement.stated_inputs.empty();
  return flow.from.empty() && statement.kind != StatementKind::kDelete &&
         statement.kind != StatementKind::kTruncate;
}

std::optional<Micros> gap_between(const Schedule& earlier, const Schedule& later) {
  if (!earlier.timetable || !later.timetable) return std::nullopt;
  return shortest_span(std::array{&*earlier.timetable, &*later.timetable});
}

// The writers of one table. Those that run on the same days share a timetable, so that a reader need not be
// compared with each.
class Writers {
 public:
  void add(const SchedulePtr& writer) {
    if (!all_.insert(writer.get()).second) return;
    Timetable own = writer->timetable.value_or(Timetable());
    const std::vector<Micros> times = std::exchange(own.times, {});
    const auto [place, is_new] = places_.try_emplace(
        {own.interval, own.phase,
         own.weekdays.to_string() + own.weeks.to_string() + own.days.to_string() + own.months.to_string(),
         writer->timetable.has_value()},
        groups_.size());
    if (is_new) groups_.push_back({writer, std::move(own)});
    Group& group = groups_[place->second];
    for (const Micros time : times) {
      std::vector<Micros>& merged = group.timetable.times;
      if (group.by_time.emplace(time, writer).second)
        merged.insert(std::ranges::lower_bound(merged, time), time);
    }
  }

  bool holds(const Schedule& schedule) const { return all_.contains(&schedule); }

  // Calls `visit` with the writer of each group that runs most shortly before the reader, and that gap.
  template <typename Visit>
  void each_closest_to(const Schedule& reader, const Visit& visit) const {
    for (const Group& group : groups_) {
      const std::optional<Passage> passage =
          group.first->timetable && reader.timetable
              ? shortest_passage(std::array{&group.timetable, &*reader.timetable})
              : std::nullopt;
      const auto timed = passage ? group.by_time.find(passage->start % kDay) : group.by_time.end();
      visit(timed != group.by_time.end() ? timed->second : group.first,
            passage ? std::optional(passage->length) : std::nullopt);
    }
  }

 private:
  struct Group {
    SchedulePtr first;
    Timetable timetable;
    std::map<Micros, SchedulePtr> by_time;
  };

  std::set<const Schedule*> all_;
  std::vector<Group> groups_;
  std::map<std::tuple<Micros, std::optional<Micros>, std::string, bool>, size_t> places_;
};

// The lowest comes first.
std::pair<bool, Micros> urgency_of(const rules::Race& race) {
  return {race.is_slight(), race.gap.value_or(kAllTime)};
}

void tell_once_for_each_writer(std::vector<rules::Race>& races) {
  std::ranges::sort(races, {}, [](const rules::Race& race) {
    return std::tuple(urgency_of(race), std::string_view(race.place.file->path()), race.place.span);
  });
  std::map<const Schedule*, rules::Race*> told;
  for (rules::Race& race : races) {
    const auto [first, is_first] = told.try_emplace(race.writer.get(), &race);
    race.is_told_elsewhere = !is_first;
    if (!is_first) ++first->second->other_readers;
  }
}

}  // namespace

std::vector<rules::Race> races_among(const std::vector<ExplainedStatement>& statements) {
  std::vector<Flow> flows = flows_in(statements);
  // A view is read when its query runs.
  for (Flow& flow : flows) {
    if (flow.read != nullptr) flow.from = table_key(flow.read->table);
  }
  const std::map<std::string, std::string> names = full_spellings(flows);
  std::map<std::string, Writers> writers_of;
  for (const Flow& flow : flows) {
    if (recurs(flow.statement->schedule) && supplies_rows(flow))
      writers_of[names.at(flow.to)].add(flow.statement->schedule);
  }

  std::map<const Schedule*, std::pair<rules::Race, std::set<std::string>>> by_reader;
  for (const Flow& flow : flows) {
    if (!recurs(flow.statement->schedule) || flow.from.empty() ||
        (flow.read != nullptr && flow.read->verdict == Verdict::kNotRead))
      continue;
    const SchedulePtr& reader = flow.statement->schedule;
    const std::string& table = names.at(flow.from);
    const auto writers = writers_of.find(table);
    // A query that fills the table too reads it for its own watermark, or for what it has just put there.
    if (writers == writers_of.end() || writers->second.holds(*reader)) continue;
    if (!by_reader[reader.get()].second.insert(table).second) continue;
    rules::Race& closest = by_reader[reader.get()].first;
    writers->second.each_closest_to(*reader, [&](const SchedulePtr& writer, std::optional<Micros> gap) {
      const Location& query = flow.statement->location;
      const bool is_named_here = flow.read != nullptr && flow.read->name_span.file == query.file;
      rules::Race race{
          reader, is_named_here ? flow.read->name_span : query, flow.statement->scope, flow.from, writer,
          gap};
      // A reader that runs just before its writer has them in the wrong order.
      if (writer->period == reader->period) race.lead = gap_between(*reader, *writer);
      if (!closest.writer || urgency_of(race) < urgency_of(closest)) closest = std::move(race);
    });
  }
  std::vector<rules::Race> races;
  for (auto& [reader, entry] : by_reader) {
    auto& [closest, tables] = entry;
    tables.erase(names.at(closest.table));
    closest.other_tables.assign(tables.begin(), tables.end());
    races.push_back(std::move(closest));
  }
  tell_once_for_each_writer(races);
  return races;
}

}  // namespace prunelint
