#include "check/loads.h"

#include "catalog/generated_names.h"
#include "catalog/table_name.h"
#include "text/files.h"

namespace prunelint {
namespace {

const ExplainedRead* lasting_target_of(const ExplainedStatement& statement) {
  const ExplainedRead* target = statement.target();
  return target != nullptr && !is_passing(*target) ? target : nullptr;
}

// A script's temporary table belongs to the next load of a lasting one.
std::vector<const ExplainedStatement*> owners_of(const std::vector<ExplainedStatement>& statements) {
  std::vector<const ExplainedStatement*> owners(statements.size());
  const ExplainedStatement* next_load = nullptr;
  for (size_t left = statements.size(); left > 0; --left) {
    const ExplainedStatement& statement = statements[left - 1];
    if (lasting_target_of(statement) != nullptr) next_load = &statement;
    const bool is_staged_for_it = statement.model.empty() && statement.target() != nullptr &&
                                  next_load != nullptr && next_load->scope.file == statement.scope.file;
    owners[left - 1] = is_staged_for_it ? next_load : &statement;
  }
  return owners;
}

}  // namespace

bool is_passing(const ExplainedRead& read) { return read.temporary != 0 || is_generated_batch(read.table); }

LoadSummaries::key_type summary_key_of(const ExplainedStatement& statement) {
  const ExplainedRead* target = lasting_target_of(statement);
  return {absolute_path(statement.scope.file->path()), statement.model.empty() && target != nullptr
                                                           ? std::string(last_part(target->table))
                                                           : statement.model};
}

LoadSummaries summarise_loads(const std::vector<ExplainedStatement>& statements) {
  LoadSummaries loads;
  const std::vector<const ExplainedStatement*> owners = owners_of(statements);
  for (size_t index = 0; index < statements.size(); ++index) {
    const ExplainedStatement& statement = statements[index];
    const ExplainedRead* target = lasting_target_of(statement);
    LoadSummary& load = loads[summary_key_of(*owners[index])];
    load.statements.push_back(&statement);
    if (load.first == nullptr) {
      load.first = &statement;
      const ExplainedRead* named = lasting_target_of(*owners[index]);
      load.name = !statement.model.empty() ? statement.model
                                           : (named != nullptr ? named->table : statement.scope.file->path());
    }
    const bool has_own_load = load.load != nullptr && load.load->is_models_own;
    if (statement.load && target != nullptr && !has_own_load) load.load = statement.load.get();
    // A model's hooks may write other tables, and do so by DML.
    const bool rebuilds =
        statement.kind == StatementKind::kCreate || statement.kind == StatementKind::kTruncate;
    if (target != nullptr && !load.is_rebuild && !has_own_load && (rebuilds || statement.loads())) {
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
