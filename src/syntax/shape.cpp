#include "syntax/shape.h"

#include <algorithm>
#include <map>

#include "syntax/lexer.h"
#include "syntax/lowering.h"
#include "syntax/string_literal.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint {
namespace {

constexpr size_t kDigitsOfADate = 6;
constexpr size_t kCharactersOfAnId = 16;
constexpr size_t kLongestId = 80;

bool is_literal(const Lexeme& token) {
  return token.type == G::STRING || token.type == G::BYTES || token.type == G::INTEGER ||
         token.type == G::NUMBER;
}

bool touches(const Lexeme& before, const Lexeme& after) {
  return before.text.data() + before.text.size() == after.text.data();
}

// Measures a leading UUID or hash, such as tools put into the names of staging tables.
size_t random_id_length(std::string_view text) {
  const std::string_view run = text.substr(0, text.find_first_not_of("0123456789abcdef_-"));
  const bool is_random = run.size() >= kCharactersOfAnId &&
                         static_cast<size_t>(std::ranges::count_if(run, is_digit)) >= kDigitsOfADate;
  return is_random ? run.size() : 0;
}

void append_shape(std::string_view text, std::string& shape) {
  for (size_t at = 0; at < text.size();) {
    if (const size_t id = text[at] == '_' ? random_id_length(text.substr(at, kLongestId)) : 0; id > 0) {
      at += id;
      continue;
    }
    size_t end = at;
    while (end < text.size() && is_digit(text[end])) ++end;
    if (end - at < kDigitsOfADate) shape += text.substr(at, std::max<size_t>(end - at, 1));
    at = std::max(end, at + 1);
  }
  shape += ' ';
}

std::string target_in(const std::vector<Lexeme>& tokens) {
  const size_t verb = tokens[0].type;
  if (verb != G::MERGE && verb != G::UPDATE && verb != G::DELETE_ && verb != G::INSERT) return {};
  size_t at = tokens[1].type == G::INTO || tokens[1].type == G::FROM ? 2 : 1;
  std::string name(tokens[at].text);
  for (++at;
       at + 1 < tokens.size() && tokens[at].type != G::LPAREN &&
       (touches(tokens[at - 1], tokens[at]) || tokens[at].type == G::DOT || tokens[at - 1].type == G::DOT);
       ++at)
    name += tokens[at].text;
  std::erase(name, '`');
  return name;
}

bool says_how_time_is_spelled(std::string_view text) {
  for (const std::string_view zone :
       {"UTC", "America/", "Europe/", "Asia/", "Australia/", "Africa/", "Pacific/", "US/"}) {
    if (zone.ends_with('/') ? text.starts_with(zone) && std::ranges::none_of(text, is_digit) : text == zone)
      return true;
  }
  for (size_t at = 0; at < text.size(); ++at) {
    const bool is_field = text[at] == '%' && at + 1 < text.size() && is_letter(text[at + 1]);
    if (!is_field && std::string_view("-/ :T").find(text[at]) == std::string_view::npos) return false;
    if (is_field) ++at;
  }
  return true;
}

bool is_no_data(const Lexeme* token, const Lexeme* first) {
  if (token->type == G::STRING) return says_how_time_is_spelled(between_quotes(token->text));
  if (token->type != G::INTEGER || token - first < 2) return false;
  const Lexeme& before = token[-1];
  const bool shifts_a_date =
      before.type == G::MINUS && (token[-2].type == G::RPAREN || token[-2].type == G::INTERVAL ||
                                  same_name(token[-2].text, "CURRENT_DATE"));
  const bool is_in_a_name = before.type == G::MINUS && touches(token[-2], before) &&
                            touches(before, *token) && (token[1].type == G::DOT || token[1].type == G::MINUS);
  return token->text == "0" || token->text == "1" || before.type == G::INTERVAL || is_in_a_name ||
         (shifts_a_date && token->text.size() <= 3);
}

}  // namespace

QueryShape shape_of(std::string_view sql) {
  QueryShape result;
  std::string shape;
  Lexer lexer(sql);
  for (Chunk chunk; lexer.next_chunk(chunk);) {
    if (result.verb.empty() && chunk.tokens.size() > 2)
      result = {0, upper_case(chunk.tokens[0].text), target_in(chunk.tokens)};
    for (const Lexeme& token : chunk.tokens) {
      // A list of literals counts as one literal, however long it is.
      if (is_literal(token) && shape.ends_with("? , ")) {
        shape.resize(shape.size() - 2);
      } else if (token.type != G::SEMICOLON) {
        append_shape(is_literal(token) ? "?" : token.text, shape);
      }
    }
  }
  result.fingerprint = shape.empty() ? 0 : hash_name(shape);
  return result;
}

std::string without_literals(std::string_view sql) {
  std::string masked;
  std::map<std::string_view, size_t> numbers;
  Lexer lexer(sql);
  for (Chunk chunk; lexer.next_chunk(chunk);) {
    for (const Lexeme& token : chunk.tokens) {
      const Lexeme* first = chunk.tokens.data();
      if (&token == first || !touches(*(&token - 1), token)) masked += ' ';
      // `project-123.dataset` holds what looks like a number.
      const bool ends_a_project =
          token.type == G::NUMBER && token.text.ends_with('.') && touches(token, *(&token + 1));
      if (token.type != G::INVALID && (!is_literal(token) || ends_a_project || is_no_data(&token, first))) {
        masked += token.text;
        continue;
      }
      const size_t number = numbers.try_emplace(token.text, numbers.size() + 1).first->second;
      masked += formatted("{0}{{literal_{1}}}{0}", token.type == G::STRING ? "'" : "", number);
    }
  }
  return masked;
}

}  // namespace prunelint
