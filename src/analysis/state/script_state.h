// Holds what the script's earlier statements have revealed about its tables, functions and variables.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "analysis/facts/facts.h"
#include "analysis/state/variables.h"
#include "catalog/catalog.h"
#include "catalog/generated_names.h"

namespace prunelint {

// The rows that the script itself has put into a table.
struct StagedRows {
  std::vector<ColumnWindow> windows;
  std::vector<std::string> tables_read;
  std::vector<std::shared_ptr<const Anchor>> watermarks;
  bool inputs_windowed = false;
  bool empty = false;
  uint32_t era = 0;
  bool has_column_list = false;       // It renames the columns of the query.
  std::shared_ptr<const View> query;  // It is set while one query has made all the rows.
  std::vector<std::pair<std::string, std::vector<WindowStart>>> starts;
};

struct KnownTable {
  std::string key;
  TablePtr facts;
  TablePtr created;  // as the script declared it
  bool temporary = false;
  bool staging = false;  // temporary, or just replaced by CREATE ... AS SELECT
  std::optional<StagedRows> rows;
  uint64_t birth = 0;  // the number of the statement that created it

  bool is_framework_batch() const { return is_generated_batch(key); }
  // Tells apart temporary tables of the same name. It is 0 for a permanent table.
  uint64_t temporary_number() const { return temporary || is_framework_batch() ? birth + 1 : 0; }
};

class ScriptState {
 public:
  explicit ScriptState(const Catalog& catalog) : catalog_(catalog) {}

  KnownTable& table(std::string_view name);
  KnownTable& create(TablePtr created, bool temporary);
  void drop(std::string_view name);

  // Returns null unless the script filled the table and no unanalysed code can have changed it since.
  const StagedRows* rows_of(const KnownTable& known) const;
  void stage(KnownTable& known, StagedRows rows) const;
  void forget_rows() { ++era_; }

  void define_function(std::string_view name, bool javascript) { functions_[lower_case(name)] = javascript; }
  bool is_function(std::string_view name) const {
    return !functions_.empty() && functions_.contains(lower_case(name));
  }
  bool is_javascript(std::string_view name) const {
    return is_function(name) && functions_.at(lower_case(name));
  }

  Variables variables;
  // These are the watermarks that a template has asked for, each with the marker of its holes.
  std::vector<std::pair<std::string, Anchor>> asked;
  std::vector<std::string> run_dates;
  // These tell apart one subquery's values in two statements, and one @name's in two EXECUTE IMMEDIATEs.
  uint64_t statement_number = 0;
  uint64_t parameter_set = 0;
  bool has_own_parameters = false;  // Its caller passes `@run_date`, with a type of its own.
  // BigQuery sets the clock at the start of each statement, and once for a whole transaction.
  uint64_t clock_reading = 0;
  size_t text_built = 0;  // bytes of constant strings put together so far

 private:
  const Catalog& catalog_;
  std::deque<KnownTable> tables_;
  std::unordered_map<std::string, KnownTable*> by_key_;
  std::unordered_map<std::string, std::vector<KnownTable*>> by_last_part_;
  std::unordered_map<std::string, bool> functions_;
  uint32_t era_ = 0;
};

}  // namespace prunelint
