#include "templates.h"

#include <cstdlib>

#include "frontends/dataform/sqlx.h"
#include "frontends/jinja/evaluator.h"
#include "frontends/jinja/walk_guard.h"
#include "text/input_limits.h"

namespace prunelint::testing {
namespace {

class UnknownNames final : public jinja::Globals {
 public:
  jinja::Value find(std::string_view name, jinja::Evaluator& /*evaluator*/) override {
    return name.size() > 1 ? jinja::Value::hole(name) : jinja::Undefined{name};
  }
};

}  // namespace

void fuzz_jinja(const std::string& source) {
  const jinja::Allowance allowance;
  try {
    const jinja::Body body = jinja::parse_template(source);
    jinja::VariantSearch variants;
    do {
      UnknownNames names;
      const DerivedText text = jinja::Evaluator(names, variants).render(body, source);
      for (const DerivedText::Piece& piece : text.pieces()) {
        if (!lies_within(piece.origin, source)) std::abort();
      }
    } while (variants.next());
  } catch (const jinja::SyntaxError&) {
    return;
  } catch (const LimitExceeded&) {
    return;
  }
}

void fuzz_sqlx(const std::string& source) {
  const dataform::Sqlx sqlx = dataform::parse_sqlx(source);
  for (const std::vector<dataform::Sqlx::Part>& section : sqlx.sections) {
    for (const dataform::Sqlx::Part& part : section) {
      if (!lies_within(part.source, source)) std::abort();
    }
  }
  if (!sqlx.problem && dataform::sqlx_script(sqlx, "fuzz").text().empty()) std::abort();
}

}  // namespace prunelint::testing
