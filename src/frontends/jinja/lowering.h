// From the generated parser's tree to the template's own. These throw SyntaxError.
#pragma once

#include "Jinja.h"
#include "frontends/jinja/template.h"

namespace prunelint::jinja {

Body lower_body(const grammar::Jinja::BodyContext& body);

// Any rule that is an expression, a step or a target.
Expr lower_expr(const ParseNode& outer);

// Counts one level of the tree while it lives.
class Nesting {
 public:
  explicit Nesting(const ParseNode& node);
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting();
};

}  // namespace prunelint::jinja
