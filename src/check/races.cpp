#include <algorithm>
#include <array>
#include <map>
#include <set>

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

}  // namespace

std::vector<rules::Race> races_among(const std::vector<ExplainedStatement>& statements) {
  std::vector<Flow> flows = flows_in(statements);
  // A view is read when its query runs.
  for (Flow& flow : flows) {
    if (flow.read != nullptr) flow.from = table_key(flow.read->table);
  }
  const std::map<std::string, std::string> names = full_spellings(flows);
  std::map<std::string, std::vector<SchedulePtr>> writers_of;
  for (const Flow& flow : flows) {
    if (recurs(flow.statement->schedule) && supplies_rows(flow))
      writers_of[names.at(flow.to)].push_back(flow.statement->schedule);
  }

  std::map<const Schedule*, std::pair<rules::Race, std::set<std::string>>> by_reader;
  for (const Flow& flow : flows) {
    if (!recurs(flow.statement->schedule) || flow.from.empty() ||
        (flow.read != nullptr && flow.read->verdict == Verdict::kNotRead))
      continue;
    const SchedulePtr& reader = flow.statement->schedule;
    const std::string& table = names.at(flow.from);
    const std::vector<SchedulePtr>& writers = writers_of[table];
    // A query that fills the table too reads it for its own watermark, or for what it has just put there.
    if (writers.empty() || std::ranges::find(writers, reader) != writers.end()) continue;
    auto& [closest, tables] = by_reader[reader.get()];
    if (!tables.insert(table).second) continue;
    for (const SchedulePtr& writer : writers) {
      const std::optional<Micros> gap = gap_between(*writer, *reader);
      if (closest.writer && gap.value_or(kAllTime) >= closest.gap.value_or(kAllTime)) continue;
      const Location& query = flow.statement->location;
      const bool is_named_here = flow.read != nullptr && flow.read->name_span.file == query.file;
      closest = {
          reader, is_named_here ? flow.read->name_span : query, flow.statement->scope, flow.from, writer,
          gap};
      // A reader that runs just before its writer has them in the wrong order.
      if (writer->period == reader->period) closest.lead = gap_between(*reader, *writer);
    }
  }
  std::vector<rules::Race> races;
  for (auto& [reader, entry] : by_reader) {
    auto& [closest, tables] = entry;
    tables.erase(names.at(closest.table));
    closest.other_tables.assign(tables.begin(), tables.end());
    races.push_back(std::move(closest));
  }
  return races;
}

}  // namespace prunelint
