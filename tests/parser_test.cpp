#include "syntax/parser.h"

#include <doctest/doctest.h>

#include "support/cases.h"

namespace prunelint::testing {
namespace {

// The messages for the statements that do not parse, one to a line.
std::string problems_in(const std::string& script) {
  std::string problems;
  ScriptParser parser(script);
  while (const ast::Statement* statement = parser.next()) {
    if (const auto* unparsed = std::get_if<ast::Unparsed>(&statement->body))
      problems += (problems.empty() ? "" : "\n") + std::string(unparsed->message);
  }
  CHECK_MESSAGE(parser.fallbacks() == 0, "a valid statement needed full LL prediction");
  return problems;
}

// Brackets show the tree; each leaf and operator is its own source text.
std::string shape_of(const ast::Expr& expr) {
  std::string text;
  const char* position = expr.source.data();
  for (const ast::Expr* child : expr.children) {
    text.append(position, child->source.data()).append(shape_of(*child));
    position = child->source.data() + child->source.size();
  }
  text.append(position, expr.source.data() + expr.source.size());
  return expr.children.empty() ? text : "[" + text + "]";
}

std::string shape_of(const std::string& expression) {
  const std::string script = "ASSERT " + expression;
  ScriptParser parser(script);
  return shape_of(*std::get<ast::Reading>(parser.next()->body).value);
}

TEST_CASE("every valid statement in the corpus parses with SLL prediction alone") {
  CHECK(problems_in(read_file(PRUNELINT_ROOT "/corpus/syntax.sql")).empty());
  for (const Case& test : corpus_cases()) problems_in(test.schema + test.sql);
}

TEST_CASE("operators bind as in BigQuery") {
  CHECK(shape_of("a OR b AND NOT c = 1 AND d OR e") == "[a OR [b AND [NOT [c = 1]] AND d] OR e]");
  CHECK(shape_of("a BETWEEN b AND c + 1 AND d") == "[[a BETWEEN b AND [c + 1]] AND d]");
  CHECK(shape_of("a - b * -c + d | e") == "[[a - [b * [-c]] + d] | e]");
  CHECK(shape_of("(a OR b) AND c IN (1, 2)") == "[[(a OR b)] AND [c IN (1, 2)]]");
}

TEST_CASE("a syntax error says what was expected and what was found") {
  CHECK(problems_in("SELEC 1") == "expected a statement, found `SELEC`");
  CHECK(problems_in("SELECT a b c FROM t") == "expected `,`, `FROM` or `;`, found `c`");
  CHECK(problems_in("SELECT * FROM t WHERE") == "expected an expression, found the end of the text");
  CHECK(problems_in("SELECT f(a b)") == "expected an operator, `,` or `)`, found `b`");
  CHECK(problems_in("DELETE FROM t;") == "expected `WHERE`, found `;`");
  CHECK(problems_in("MERGE t USING s ON a WHEN MATCHED THEN INSERT ROW") ==
        "expected `UPDATE` or `DELETE`, found `INSERT`");
  CHECK(problems_in("CREATE TABEL t (a INT64)") ==
        "expected `TABLE`, `VIEW` or another kind of object, found `TABEL`");
  CHECK(problems_in("IF a THEN SELECT 1; END LOOP;") == "expected `END IF`, found `END LOOP`");
  CHECK(problems_in("LOOP SELECT 1;") ==
        "expected `END LOOP` to close this block, found the end of the text");
}

TEST_CASE("legacy SQL gets one note") {
  const Sandbox sandbox;
  for (const char* script :
       {"#legacySQL\nSELECT a FROM t; SELECT b FROM u", "SELECT a FROM [p:d.t]; SELECT b FROM [p:d.u]"}) {
    const std::vector<Reported> findings = run("check - --format json", script).findings();
    REQUIRE(findings.size() == 1);
    CHECK(findings[0].rule == "not-analyzed");
    CHECK(contains(findings[0].message, "legacy SQL"));
  }
}

}  // namespace
}  // namespace prunelint::testing
