// Which value a statement inserts into each column of its target.
#pragma once

#include <string_view>
#include <vector>

#include "analysis/names/context.h"
#include "analysis/names/lineage.h"
#include "catalog/table.h"
#include "syntax/statement.h"

namespace prunelint {

class InsertedValues {
 public:
  // INSERT ... SELECT, or CREATE ... AS SELECT.
  InsertedValues(Context& context, const Table& target, Relation& query, ast::List<std::string_view> columns);
  // The INSERT clauses of a MERGE.
  InsertedValues(Context& context, const Table& target, const Relation& merge);

  bool inserts() const { return !routes_.empty(); }

  // A condition on an INSERT clause narrows what is inserted, but not what the source holds.
  enum class Rows : uint8_t { kInserted, kAll };
  ValueRange window_for(std::string_view column, Rows rows) const;

  // The table columns that the value is computed from.
  std::vector<const Column*> bases_for(std::string_view column, Minimums minimums = Minimums::kFollow) const;

  // Every expression that the value passes through.
  std::vector<const ast::Expr*> expressions_for(std::string_view column) const;

  // The expression or the source's column that the one INSERT clause writes. Both are null if neither is
  // known.
  std::pair<const ast::Expr*, Column*> only_value_for(std::string_view column) const;

  // Whether a column holds the day of the run, so that each run adds a copy of its own on purpose.
  bool has_day_of_the_run() const;

  // The query whose rows are inserted. It needs `inserts()`.
  Relation& rows() const { return *routes_[0].all_rows->sources[0]->relation; }

  // The target's columns, as far as their names are known.
  std::vector<std::string_view> columns() const;

 private:
  struct Route {
    Scope* all_rows;
    Scope* inserted_rows;
    std::vector<std::string_view> names;  // in the order of the values; empty if not known
    ast::List<ast::Assignment> values;    // empty when the source's columns are the values
    NameMap<size_t> positions;
  };

  // Either is set, or neither if the value is not known.
  struct Inflow {
    const ast::Expr* value = nullptr;
    ColumnRef column;
  };

  Inflow inflow(const Route& route, std::string_view column) const;

  Context& context_;
  std::vector<Route> routes_;
};

// A statement that loads a table.
struct LoadContext {
  Context& context;
  const Table& table;
  const InsertedValues& feed;
  Micros now;
};

}  // namespace prunelint
