#include "check/loads.h"

#include "catalog/generated_names.h"
#include "catalog/table_name.h"
#include "text/files.h"

namespace prunelint {
namespace {

// A framework stages its batch in a table that is named after the model's.
bool is_passing(const ExplainedRead& read) { return read.temporary != 0 || is_generated_batch(read.table); }

}  // namespace

LoadSummaries summarise_loads(const Results& results) {
  LoadSummaries loads;
  for (const ExplainedStatement& statement : results.explained) {
    const ExplainedRead* target = statement.target();
    if (target != nullptr && is_passing(*target)) target = nullptr;
    const std::string& path = statement.scope.file->path();
    const std::string key = statement.model.empty() && target != nullptr
                                ? std::string(last_part(target->table))
                                : statement.model;
    LoadSummary& load = loads[{absolute_path(path), key}];
    if (load.first == nullptr) {
      load.first = &statement;
      load.name = !statement.model.empty() ? statement.model : (target != nullptr ? target->table : path);
    }
    // A model's hooks may write other tables, and do so by DML.
    const bool rebuilds =
        statement.kind == StatementKind::kCreate || statement.kind == StatementKind::kTruncate;
    if (target != nullptr && !load.is_rebuild && (rebuilds || statement.loads())) {
      load.target = target;
      load.is_rebuild = rebuilds && (statement.kind == StatementKind::kTruncate || !statement.model.empty() ||
                                     target->facts->rebuilt);
    }
    for (const ExplainedRead& read : statement.reads) {
      if (is_passing(read) || read.is_slight) continue;
      const ExplainedRead*& kept = load.reads[{read.role, std::string(last_part(read.table))}];
      if (kept == nullptr || std::tie(kept->verdict, kept->reach) < std::tie(read.verdict, read.reach))
        kept = &read;
    }
  }
  return loads;
}

}  // namespace prunelint
