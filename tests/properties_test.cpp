// Changes that keep a statement's meaning must keep its verdicts and findings. Seeded, over every file test.
#include <doctest/doctest.h>

#include <algorithm>
#include <functional>
#include <random>
#include <set>

#include "support/cases.h"
#include "syntax/parser.h"
#include "text/ascii.h"
#include "text/source_file.h"

namespace prunelint::testing {
namespace {

using Random = std::mt19937;
using Change = std::function<std::string(const std::string&, Random&)>;

// Quoted text and comments whole, then words with their dots and dashes, then single characters.
Strings pieces_of(const std::string& sql) {
  Strings pieces;
  for (size_t at = 0; at < sql.size();) {
    size_t end = at + 1;
    const std::string_view rest = std::string_view(sql).substr(at);
    if (rest.starts_with("--")) end = sql.find('\n', at) + 1;
    if (rest.starts_with("/*")) end = sql.find("*/", at) + 2;
    if (sql[at] == '\'' || sql[at] == '"' || sql[at] == '`') end = sql.find(sql[at], at + 1) + 1;
    while ((is_word_char(sql[at]) || sql[at] == '@') && end < sql.size() &&
           (is_word_char(sql[end]) || sql[end] == '.' || (sql[end] == '-' && is_letter(sql[end + 1]))))
      ++end;
    pieces.push_back(sql.substr(at, end - at));
    at = end;
  }
  return pieces;
}

std::string each_piece(const std::string& sql, const std::function<std::string(const std::string&)>& change) {
  std::string result;
  for (const std::string& piece : pieces_of(sql)) result += change(piece);
  return result;
}

// Table names are the one thing whose case counts, and all but temporary ones have a dot.
std::string change_case(const std::string& sql, Random& random) {
  const std::set<std::string> temporary = {"b", "batch", "clicks"};
  return each_piece(sql, [&](const std::string& piece) {
    const bool is_column = piece.starts_with("t.") || piece.starts_with("s.");
    if (!is_word_char(piece[0]) || temporary.contains(piece) || (contains(piece, ".") && !is_column))
      return piece;
    return random() % 2 == 0 ? upper_case(piece) : lower_case(piece);
  });
}

std::string change_spacing(const std::string& sql, Random& random) {
  const Strings gaps = {"\n", "\t", "  ", "\r\n", " /* AND day = 1; */ ", " -- OR TRUE;\n", " # it's\n"};
  return each_piece(
      sql, [&](const std::string& piece) { return piece == " " ? gaps[random() % gaps.size()] : piece; });
}

std::string rename_aliases(const std::string& sql, Random& /*random*/) {
  return each_piece(sql, [](const std::string& piece) {
    if (contains(piece, "x.") && piece[0] == 'x') return piece;
    const bool is_alias = (piece[0] == 't' || piece[0] == 's') && (piece.size() == 1 || piece[1] == '.');
    return is_alias ? (piece[0] == 't' ? "target" : "`new rows`") + piece.substr(1) : piece;
  });
}

std::string respell(const ast::Expr& expr, Random& random) {
  std::vector<const ast::Expr*> in_order(expr.children.begin(), expr.children.end());
  std::ranges::sort(in_order, {}, [](const ast::Expr* child) { return child->source.data(); });
  Strings parts;
  for (const ast::Expr* child : in_order) parts.push_back(respell(*child, random));
  if (expr.kind == ast::Kind::kAnd || expr.kind == ast::Kind::kOr) std::ranges::shuffle(parts, random);
  std::string text;
  const char* position = expr.source.data();
  for (size_t i = 0; i < parts.size(); ++i) {
    text.append(position, in_order[i]->source.data()).append(parts[i]);
    position = in_order[i]->source.data() + in_order[i]->source.size();
  }
  text.append(position, expr.source.data() + expr.source.size());
  const bool takes_parentheses = expr.kind != ast::Kind::kDatePart && expr.kind != ast::Kind::kInterval;
  return takes_parentheses && random() % 3 == 0 ? "(" + text + ")" : text;
}

void collect_conditions(const ast::Query* query, std::vector<const ast::Expr*>& out) {
  if (query == nullptr) return;
  for (const ast::Cte& cte : query->with) collect_conditions(cte.query, out);
  for (const ast::Query* operand : query->operands) collect_conditions(operand, out);
  if (query->select == nullptr) return;
  for (const ast::FromItem& item : query->select->from) {
    collect_conditions(item.query, out);
    out.push_back(item.on);
  }
  out.push_back(query->select->where);
}

// Adds spare parentheses to each condition, and shuffles the operands of its ANDs and ORs.
std::string change_conditions(const std::string& sql, Random& random) {
  std::string result;
  size_t copied = 0;
  ScriptParser parser(sql);
  while (const ast::Statement* statement = parser.next()) {
    std::vector<const ast::Expr*> conditions;
    if (const auto* reading = std::get_if<ast::Reading>(&statement->body))
      collect_conditions(reading->query, conditions);
    if (const auto* insert = std::get_if<ast::Insert>(&statement->body))
      collect_conditions(insert->query, conditions);
    if (const auto* change = std::get_if<ast::Change>(&statement->body)) conditions.push_back(change->where);
    if (const auto* merge = std::get_if<ast::Merge>(&statement->body)) {
      collect_conditions(merge->source.query, conditions);
      conditions.push_back(merge->on);
      for (const ast::MergeClause& clause : merge->clauses) conditions.push_back(clause.condition);
    }
    std::erase(conditions, nullptr);
    for (const ast::Expr* condition : conditions) {
      const Span span = span_in(condition->source, sql);
      result += sql.substr(copied, span.begin - copied) + respell(*condition, random);
      copied = span.end;
    }
  }
  return result + sql.substr(copied);
}

std::string conclusions(const Case& test, const std::string& sql) {
  const std::string arguments = test.prepare(sql);
  std::string text = run("check" + arguments).alarms();
  for (const std::vector<ReportedRead>& reads : run("explain" + arguments).statements()) {
    for (const ReportedRead& read : reads) text += " " + read.verdict;
  }
  return text;
}

TEST_CASE("case, spacing, comments, aliases, parentheses and the order of conjuncts change no verdict") {
  const Sandbox sandbox;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): repeatable on purpose
  Random random(20260301);
  size_t changed = 0;
  for (const Case& test : corpus_cases()) {
    // Inside a hole, a string of SQL or a suppression, the text is not ours to change.
    if (contains(test.sql, "{") || contains(test.sql, "IMMEDIATE") || contains(test.sql, "prunelint:"))
      continue;
    const std::string expected = conclusions(test, test.sql);
    const bool has_implicit_aliases = contains(test.sql, "x.t USING");
    for (const Change& change :
         {Change(change_case), Change(change_spacing),
          Change(has_implicit_aliases ? change_conditions : rename_aliases), Change(change_conditions)}) {
      const std::string sql = change(test.sql, random);
      if (sql == test.sql) continue;
      ++changed;
      INFO("case: ", test.name, "\n", sql);
      CHECK(conclusions(test, sql) == expected);
    }
  }
  CHECK(changed > 800);
}

}  // namespace
}  // namespace prunelint::testing
