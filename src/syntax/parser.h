#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "syntax/arena.h"
#include "syntax/statement.h"

namespace prunelint {

// Parses a script one statement at a time. The text must outlive the parser.
class ScriptParser {
 public:
  explicit ScriptParser(std::string_view text);
  ScriptParser(const ScriptParser&) = delete;
  ScriptParser& operator=(const ScriptParser&) = delete;
  ~ScriptParser();

  // Frees the previous statement and returns the next, or null at the end. A bad one is ast::Unparsed.
  const ast::Statement* next();

  // Parses all statements now, for `next` to hand out. It stops and returns false at the first bad one.
  bool read_ahead();

  // Skips to the next CREATE or ALTER of a table or view, and parses it without the query after AS. It gives
  // up once fewer than `needed_bytes` of the text are left.
  const ast::Statement* next_declaration(size_t needed_bytes = 0);

  // Hands over the nodes of the latest statement, so that they outlive the parser.
  Arena release_nodes();

  // How many statements SLL prediction refused and full LL accepted.
  size_t fallbacks() const;

 private:
  class State;
  std::unique_ptr<State> state_;
  std::vector<std::pair<ast::Statement, Arena>> ahead_;
  size_t handed_out_ = 0;
};

std::string_view first_token(std::string_view sql);

// Returns the tokens of the first statement only.
std::vector<std::string_view> tokens_of(std::string_view sql);

// Returns the tokens of all statements, with their semicolons.
std::vector<std::string_view> all_tokens_of(std::string_view sql);

// Finds the first token that is this name, ignoring comments and strings. It is empty if there is none.
std::string_view find_name(std::string_view sql, std::string_view name);

}  // namespace prunelint
