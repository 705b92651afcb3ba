#include "verify/verify.h"

#include <algorithm>
#include <deque>
#include <map>
#include <variant>

#include "catalog/table_name.h"
#include "syntax/parser.h"
#include "text/ascii.h"
#include "verify/route_check.h"
#include "verify/rows.h"

namespace prunelint::verify {
namespace {

// The table that the statement inserts into, or nothing.
std::string_view table_loaded_by(const ast::Statement& statement) {
  if (const auto* merge = std::get_if<ast::Merge>(&statement.body)) return merge->target.table.text;
  const auto* insert = std::get_if<ast::Insert>(&statement.body);
  return insert != nullptr ? insert->table.text : "";
}

// Whether the new statement comes before the one that stands for `old`, or closes a block that an edit has
// opened.
bool is_added(const ast::Statement& statement, const ast::Statement& old, Claim claim) {
  using enum ast::Marker::Kind;
  if (const auto* marker = std::get_if<ast::Marker>(&statement.body))
    return marker->kind == kBegin || marker->kind == kEnd || marker->kind == kBeginTransaction ||
           marker->kind == kEndTransaction;
  if (const auto* set = std::get_if<ast::SetVariables>(&statement.body)) {
    const auto* old_set = std::get_if<ast::SetVariables>(&old.body);
    return old_set == nullptr || old_set->variables[0].name != set->variables[0].name;
  }
  if (claim == Claim::kResumedRows) return !std::holds_alternative<ast::Merge>(statement.body);
  return claim >= Claim::kImpliedBatch && statement.body.index() != old.body.index();
}

// The first test of the old ON that the new one lacks.
std::string_view dropped_test(const ast::Statement& old, const ast::Statement& edited) {
  const auto* merge = std::get_if<ast::Merge>(&old.body);
  for (const ast::Expr* test : conjuncts_of(merge != nullptr ? merge->on : nullptr)) {
    if (edited.source.find(test->source) == std::string_view::npos) return test->source;
  }
  return {};
}

// Text that is moved must arrive whole. Only the words of a clause that has become a statement may be lost.
bool keeps_its_words(std::string_view old, const std::vector<std::string_view>& statements,
                     std::string_view dropped) {
  std::map<std::string, int64_t> spare = {{"when", 1}, {"not", 1},    {"matched", 1},
                                          {"by", 1},   {"source", 1}, {"then", 1}};
  for (const std::string_view statement : statements) {
    for (const std::string_view token : tokens_of(statement)) ++spare[lower_case(token)];
  }
  for (const std::string_view token : tokens_of(dropped)) ++spare[lower_case(token)];
  return std::ranges::all_of(tokens_of(old),
                             [&spare](std::string_view token) { return --spare[lower_case(token)] >= 0; });
}

}  // namespace

std::vector<Verdict> compare_scripts(std::string_view before, std::string_view after, const Catalog& catalog,
                                     const std::function<Claim(std::string_view)>& claim_on) {
  std::vector<Verdict> verdicts;
  History history(catalog);
  ScriptParser old_parser(before);
  ScriptParser new_parser(after);
  // History and waiting deletes point into statements that the parsers have moved on from.
  std::deque<Arena> nodes;
  std::deque<ast::Statement> statements;
  std::vector<Edited> deletes;
  std::vector<std::string_view> successors;
  const ast::Statement* old = old_parser.next();
  for (const ast::Statement* statement = new_parser.next(); statement != nullptr && old != nullptr;
       statement = new_parser.next()) {
    const bool is_same = statement->source == old->source;
    Claim claim = is_same ? Claim::kWellTyped : claim_on(old->source);
    if (claim == Claim::kSharedStart)
      claim = table_loaded_by(*old).empty() ? Claim::kLoadedRows : Claim::kSameRows;
    const bool takes_its_place = is_same || !is_added(*statement, *old, claim);
    successors.push_back(statement->source);
    std::erase_if(deletes, [&](const Edited& edited) {
      const std::string_view table = table_loaded_by(*statement);
      if (table.empty() ||
          !same_table(staged_name(table),
                      staged_name(std::get<ast::Change>(edited.after->body).target.table.text)))
        return false;
      verdicts.push_back({edited.before->source, holds_on_every_route(edited, *statement, history)});
      return true;
    });
    const bool waits = takes_its_place && claim == Claim::kLoadedRows &&
                       std::holds_alternative<ast::Change>(statement->body);
    // The MERGE stands for both the statement that emptied the table and the INSERT after it.
    if (takes_its_place && claim == Claim::kResumedRows &&
        !std::holds_alternative<ast::CreateTable>(old->body))
      old = old_parser.next();
    if (old == nullptr) break;
    if (waits) {
      deletes.push_back(
          {&statements.emplace_back(*old), &statements.emplace_back(*statement), history.now(), claim});
      nodes.push_back(old_parser.release_nodes());
    } else if (takes_its_place && !is_same) {
      verdicts.push_back(
          {old->source,
           (claim < Claim::kImpliedBatch ||
            keeps_its_words(old->source, successors,
                            claim == Claim::kWiderBatch ? dropped_test(*old, *statement) : "")) &&
               holds_on_every_route({old, statement, history.now(), claim}, *statement, history)});
    }
    if (history.record(*statement) || waits) nodes.push_back(new_parser.release_nodes());
    if (!takes_its_place) continue;
    successors.clear();
    old = old_parser.next();
  }
  for (const Edited& edited : deletes) verdicts.push_back({edited.before->source, false});
  return verdicts;
}

}  // namespace prunelint::verify
