#include "syntax/syntax_error.h"

#include <vector>

#include "BigQuery.h"
#include "syntax/keywords.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint {
namespace {

using G = grammar::BigQuery;

constexpr size_t kMaxListed = 5;

std::vector<std::string_view> describe_expected(const antlr4::misc::IntervalSet& expected) {
  const auto takes = [&expected](size_t type) { return expected.contains(type); };
  const bool open_ended = expected.size() > kMaxListed;
  if (takes(G::MERGE) && takes(G::STRAY)) return {takes(G::SEMICOLON) ? "`;`" : "`)`"};
  if (takes(G::MERGE)) return {"a statement"};
  if (takes(G::INTEGER) && takes(G::CASE)) return {"an expression"};
  if (takes(G::UNNEST) && takes(G::IDENTIFIER)) return {"a table", "a subquery"};
  if (takes(G::STRUCT) && takes(G::IDENTIFIER)) return {"a type"};
  // Where a statement may end, nearly any clause may follow as well.
  if (open_ended && takes(G::SEMICOLON)) return {"another clause", "`;`"};
  if (open_ended && takes(G::RPAREN) && !takes(G::IDENTIFIER)) return {"`)`"};

  std::vector<std::string_view> choices;
  for (const ssize_t type : expected.toList()) {
    if (type <= 0 || (takes(G::IDENTIFIER) && type >= G::QUALIFY) || choices.size() == kMaxListed) continue;
    const std::string_view name = describe_token_type(static_cast<size_t>(type));
    if (!name.empty()) choices.push_back(name);
  }
  if (choices.empty()) choices.emplace_back("something else");
  return choices;
}

}  // namespace

std::string expected_but_found(std::string_view expected, std::string_view found) {
  if (found.empty()) return formatted("expected {}, found the end of the text", expected);
  return formatted("expected {}, found `{}`", expected, excerpt(found, 30));
}

std::string describe_mismatch(const Mismatch& mismatch) {
  std::vector<std::string_view> choices = describe_expected(mismatch.expected);
  // Of the optional tokens, these are the ones that people tend to forget.
  for (const size_t type : {G::FROM, G::COMMA, G::AND}) {
    if (!mismatch.possible.contains(type) || mismatch.expected.contains(type)) continue;
    choices.insert(choices.begin(), type == G::AND ? "an operator" : describe_token_type(type));
  }
  std::string text(choices[0]);
  for (size_t i = 1; i < choices.size(); ++i)
    text.append(i + 1 == choices.size() ? " or " : ", ").append(choices[i]);
  return expected_but_found(text, mismatch.found->text);
}

std::string_view describe_invalid(const Lexeme& token) {
  if (token.text.starts_with("/*")) return "expected `*/`, found a comment that is never closed";
  if (token.text.starts_with("{%")) return "expected `%}`, found a template tag that is never closed";
  if (token.text.starts_with('`')) return "expected a closing backtick, found a name that is never closed";
  return "expected a closing quote, found a string that is never closed";
}

}  // namespace prunelint
