#include "analysis/remedies/outline.h"

#include <algorithm>

#include "catalog/table_name.h"
#include "syntax/parser.h"
#include "text/ascii.h"
#include "text/source_file.h"

namespace prunelint {
namespace {

// `CREATE TABLE t (...)` only says that the table is there.
std::string_view table_written_by(const ast::Statement& statement) {
  if (const auto* create = std::get_if<ast::CreateTable>(&statement.body))
    return create->replaces || create->temporary ? create->table.text : "";
  if (const auto* alter = std::get_if<ast::AlterTable>(&statement.body)) return alter->table.text;
  if (const auto* drop = std::get_if<ast::DropTable>(&statement.body)) return drop->table.text;
  return ast::table_changed_by(statement);
}

// Those in strings count too, since a string may be run.
NameMap<bool> words_in(std::string_view sql) {
  NameMap<bool> words;
  while (!sql.empty()) {
    const auto length = static_cast<size_t>(std::ranges::find_if_not(sql, is_word_char) - sql.begin());
    if (length > 0) words.emplace(sql.substr(0, length), true);
    sql.remove_prefix(std::max<size_t>(length, 1));
  }
  return words;
}

// Every MERGE asks, and `THEN UPDATE SET` alone is no reason to parse the script again.
bool may_hold_update(std::string_view script) {
  const std::vector<std::string_view> tokens = all_tokens_of(script);
  return std::ranges::adjacent_find(tokens, [](std::string_view word, std::string_view next) {
           return same_name(word, "UPDATE") && !same_name(next, "SET");
         }) != tokens.end();
}

}  // namespace

const ScriptOutline::Contents& ScriptOutline::read() const {
  if (contents_) return *contents_;
  Contents& contents = contents_.emplace();
  ScriptParser parser(script_);
  while (const ast::Statement* statement = parser.next()) {
    contents.statements.push_back(statement->source);
    contents.has_handler = contents.has_handler || same_name(statement->keyword, "EXCEPTION");
    contents.runs_unseen_code = contents.runs_unseen_code ||
                                std::holds_alternative<ast::Call>(statement->body) ||
                                std::holds_alternative<ast::ExecuteImmediate>(statement->body) ||
                                std::holds_alternative<ast::Unparsed>(statement->body);
    const std::string written = table_key(table_written_by(*statement));
    if (!written.empty()) contents.written[std::string(last_part(written))].push_back(written);
    if (const auto* change = std::get_if<ast::Change>(&statement->body)) {
      for (const ast::Assignment& assignment : change->assignments)
        contents.updated[lower_case(assignment.column)].push_back(written);
    }
    const bool is_temporary =
        written.find('.') == std::string::npos || same_name(written.substr(0, 9), "_SESSION.");
    for (const auto& entry : words_in(statement->source)) {
      if (!is_temporary || !same_name(entry.first, last_part(written))) ++contents.readers[entry.first];
    }
  }
  return contents;
}

size_t ScriptOutline::count_writers(std::string_view table) const {
  const auto namesakes = read().written.find(std::string(last_part(table)));
  if (namesakes == read().written.end()) return 0;
  return static_cast<size_t>(std::ranges::count_if(
      namesakes->second, [table](const std::string& key) { return same_table(key, table); }));
}

bool ScriptOutline::updates(std::string_view table, std::string_view column) const {
  if (!may_hold_update_) may_hold_update_ = may_hold_update(script_);
  if (!*may_hold_update_) return false;
  const auto tables = read().updated.find(lower_case(column));
  return tables != read().updated.end() &&
         std::ranges::any_of(tables->second,
                             [table](const std::string& key) { return same_table(key, table); });
}

size_t ScriptOutline::count_readers(std::string_view table) const {
  const auto found = read().readers.find(last_part(table));
  return found != read().readers.end() ? found->second : 0;
}

std::string_view ScriptOutline::statement_around(std::string_view part) const {
  const std::vector<std::string_view>& statements = read().statements;
  const auto next = std::ranges::upper_bound(statements, part.data(), {}, &std::string_view::data);
  return next != statements.begin() && lies_within(part, *std::prev(next)) ? *std::prev(next) : "";
}

}  // namespace prunelint
