#include "workspace/races.h"

#include <algorithm>
#include <map>
#include <set>

#include "catalog/table_name.h"
#include "workspace/flows.h"

namespace prunelint {
namespace {

bool recurs(const Flow& flow) { return flow.statement->schedule && flow.statement->schedule->recurs; }

// Nothing waits for a deletion.
bool supplies_rows(const Flow& flow) {
  const ExplainedStatement& statement = *flow.statement;
  return flow.from.empty() && !statement.reads.empty() && statement.reads[0].role == Role::kTarget &&
         statement.kind != "delete" && statement.kind != "truncate";
}

Race race_between(const std::shared_ptr<const Schedule>& writer, const Schedule& reader) {
  if (!writer->timetable || !reader.timetable) return {writer};
  Race race{writer, shortest_gap(*writer->timetable, *reader.timetable)};
  // A reader that runs just before its writer has them in the wrong order.
  if (writer->period == reader.period) race.lead = shortest_gap(*reader.timetable, *writer->timetable);
  return race;
}

}  // namespace

std::vector<RaceAt> races_among(const std::vector<ExplainedStatement>& statements) {
  const std::vector<Flow> flows = flows_in(statements);
  std::map<std::string_view, std::vector<const Flow*>> writes;
  for (const Flow& flow : flows) {
    if (recurs(flow) && supplies_rows(flow)) writes[last_part(flow.to)].push_back(&flow);
  }
  std::map<const Schedule*, std::pair<RaceAt, std::set<std::string>>> by_reader;
  for (const Flow& flow : flows) {
    if (!recurs(flow) || flow.read == nullptr || flow.read->verdict == Verdict::kNotRead) continue;
    const Schedule& reader = *flow.statement->schedule;
    const std::string table = table_key(flow.read->table);
    std::vector<const Flow*> writers = writes[last_part(table)];
    std::erase_if(writers, [&table](const Flow* write) { return !same_table(write->to, table); });
    // A query that fills the table too reads it for its own watermark, or for what it has just put there.
    if (std::ranges::any_of(
            writers, [&reader](const Flow* write) { return write->statement->schedule.get() == &reader; }))
      continue;
    for (const Flow* write : writers) {
      RaceAt found{flow.statement, flow.read, race_between(write->statement->schedule, reader)};
      auto& [closest, tables] = by_reader[&reader];
      if (tables.empty() || found.race.gap.value_or(kAllTime) < closest.race.gap.value_or(kAllTime))
        closest = std::move(found);
      tables.insert(write->to);
    }
  }
  std::vector<RaceAt> races;
  for (auto& [reader, entry] : by_reader) {
    RaceAt& closest = races.emplace_back(std::move(entry.first));
    std::ranges::copy_if(
        entry.second, std::back_inserter(closest.race.other_tables),
        [&closest](const std::string& table) { return !same_table(table, table_key(closest.read->table)); });
  }
  return races;
}

}  // namespace prunelint
