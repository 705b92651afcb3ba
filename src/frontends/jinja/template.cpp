#include "frontends/jinja/template.h"

#include "frontends/jinja/lexer.h"
#include "frontends/jinja/lowering.h"
#include "frontends/jinja/walk_guard.h"
#include "syntax/syntax_error.h"
#include "text/format.h"

namespace prunelint::jinja {
namespace {

using G = grammar::Jinja;

struct Engine {
  LexemeStream stream;
  G parser{&stream};
};

// The innermost block that is still open at `end`.
const Lexeme* open_block(std::span<const Lexeme> tokens, const Lexeme* end) {
  std::vector<const Lexeme*> open;
  for (const Lexeme* token = tokens.data(); token != end; ++token) {
    switch (token->type) {
      case G::TAG_SET: {
        const Lexeme* next = token;
        while (next != end && next->type != G::ASSIGN && next->type != G::CLOSE && next->type != G::BAR)
          ++next;
        if (next->type != G::ASSIGN) open.push_back(token);
        break;
      }
      case G::TAG_IF:
      case G::TAG_FOR:
      case G::TAG_MACRO:
      case G::TAG_CALL:
      case G::TAG_FILTER:
      case G::TAG_WITH:
      case G::TAG_BLOCK: open.push_back(token); break;
      default:
        if (token->type >= G::TAG_IF && keyword_of(*token).starts_with("end") && !open.empty())
          open.pop_back();
    }
  }
  return open.empty() ? nullptr : open.back();
}

SyntaxError explain(const Mismatch& mismatch, std::span<const Lexeme> tokens) {
  const Lexeme& found = *mismatch.found;
  if (found.type == G::END || found.type >= G::TAG_IF) {
    const Lexeme* block = open_block(tokens, &found);
    if (block == nullptr) return {formatted("`{}` has no block to belong to", keyword_of(found)), found.text};
    const std::string closer = formatted("`{{% end{} %}}`", keyword_of(*block));
    if (found.type == G::END) return {expected_but_found(closer + " to close this block", ""), block->text};
    return {expected_but_found(closer, keyword_of(found)), found.text};
  }
  constexpr std::array<std::pair<size_t, std::string_view>, 11> kWanted = {{
      {G::STRING, "an expression"},
      {G::RPAREN, "`,` or `)`"},
      {G::RBRACKET, "`,` or `]`"},
      {G::RBRACE, "`,` or `}`"},
      {G::OUTPUT_CLOSE, "`}}`"},
      {G::ASSIGN, "`=`"},
      {G::CLOSE, "`%}`"},
      {G::COLON, "`:`"},
      {G::IN_, "`in`"},
      {G::LPAREN, "`(`"},
      {G::NAME, "a name"},
  }};
  std::string_view wanted = "something else";
  for (const auto& [type, words] : kWanted) {
    if (!mismatch.expected.contains(type)) continue;
    wanted = words;
    break;
  }
  return {expected_but_found(wanted, found.text), found.text};
}

}  // namespace

std::string describe(const SyntaxError& error) {
  return error.past_limit ? error.message : "the Jinja is broken: " + error.message;
}

Body parse_template(std::string_view source) {
  std::vector<Lexeme> tokens = tokenize(source);
  thread_local Engine engine;
  // Parsing has its own allowance, so that the first model to need a template is not charged for it.
  const Allowance allowance;
  engine.parser.open(tokens, Care::kEveryRule);
  try {
    return lower_body(*engine.parser.document()->child<G::BodyContext>());
  } catch (const Mismatch& mismatch) {
    throw explain(mismatch, tokens);
  } catch (const LimitExceeded& limit) {
    throw SyntaxError{limit.what(), engine.stream.LT(1)->text, true};
  }
}

}  // namespace prunelint::jinja
