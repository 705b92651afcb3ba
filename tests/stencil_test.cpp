// A macro gives the same text from its stencil as from being run.
#include <doctest/doctest.h>

#include "frontends/jinja/evaluator.h"
#include "support/sandbox.h"

namespace prunelint::testing {
namespace {

class MacroNames final : public jinja::Globals {
 public:
  MacroNames(const std::string& source, bool has_stencils)
      : macros_(jinja::parse_template(source)), has_stencils_(has_stencils) {}

  jinja::Value find(std::string_view name, jinja::Evaluator& /*evaluator*/) override {
    ++look_ups;
    if (name == "return") return jinja::return_function();
    for (const jinja::Node& macro : macros_) {
      if (macro.name == name) return jinja::macro_value(macro);
    }
    return jinja::Value::of_int(outside);
  }
  const jinja::Stencils* stencils() override { return has_stencils_ ? &stencils_ : nullptr; }

  std::string rendered(const std::string& source) {
    jinja::VariantSearch variants;
    const jinja::Body body = jinja::parse_template(source);
    return std::string(jinja::Evaluator(*this, variants).render(body, source).text());
  }

  size_t look_ups = 0;
  int64_t outside = 0;  // Any other name has this value.

 private:
  jinja::Body macros_;
  bool has_stencils_;
  jinja::Stencils stencils_;
};

std::string macros_around(const std::string& body) {
  return "{% macro inner(x) %}<{{ x }}>{% endmacro %}{% macro m(a, b='B') %}" + body + "{% endmacro %}";
}

TEST_CASE("a stencil changes no result, whatever the macro does with its arguments") {
  const std::string calls =
      "{{ m('x') }}|{{ m('') }}|{{ m(' Y z ', 'x') }}|{{ m(b='x', a='x') }}|{{ m('pq', b='') }}";
  const char* nests_in_a_loop =
      "{% set n = namespace(s=a) %}"
      "{% for i in range(3) %}{% set n.s = 'f(' ~ n.s ~ i ~ ')' %}{% endfor %}{{ n.s }}";
  for (const char* body : {"{{ a }}-{{ b }}{{ a }}",
                           "{{ inner(a ~ b) }}",
                           "{{ return(a) }}",
                           "{{ return('(' ~ a ~ ')') }}",
                           "{{ return([a]) }}",
                           "{% if a %}1{% else %}0{% endif %}",
                           "{{ a or b }}",
                           "{{ 1 if a == b else 2 }}",
                           "{{ not a }}",
                           "{{ a | upper }}",
                           "{{ (a ~ 'k') | trim }}",
                           "{{ a.strip() }}",
                           "{{ 'xyx'.replace(a, b) }}",
                           "{{ a[:1] }}",
                           "{{ a | length }}",
                           "{{ 'x' in a }}",
                           "{{ a + b }}",
                           "{{ a * 2 }}",
                           "{{ '%s!' % a }}",
                           "{{ [a, b] }}",
                           "{{ [a, b] | join(',') }}",
                           "{{ a is string }}",
                           "{% for c in a %}{{ c }}.{% endfor %}",
                           "{% for c in ['x', 'y'] if c == a %}{{ c }}{% endfor %}",
                           "{{ {'x': 1}[a] }}",
                           "{% set d = {a: 1, 'x': 2} %}{{ d.x }}{{ d | length }}",
                           "{% set p, q = a, b %}{{ q }}{{ p }}",
                           "{{ inner(*[a]) }}",
                           "{{ a() }}",
                           "{% filter upper %}{{ a }}{% endfilter %}",
                           "{% set t %}[{{ a }}]{% endset %}{{ t }}{{ t }}",
                           "{% set l = [] %}{% do l.append(a) %}{{ l[0] }}",
                           "{{ kwargs }}{{ varargs }}",
                           "{{ dict(k=a).k }}",
                           nests_in_a_loop}) {
    const std::string source = macros_around(body);
    CHECK_MESSAGE(MacroNames(source, true).rendered(calls) == MacroNames(source, false).rendered(calls),
                  body);
  }
}

TEST_CASE("a macro that reads a name from outside gets its value at each call") {
  const std::string source = macros_around("{{ a }}{{ days }}");
  MacroNames names(source, true);
  CHECK(names.rendered("{{ m('x') }}") == "x0");
  names.outside = 7;
  CHECK(names.rendered("{{ m('x') }}") == "x7");
}

TEST_CASE("a macro that only pastes is run once, and one that looks at its argument at each call") {
  const auto look_ups = [](const std::string& body) {
    const std::string source = macros_around(body);
    MacroNames names(source, true);
    names.rendered(repeated("{{ m('x') }}", 10));
    return names.look_ups;
  };
  CHECK(look_ups("{{ inner(a) }}") == 11);
  CHECK(look_ups("{{ inner(a) | upper }}") == 21);
}

}  // namespace
}  // namespace prunelint::testing
