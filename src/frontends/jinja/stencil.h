// Most macros only paste their arguments into SQL. Such a macro is run once, with markers for its arguments,
// and the result is a stencil that serves every later call.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "frontends/jinja/call.h"
#include "frontends/lazy.h"

namespace prunelint::jinja {

class Globals;

// The run with markers ends in this as soon as the macro looks at one, or at anything outside itself.
struct NoStencil {};

// It serves all the templates that see the same macros, and is safe to share between threads.
class Stencils {
 public:
  // Gives nothing if the macro has to be run for this call.
  std::optional<Value> result_of(const Node& macro, const Call& call, Globals& globals) const;

 private:
  struct Gap {
    size_t offset;
    size_t argument;
    bool keeps_origin;  // The argument is only handed back, and no tag has written it.
  };

  struct Stencil {
    std::string text;
    std::vector<Gap> gaps;
  };

  static std::optional<Stencil> cut(const Node& macro, Call call, Globals& globals);

  // The string tells how the arguments are passed.
  LazyMap<std::pair<const Node*, std::string>, std::optional<Stencil>> stencils_;
};

}  // namespace prunelint::jinja
