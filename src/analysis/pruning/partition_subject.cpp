#include "analysis/names/columns.h"
#include "analysis/pruning/judges.h"

namespace prunelint {

std::vector<TrackedColumn> partition_subjects(Graph& graph, Relation& scan, const Source* source) {
  const Table& table = *scan.table->facts;
  const Partitioning& partitions = *table.partitions();
  TrackedColumn subject{source, {}, table.clustered(), partitions.kind == Partitioning::Kind::kShards};
  subject.carriers.push_back(
      {{source, find_column(graph, scan, partitions.column)}, table.partition_type(), {}});
  if (partitions.kind == Partitioning::Kind::kIngestionTime) {
    subject.carriers.push_back({{source, find_column(graph, scan, kPartitionDate)}, Type::kDate, {}});
  }
  if (table.partition_type() != Type::kUnknown) return {subject};
  std::vector<TrackedColumn> subjects(2, subject);
  subjects[0].carriers[0].type = Type::kTimestamp;
  subjects[1].carriers[0].type = Type::kDatetime;
  return subjects;
}

}  // namespace prunelint
