// What one job's plan and bill show.
#pragma once

#include "catalog/catalog.h"
#include "history/producer.h"

namespace prunelint::audit {

enum class Scan : uint8_t { kNotJudged, kSkipped, kPruned, kSmall, kUnfiltered, kNearSize, kUnpartitioned };

constexpr bool is_waste(Scan scan) { return scan >= Scan::kUnfiltered; }

struct Observation {
  history::Job job;
  history::Producer producer;
  uint64_t fingerprint = 0;
  bool is_script = false;
  bool rewrites = false;  // The job is a MERGE, UPDATE or DELETE, and is judged by its target.
  std::string written;
  std::string scanned;  // The target if the job rewrites, or else the table that it reads most of.
  Scan scan = Scan::kNotJudged;
  std::vector<std::string> large_unpartitioned;
};

Observation observe(history::Job job, const Catalog& catalog, int64_t min_table_bytes);

}  // namespace prunelint::audit
