// A parsed template. Every string_view is a view into its source, which must outlive it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "frontends/jinja/value.h"

namespace prunelint::jinja {

struct Expr {
  enum class Kind : uint8_t {
    kConstant,
    kName,
    kList,
    kTuple,
    kDict,         // The children are keys and values in turn.
    kConditional,  // the value, the test, and perhaps the other value
    kOr,
    kAnd,
    kNot,
    kNegate,
    kCompare,
    kArithmetic,
    kChain,  // a value, then steps of the kinds below
    kAttribute,
    kIndex,
    kSlice,
    kCall,
    kFilter,
    kTest,
    kNegatedTest,
  };

  Kind kind = Kind::kConstant;
  std::string_view source;
  std::string_view name;
  // The token before the expression: an operator, an argument's keyword, `*` or `**`.
  std::string_view lead;
  Value constant;
  std::vector<Expr> children;
};

struct Node;
using Body = std::vector<Node>;

struct Node {
  enum class Kind : uint8_t {
    kText,
    kOutput,
    kIf,       // a value for each test, and a body for each branch
    kFor,      // the items and perhaps a filter; the body and perhaps the `else`
    kSet,      // also `do`, which has no target
    kCapture,  // the values are filters; without a target it is a filter block
    kMacro,    // a target for each parameter, with its default as its child
    kCall,     // It is laid out like kMacro, for the caller's body.
    kWith,
    kBlock,  // `name` follows `keyword`, as in `snapshot orders`
    kJump,
    kImport,  // the targets are the names that it may bind
    kInclude,
  };

  Kind kind = Kind::kText;
  std::string_view source;
  std::string_view keyword;
  std::string_view name;
  std::vector<Expr> targets;
  std::vector<Expr> values;
  std::vector<Body> bodies;
};

struct SyntaxError {
  std::string message;
  std::string_view where;
  bool past_limit = false;
};

// Words the error for a report, which has to say that it is about Jinja rather than SQL.
std::string describe(const SyntaxError& error);

// Throws SyntaxError.
Body parse_template(std::string_view source);

// Whether the text has anything that Jinja would not pass through unchanged.
bool has_markup(std::string_view source);

}  // namespace prunelint::jinja
