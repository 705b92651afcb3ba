// Repeats, before a probe, the statements of its script that it needs and that change no lasting table.
#include <algorithm>

#include "catalog/table_name.h"
#include "edits/speller.h"
#include "syntax/parser.h"
#include "text/format.h"

namespace prunelint {
namespace {

struct Preparation {
  std::string_view sql;
  std::vector<std::string> names;  // It sets these variables, or makes this function or temporary table.
};

std::string_view table_written_by(const ast::Statement& statement) {
  if (const auto* insert = std::get_if<ast::Insert>(&statement.body)) return insert->table.text;
  if (const auto* merge = std::get_if<ast::Merge>(&statement.body)) return merge->target.table.text;
  const auto* change = std::get_if<ast::Change>(&statement.body);
  return change != nullptr ? change->target.table.text : "";
}

std::vector<Preparation> preparations_before(std::string_view end, std::string_view script) {
  std::vector<Preparation> found;
  std::vector<std::string> temporary;
  ScriptParser parser(script);
  for (const ast::Statement* each = parser.next(); each != nullptr && each->source.data() < end.data();
       each = parser.next()) {
    const auto* create = std::get_if<ast::CreateTable>(&each->body);
    const auto* function = std::get_if<ast::CreateFunction>(&each->body);
    if (const auto* set = std::get_if<ast::SetVariables>(&each->body)) {
      Preparation& step = found.emplace_back(Preparation{each->source});
      for (const ast::TypedName& variable : set->variables) step.names.emplace_back(variable.name);
    } else if (create != nullptr && create->temporary) {
      found.push_back({each->source, {temporary.emplace_back(last_part(create->table.text))}});
    } else if (function != nullptr && function->name.find('.') == std::string_view::npos) {
      found.push_back({each->source, {std::string(function->name)}});
    } else if (std::ranges::count(temporary, table_written_by(*each)) > 0) {
      found.push_back({each->source, {std::string(table_written_by(*each))}});
    }
  }
  return found;
}

}  // namespace

ProbeTerms probe_terms_in_sql(const Occasion& occasion, std::string_view script) {
  const Read& read = occasion.read;
  ProbeTerms terms{.table = formatted("`{}`", read.table)};
  if (read.pairing) {
    terms.target = read.pairing->target;
    terms.source = read.pairing->source;
  }
  if (read.role == Role::kSource && read.cost_rule != CostRule::kFullReload) return terms;
  std::vector<std::string_view> needed = {occasion.statement.source};
  const std::vector<Preparation> steps = preparations_before(occasion.statement.source, script);
  for (size_t index = steps.size(); index-- > 0;) {
    const auto is_used = [&needed](const std::string& name) {
      return std::ranges::any_of(needed,
                                 [&name](std::string_view sql) { return !find_name(sql, name).empty(); });
    };
    if (std::ranges::none_of(steps[index].names, is_used)) continue;
    needed.push_back(steps[index].sql);
    // A DECLARE that does not open the script has to open a block.
    const bool follows_a_step = same_name(first_token(terms.prelude), "DECLARE") &&
                                !same_name(first_token(steps[index].sql), "DECLARE");
    terms.prelude.insert(0, formatted("{};\n{}", steps[index].sql, follows_a_step ? "BEGIN\n" : ""));
    if (follows_a_step) terms.postlude += ";\nEND";
  }
  return terms;
}

}  // namespace prunelint
