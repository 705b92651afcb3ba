#include "check/flows.h"

#include <set>
#include <tuple>

#include "catalog/table_name.h"

namespace prunelint {
namespace {

// Tells the temporary tables of different scripts apart.
using Temporary = std::tuple<const SourceFile*, std::string_view, const Schedule*, std::string, uint64_t>;

Temporary temporary_in(const ExplainedStatement& statement, const ExplainedRead& read) {
  return {statement.location.file.get(), statement.model, statement.schedule.get(),
          lower_case(last_part(read.table)), read.temporary};
}

const ExplainedRead* target_of(const ExplainedStatement& statement) {
  return !statement.reads.empty() && statement.reads[0].role == Role::kTarget ? statement.reads.data()
                                                                              : nullptr;
}

class FlowFinder {
 public:
  explicit FlowFinder(const std::vector<ExplainedStatement>& statements) {
    for (const ExplainedStatement& statement : statements) {
      const ExplainedRead* target = target_of(statement);
      if (target != nullptr && target->temporary != 0)
        fillers_[temporary_in(statement, *target)].push_back(&statement);
    }
  }

  void add(const ExplainedStatement& statement) {
    const ExplainedRead* target = target_of(statement);
    if (target != nullptr && target->temporary != 0) return;
    const std::string to = table_key(target != nullptr ? target->table : statement.defines);
    if (!to.empty()) flows.push_back({{}, to, &statement});
    for (const std::string& input : statement.stated_inputs)
      flows.push_back({table_key(input), to, &statement});
    std::vector<const ExplainedStatement*> pending = {&statement};
    std::set<Temporary> seen;
    while (!pending.empty()) {
      const ExplainedStatement& reader = *pending.back();
      pending.pop_back();
      for (const ExplainedRead& read : reader.reads) {
        if (read.role == Role::kTarget) continue;
        if (read.temporary == 0) {
          flows.push_back({table_key(read.view.empty() ? read.table : read.view), to, &statement, &read});
        } else if (const auto [table, is_new] = seen.insert(temporary_in(reader, read)); is_new) {
          pending.insert(pending.end(), fillers_[*table].begin(), fillers_[*table].end());
        }
      }
    }
  }

  std::vector<Flow> flows;

 private:
  std::map<Temporary, std::vector<const ExplainedStatement*>> fillers_;
};

}  // namespace

std::vector<Flow> flows_in(const std::vector<ExplainedStatement>& statements) {
  FlowFinder finder(statements);
  for (const ExplainedStatement& statement : statements) finder.add(statement);
  return std::move(finder.flows);
}

}  // namespace prunelint
