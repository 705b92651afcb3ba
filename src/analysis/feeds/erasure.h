// The rows that a DELETE, or a MERGE's NOT MATCHED BY SOURCE, takes away.
#pragma once

#include <string>

#include "analysis/names/context.h"
#include "syntax/statement.h"

namespace prunelint {

// A window on one column of the target, and what it takes to rewrite the test behind it.
struct TargetWindow {
  std::string column;
  std::string column_sql;
  Window window;
  uint32_t variables_version = 0;  // variables assigned later have other values here
  bool rewritable = false;         // each test behind the window is a top-level conjunct
  Scope* scope = nullptr;          // null once its statement is over
};

TargetWindow target_window(Context& context, const ast::Expr* condition, Scope& scope,
                           const ColumnRef& column);

struct Erasure {
  enum class Kind : uint8_t {
    kEverything,
    kWindow,     // one column from a lower bound on
    kUnrelated,  // retention, or rows picked by constants: not part of a load
    kUnknown,    // may well make room for a load
  };

  Kind kind = Kind::kUnknown;
  TargetWindow bound;
};

Erasure erasure_by(Context& context, const ast::Expr* condition, Scope& scope, const Source& target);

// `alias.column`, or the bare column where the target has no usable alias.
std::string column_sql(const Source& target, std::string_view column);

}  // namespace prunelint
