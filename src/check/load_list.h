// The loads of a run, each with its verdicts, as `prunelint loads` and hover show them.
#pragma once

#include <vector>

#include "check/bills.h"
#include "check/results.h"

namespace prunelint {

// The statement must have a load that is listed.
ExplainedLoad explained_load(const StatementFacts& statement);

// A template's variants have one verdict only where they agree.
void merge_variant(ExplainedLoad& merged, const ExplainedLoad& other);

struct ListedLoad {
  const ExplainedStatement* statement;
  ExplainedLoad load;
  std::optional<Bill> bill;
};

// One for each table that a file, a model or a scheduled query fills.
std::vector<ListedLoad> list_loads(const std::vector<ExplainedStatement>& statements);
// The same with their bills, and the costliest first. It warns of a table that the history leaves open.
std::vector<ListedLoad> rank_loads(Results& results, const MeasuredLoads* history);

// "upsert by id"
std::string write_words(const ExplainedLoad& load);
std::string_view name_of(WriteMode mode);

}  // namespace prunelint
