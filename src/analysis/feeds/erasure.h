// The rows that a DELETE, or a MERGE's NOT MATCHED BY SOURCE, takes away.
#pragma once

#include <string>
#include <vector>

#include "analysis/names/context.h"
#include "syntax/statement.h"

namespace prunelint {

// A test such as `depot = 'north'`.
struct LiteralTest {
  std::string column;  // It is in lower case.
  std::vector<std::string> values;

  bool operator==(const LiteralTest&) const = default;
};

// Whether the statement's rows are held to each of the tests, so that it fills the room that they describe.
bool keeps_to(Context& context, const std::vector<LiteralTest>& shares);

// A window on one column of the target, and what it takes to rewrite the test behind it.
struct TargetWindow {
  std::string column;
  std::string column_sql;
  ValueRange window;
  uint32_t variables_version = 0;   // variables assigned later have other values here
  bool rewritable = false;          // each test behind the window is a top-level conjunct
  Scope* scope = nullptr;           // null once its statement is over
  std::vector<LiteralTest> shares;  // It takes only the rows that pass these too.
};

TargetWindow target_window(Context& context, const ast::Expr* condition, Scope& scope,
                           const ColumnRef& column);

// `DATE(ts) IN (SELECT DATE(ts) FROM staged)`: the rows that share a value with those of a staged batch.
struct ListedErasure {
  std::string column;
  TimeUnit period = TimeUnit::kMicrosecond;
  const KnownTable* staged = nullptr;
};

struct Erasure {
  enum class Kind : uint8_t {
    kEverything,
    kWindow,     // one column from a lower bound on
    kUnrelated,  // retention, or rows picked by constants: not part of a load
    kUnknown,    // may well make room for a load
  };

  Kind kind = Kind::kUnknown;
  TargetWindow bound;
  std::optional<ListedErasure> listed;
};

Erasure erasure_by(Context& context, const ast::Expr* condition, Scope& scope, const Source& target);

// `alias.column`, or the bare column where the target has no usable alias.
std::string column_sql(const Source& target, std::string_view column);

}  // namespace prunelint
