// A statement's queries as a graph of relations. A CTE or view is one node however often it is used.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "analysis/state/script_state.h"
#include "syntax/ast.h"

namespace prunelint {

namespace ast {
struct Merge;
}

struct Column;

struct Relation;

// One item of a FROM clause.
struct Source {
  std::string_view alias;
  Relation* relation = nullptr;
  size_t index = 0;
  bool null_extended = false;  // an outer join may give it a row of NULLs
  bool keeps_aliases = false;
  std::string_view view_span;  // It is set where the statement itself names a view.
};

// A column of a FROM item. Without a source it is a select-list alias.
struct ColumnRef {
  const Source* source = nullptr;
  Column* column = nullptr;

  bool operator==(const ColumnRef&) const = default;
};

// An output column. If a table's schema is unknown, its columns are created as the query names them.
struct Column {
  std::string_view name;
  Relation* owner = nullptr;
  bool certain = true;  // false when it is only assumed to exist
  std::optional<Type> type;
  // At most one of the next three fields says where the column comes from.
  const ast::Expr* value = nullptr;
  ColumnRef input;
  std::vector<Column*> branches;  // null where a branch of a set operation lacks it

  bool is_base() const { return value == nullptr && input.column == nullptr && branches.empty(); }
};

// The sources in [begin, middle) are joined with those in [middle, end).
struct JoinCondition {
  const ast::Expr* on = nullptr;
  ast::Join kind = ast::Join::kInner;
  size_t begin = 0;
  size_t middle = 0;
  size_t end = 0;
};

// What names can refer to, and the conditions that all its rows meet.
struct Scope {
  Scope* outer = nullptr;
  Relation* owner = nullptr;
  std::vector<Source*> sources;
  std::vector<JoinCondition> joins;
  const ast::Expr* where = nullptr;
  bool shows_outputs = false;         // HAVING and QUALIFY also see the select list
  const Source* preferred = nullptr;  // It gets a bare name that several sources might have.
  Source* unplaced = nullptr;         // A stand-in source for names whose table cannot be told.
  NameMap<Source*> aliases;           // This index is filled only when there are many sources.
};

// A relation that reads this one. `source` is null if it does so outside FROM, as a set operation does.
struct Use {
  Relation* reader = nullptr;
  const Source* source = nullptr;
};

struct Relation {
  enum class Kind : uint8_t {
    kScan,
    kSelect,
    kSet,     // with one operand, it only adds a LIMIT or new column names
    kUnnest,  // its element is the column with the empty name
    kOpaque,  // a table function, PIVOT, or recursion
    kStatement,
  };

  Kind kind = Kind::kOpaque;
  std::vector<Use> uses;
  Relation* host = nullptr;  // The relation that holds it, if it is a result or an expression's subquery.
  bool is_result = false;    // Its rows are the result of the statement or of such a subquery.
  bool is_statement_input = false;
  bool limited = false;
  bool is_cte = false;
  bool reads_tables = false;
  size_t depth = 1;
  std::optional<bool> live;

  // These fields are set for a scan.
  const KnownTable* table = nullptr;
  std::string_view table_name;
  std::string_view name_span;  // Where the statement names the table, or the view that reads it.
  std::string_view view_name;

  // These fields are set for a select. UNNEST sets only `array` and the `scope` to read it in.
  const ast::Select* select = nullptr;
  Scope* scope = nullptr;
  Scope* output_scope = nullptr;
  const ast::Expr* array = nullptr;

  // These fields are set for a set operation.
  const ast::Query* query = nullptr;
  std::vector<Relation*> operands;
  std::vector<std::string_view> new_names;

  // These fields are set for a MERGE, whose `scope` is that of ON. A clause sees the target, source or both.
  const ast::Merge* merge = nullptr;
  Scope* matched_scope = nullptr;
  Scope* target_scope = nullptr;
  Scope* source_scope = nullptr;

  // columns.cpp fills these caches on demand.
  bool named_columns_made = false;
  NameMap<Column*> by_name;
  std::vector<Column*> item_columns;
  std::vector<Column*> shadowed_columns;
  bool ordered_columns_made = false;
  std::optional<std::vector<Column*>> ordered_columns;
};

// What a name in an expression refers to.
struct Binding {
  ColumnRef ref;
  const Variable* variable = nullptr;
  bool is_part = false;  // The name is a field of the column or variable, or a whole row.

  bool may_be_hidden = false;  // In `FROM UNNEST(checks) WHERE seen > 1`, a field `seen` would come first.

  bool is_column() const { return ref.column != nullptr && !is_part; }
};

}  // namespace prunelint
