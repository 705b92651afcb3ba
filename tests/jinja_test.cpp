#include <doctest/doctest.h>

#include <random>

#include "frontends/jinja/evaluator.h"
#include "frontends/jinja/walk_guard.h"
#include "support/sandbox.h"
#include "text/source_file.h"

namespace prunelint::testing {
namespace {

// Only `hole` is known to be unknown.
class Names final : public jinja::Globals {
 public:
  jinja::Value find(std::string_view name, jinja::Evaluator& /*evaluator*/) override {
    return name.starts_with("hole") ? jinja::Value::hole(name) : jinja::Undefined{name};
  }
};

// What each way through it gives, joined by bars.
std::string rendered(const std::string& source) {
  const jinja::Allowance allowance;
  const jinja::Body body = jinja::parse_template(source);
  jinja::VariantSearch variants;
  std::string ways;
  do {
    Names names;
    const DerivedText text = jinja::Evaluator(names, variants).render(body, source);
    for (const DerivedText::Piece& piece : text.pieces()) {
      REQUIRE(lies_within(piece.origin, source));
      if (piece.tie == DerivedText::Tie::kVerbatim) REQUIRE(text.text_of(piece) == piece.origin);
    }
    ways += "|" + std::string(text.text());
  } while (variants.next());
  return ways.substr(1);
}

TEST_CASE("each template in corpus/jinja.txt gives what Jinja gives") {
  const Strings lines = split(read_file(PRUNELINT_ROOT "/corpus/jinja.txt"), '\n');
  REQUIRE(lines.size() > 30);
  for (const std::string& line : lines) {
    const size_t arrow = line.find(" => ");
    CHECK(rendered(line.substr(0, arrow)) == line.substr(arrow + 4));
  }
}

TEST_CASE("what is unknown stays a hole, and equal questions get equal answers") {
  CHECK(rendered("{{ hole.a | upper }} {{ 'x' ~ hole }} {{ missing.macro(1) }}") ==
        "{{ (hole.a | upper) }} x{{ hole }} {{ missing.macro(1) }}");
  CHECK(rendered("{% if hole %}a{% else %}b{% endif %}{% if not hole %}c{% endif %}") == "a|bc");
  CHECK(rendered("{% if hole == 1 %}a{% endif %}{% if hole == 2 %}b{% endif %}") == "a|b|");
  CHECK(rendered("{% for x in hole %}<{{ x }}>{% endfor %}") == "<{{ hole[i] }}>");
  CHECK(rendered("{% set l = [1] %}{% for x in hole %}{% do l.append(2) %}{% endfor %}{{ l | join(',') }}") ==
        "1,2,{{ hole }}");
}

TEST_CASE("a template past a limit is stopped by name") {
  const auto refusal = [](const std::string& source) {
    try {
      return rendered(source);
    } catch (const LimitExceeded& limit) {
      return std::string(limit.what());
    } catch (const jinja::SyntaxError& error) {
      return error.message;
    }
  };
  CHECK(contains(refusal("{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}"),
                 "steps"));
  CHECK(contains(refusal("{{ range(10 ** 12) | list }}"), "limit"));
  CHECK(contains(refusal("{{ 'a' * 10 ** 12 }}"), "limit"));
  CHECK(contains(refusal("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}"), "limit"));
  CHECK(contains(
      refusal("{% set n = namespace(s='ab') %}{% for i in range(99) %}{% set n.s = n.s ~ n.s %}{% endfor %}"),
      "limit"));
  CHECK(contains(refusal("{% set l = [] %}{% do l.append(l) %}{{ l }}"), "limit"));
  CHECK(contains(refusal("{{ " + repeated("(", 100'000) + repeated(")", 100'000) + " }}"), "limit"));
  CHECK(contains(refusal(repeated("{% if a %}", 100'000)), "limit"));
}

TEST_CASE("a template with a piece cut out renders or is refused, and its text can be traced") {
  const Strings lines = split(read_file(PRUNELINT_ROOT "/corpus/jinja.txt"), '\n');
  std::mt19937 random(5);  // NOLINT(bugprone-random-generator-seed): the test is seeded
  size_t accepted = 0;
  for (int round = 0; round < 4'000; ++round) {
    std::string source = lines[random() % lines.size()];
    source.replace(random() % source.size(), random() % 6, round % 2 == 0 ? " hole " : "");
    INFO(source);
    try {
      rendered(source);
      ++accepted;
    } catch (const jinja::SyntaxError& error) {
      REQUIRE(lies_within(error.where, source));
    } catch (const LimitExceeded& limit) {
      REQUIRE(contains(limit.what(), "limit"));
    }
  }
  CHECK(accepted > 500);
}

}  // namespace
}  // namespace prunelint::testing
