// Lowers the generated parser's tree to the template's own tree. These functions throw SyntaxError.
#pragma once

#include "Jinja.h"
#include "frontends/jinja/template.h"

namespace prunelint::jinja {

Body lower_body(const grammar::Jinja::BodyContext& body);

// `outer` may be any rule that is an expression, a step or a target.
Expr lower_expr(const ParseNode& outer);

// Counts one level of nesting for as long as it lives, to enforce the depth limit.
class Nesting {
 public:
  explicit Nesting(const ParseNode& node);
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting();
};

}  // namespace prunelint::jinja
