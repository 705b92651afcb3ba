// A statement's queries as a graph of relations. A CTE or view is one node however often it is used.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "analysis/state/script_state.h"
#include "syntax/ast.h"
#include "text/ascii.h"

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
};

// A column of a FROM item. Without a source it is a select-list alias.
struct ColumnRef {
  const Source* source = nullptr;
  Column* column = nullptr;

  bool operator==(const ColumnRef&) const = default;
};

// An output column. Those of a table with no known schema come into being when they are named.
struct Column {
  std::string_view name;
  Relation* owner = nullptr;
  bool certain = true;  // false when it is only assumed to exist
  std::optional<Type> type;
  // At most one of these says where it comes from.
  const ast::Expr* value = nullptr;
  ColumnRef input;
  std::vector<Column*> branches;  // null where a branch of a set operation lacks it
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
  const Source* preferred = nullptr;  // takes the bare names that several sources might have
  Source* unplaced = nullptr;         // takes them otherwise
  NameMap<Source*> aliases;           // filled only when there are many
};

// A relation that reads this one. Without a source it does so as a set operand or out of sight.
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
  Relation* host = nullptr;  // of a subquery in an expression
  bool is_result = false;    // of the statement or of such a subquery
  bool is_statement_input = false;
  bool limited = false;
  bool is_cte = false;
  bool reads_tables = false;
  size_t depth = 1;
  std::optional<bool> live;

  // A scan.
  const KnownTable* table = nullptr;
  std::string_view table_name;
  std::string_view name_span;  // where the statement names it, or the view that reads it
  std::string_view view_name;

  // A select. UNNEST has `array` and the scope to read it in.
  const ast::Select* select = nullptr;
  Scope* scope = nullptr;
  Scope* output_scope = nullptr;
  const ast::Expr* array = nullptr;

  // A set operation.
  const ast::Query* query = nullptr;
  std::vector<Relation*> operands;
  std::vector<std::string_view> new_names;

  // A MERGE. `scope` is that of ON; the clauses see the target, the source or both.
  const ast::Merge* merge = nullptr;
  Scope* matched_scope = nullptr;
  Scope* target_scope = nullptr;
  Scope* source_scope = nullptr;

  // Filled on demand by columns.cpp.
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
  bool is_part = false;  // a field of the column or variable, or a whole row

  bool is_column() const { return ref.column != nullptr && !is_part; }
};

}  // namespace prunelint
