// Expressions and queries. Nodes live in an arena; every `source` is a view into the parsed text.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "syntax/builtins.h"

namespace prunelint::ast {

template <typename T>
using List = std::span<const T>;

struct Expr;
struct Query;

enum class Kind : uint8_t {
  kNull,
  kBool,       // `negated` is set for FALSE.
  kInteger,    // text: the digits
  kString,     // text: between the quotes; `type` is set for DATE '...' and the like
  kParameter,  // text: with its @
  kHole,       // text: the placeholder
  kDatePart,   // text: DAY, WEEK(MONDAY), ...
  kName,       // `path` holds the parts of the name.
  kCall,       // text: the name; function; the first `arity` children are the arguments
  kCast,       // type; `safe`
  kExtract,    // text: the part; children: the value and any zone
  kInterval,   // text: the part
  kNegate,
  kArithmetic,  // one precedence level; each child after the first has its `op`
  kNot,
  kAnd,
  kOr,
  kCompare,  // `compare` holds the operator.
  kBetween,
  kInList,
  kInArray,
  kInQuery,
  kIsNull,
  kIsBool,  // text: TRUE or FALSE
  kLike,
  kCase,  // the first `arity` children are the results
  kArray,
  kTuple,
  kScalarQuery,
  kArrayQuery,
  kExists,
  kOther,
};

enum class Compare : uint8_t { kEq, kNe, kLt, kLe, kGt, kGe, kNotDistinct, kDistinct };

enum class Operator : uint8_t { kNone, kPlus, kMinus, kTimes, kConcat, kOther };

// Records what an expression holds at any depth, without looking inside its subqueries.
struct Traits {
  bool name : 1 = false;
  bool hole : 1 = false;  // one that stands for SQL; a hole inside a string does not count
  bool query : 1 = false;
  bool aggregate : 1 = false;
  bool window : 1 = false;
};

struct WindowSpec {
  std::string_view name;
  std::string_view base;
  List<const Expr*> partition_by;
  List<const Expr*>
      order_by;           // It is set for a named window. A call has the keys of its own among its children.
  bool descends = false;  // The first key of its order is DESC.
  bool has_frame = false;
  bool looks_back = true;           // Its frame starts before the current row.
  bool looks_ahead = false;         // Its frame ends after the current row.
  const Expr* preceding = nullptr;  // It is null if the frame starts at the first row.
};

struct Expr {
  Kind kind = Kind::kOther;
  Compare compare = Compare::kEq;
  Operator op = Operator::kNone;
  Type type = Type::kUnknown;
  Function function;
  Traits traits;
  bool negated : 1 = false;
  bool safe : 1 = false;
  bool parenthesized : 1 = false;  // `source` includes the parentheses
  bool templated : 1 = false;      // a string with a hole inside
  bool descends : 1 = false;       // an aggregate whose first key of order is DESC
  bool is_limited : 1 = false;     // an aggregate with LIMIT
  bool is_distinct : 1 = false;    // an aggregate with DISTINCT
  uint16_t depth = 1;
  uint32_t arity = 0;
  std::string_view source;
  std::string_view text;
  List<const Expr*> children;
  List<std::string_view> path;
  const List<std::string_view>* fields = nullptr;  // the names that STRUCT gives its children
  const Query* query = nullptr;
  const WindowSpec* over = nullptr;

  const Expr& operator[](size_t index) const { return *children[index]; }
  bool calls(Builtin builtin) const {
    return kind == Kind::kCall && function.builtin == builtin && over == nullptr;
  }
};

struct TableName {
  std::string_view source;
  std::string_view text;  // without backticks
  std::string_view head;  // the first of several parts, which may be an alias
};

// `* REPLACE (value AS name)`, and the SET and RENAME of pipe syntax.
struct Replacement {
  std::string_view name;
  std::string_view new_name;
  const Expr* value = nullptr;
};

struct SelectItem {
  const Expr* value = nullptr;  // For a star, this is what stands before `.*`.
  std::string_view alias;
  bool star = false;
  List<std::string_view> except;
  List<Replacement> replace;
};

enum class Join : uint8_t { kInner, kLeft, kRight, kFull };

struct FromItem {
  enum class Kind : uint8_t { kTable, kSubquery, kUnnest, kFunction, kGroup };

  Kind kind = Kind::kTable;
  Join join = Join::kInner;
  bool reshaped = false;       // PIVOT, UNPIVOT or MATCH_RECOGNIZE is applied to it.
  bool keeps_aliases = false;  // a pipe step, through which the earlier table aliases stay visible
  TableName table;
  std::string_view alias;
  std::string_view offset_alias;
  const Query* query = nullptr;
  List<const Expr*> arguments;
  List<FromItem> group;
  const Expr* on = nullptr;
  List<std::string_view> using_columns;
  std::string_view source;  // It has the alias, and not the join.
};

struct Select {
  bool distinct = false;
  bool group_by_all = false;
  bool grouping_sets = false;
  List<SelectItem> items;
  List<FromItem> from;
  const Expr* where = nullptr;
  List<const Expr*> group_by;
  const Expr* having = nullptr;
  const Expr* qualify = nullptr;
  List<WindowSpec> windows;
};

struct Cte {
  std::string_view name;
  const Query* query = nullptr;
};

enum class SetOperator : uint8_t { kUnion, kIntersect, kExcept };

// A select, or a set operation over `operands`. One operand is a query in parentheses.
struct Query {
  std::string_view source;
  List<Cte> with;
  const Select* select = nullptr;
  List<const Query*> operands;
  List<const Expr*> order_by;
  const Expr* limit = nullptr;
  SetOperator set_operator = SetOperator::kUnion;
  bool keeps_copies = true;  // It is false for UNION DISTINCT.
  bool by_name = false;
  bool recursive = false;
};

}  // namespace prunelint::ast
