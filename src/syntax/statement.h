// Statements. A script is a flat sequence: blocks show as markers between the statements they hold.
#pragma once

#include <variant>

#include "syntax/ast.h"

namespace prunelint::ast {

// A null value is DEFAULT. An empty column is a template hole, or a field inside a column.
struct Assignment {
  std::string_view column;
  const Expr* value = nullptr;
};

struct MergeClause {
  enum class When : uint8_t { kMatched, kNotMatched, kNotMatchedBySource };
  enum class Action : uint8_t { kUpdate, kDelete, kInsert };

  When when = When::kMatched;
  Action action = Action::kUpdate;
  bool by_position = false;  // INSERT without a column list; INSERT ROW has no assignments either
  std::string_view head;     // The clause's text before any AND.
  const Expr* condition = nullptr;
  List<Assignment> assignments;
  std::string_view source;
};

struct Merge {
  FromItem target;
  FromItem source;
  const Expr* on = nullptr;
  List<MergeClause> clauses;
};

// An UPDATE or a DELETE statement.
struct Change {
  bool deletes = false;
  FromItem target;
  List<Assignment> assignments;
  List<FromItem> from;
  const Expr* where = nullptr;
};

struct Insert {
  TableName table;
  List<std::string_view> columns;
  const Query* query = nullptr;
  List<const Expr*> values;
};

struct Truncate {
  TableName table;
};

struct TypedName {
  std::string_view name;
  Type type = Type::kUnknown;
  int width = 0;  // A table column's width in bytes, or 0 if it is not fixed.
  bool is_required = false;
};

struct Option {
  std::string_view name;
  const Expr* value = nullptr;
};

struct CreateTable {
  enum class Kind : uint8_t { kTable, kExternal, kView, kMaterializedView };

  Kind kind = Kind::kTable;
  bool temporary = false;
  bool replaces = false;
  bool if_missing = false;
  bool copies_rows = false;  // It is a COPY or a CLONE, rather than a LIKE.
  TableName table;
  TableName original;
  List<TypedName> columns;
  List<std::string_view> primary_key;
  const Expr* partition_by = nullptr;
  List<const Expr*> cluster_by;
  List<Option> options;
  const Query* query = nullptr;
  std::string_view body;  // the text after AS
};

struct AlterTable {
  TableName table;
  List<Option> options;
  bool changes_columns = false;
  std::string_view new_name;  // A renamed table stays in its dataset.
};

struct DropTable {
  TableName table;
};

struct CreateFunction {
  std::string_view name;
  bool javascript = false;
  bool temporary = false;
};

// A DECLARE or a SET statement.
struct SetVariables {
  bool declares = false;
  List<TypedName> variables;
  const Expr* value = nullptr;
};

struct ExecuteImmediate {
  const Expr* sql = nullptr;
  List<std::string_view> into;
  List<const Expr*> arguments;
};

// A CALL. If `procedure` is empty, it is another statement that may change tables, such as LOAD DATA.
struct Call {
  std::string_view procedure;
  List<const Expr*> arguments;
};

struct Marker {
  enum class Kind : uint8_t {
    kBegin,
    kProcedure,
    kLoop,
    kBranch,      // IF, or the first WHEN of a CASE
    kNextBranch,  // ELSEIF, ELSE, WHEN, EXCEPTION
    kEnd,
    kJump,
    kReturn,

    kBeginTransaction,
    kEndTransaction,
    kRollback,
    kTemplateTag,
  };

  Kind kind = Kind::kBegin;
  List<TypedName> variables;  // a procedure's parameters, or a FOR loop's record
  List<const Expr*> conditions;
  std::string_view name;  // It is set for a procedure.

  bool opens_block() const { return kind <= Kind::kBranch; }
};

// A statement that changes no table: a query, an export, an assertion, administrative DDL.
struct Reading {
  const Query* query = nullptr;
  const Expr* value = nullptr;
};

struct Unparsed {
  bool is_syntax_error = true;  // If false, the cause is a template, legacy SQL or a limit.
  std::string_view message;
  std::string_view where;
  bool is_templated = false;
};

struct Statement {
  std::string_view source;   // without the semicolon
  std::string_view keyword;  // its first token
  std::variant<Unparsed, Reading, Merge, Change, Insert, Truncate, CreateTable, AlterTable, DropTable,
               CreateFunction, SetVariables, ExecuteImmediate, Call, Marker>
      body;
  std::string_view kind = keyword;
};

// The table whose rows a DML statement changes. It is empty for any other statement.
inline std::string_view table_changed_by(const Statement& statement) {
  if (const auto* insert = std::get_if<Insert>(&statement.body)) return insert->table.text;
  if (const auto* merge = std::get_if<Merge>(&statement.body)) return merge->target.table.text;
  if (const auto* truncate = std::get_if<Truncate>(&statement.body)) return truncate->table.text;
  const auto* change = std::get_if<Change>(&statement.body);
  return change != nullptr ? change->target.table.text : "";
}

}  // namespace prunelint::ast
