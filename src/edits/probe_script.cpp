#include "edits/probe_script.h"

#include <algorithm>

#include "analysis/state/variables.h"
#include "catalog/table_name.h"
#include "syntax/holes.h"
#include "syntax/parser.h"
#include "text/format.h"

namespace prunelint {
namespace {

// A statement before the probed one.
struct Preparation {
  std::string_view sql;
  std::vector<std::string> names;  // It sets these variables, or makes or changes this function or table.
  // Only such a statement is ever copied: it sets a variable or fills a temporary table, on every way to the
  // probed one.
  bool is_repeatable = false;
  std::string lasting_table;
  bool may_change_any_table = false;
};

class PreparationReader {
 public:
  // It gives nothing if the statement is not one of the script's own.
  std::optional<std::vector<Preparation>> before(std::string_view end, std::string_view script) && {
    ScriptParser parser(script);
    bool is_reached = false;
    while (const ast::Statement* statement = parser.next()) {
      is_reached = is_reached || statement->source.data() == end.data();
      // In a loop, what follows the statement also comes before it.
      if (is_reached && std::ranges::count(blocks_, Kind::kLoop, &Block::kind) == 0) break;
      read(*statement);
    }
    return is_reached ? std::optional(std::move(steps_)) : std::nullopt;
  }

  bool is_temporary(std::string_view table) const {
    return std::ranges::count(temporary_, last_part(table)) > 0 && is_local(table);
  }

 private:
  using Kind = ast::Marker::Kind;
  struct Block {
    Kind kind;
    size_t first_step;
  };

  static bool is_local(std::string_view table) {
    return last_part(table) == table || same_name(table.substr(0, 9), "_SESSION.");
  }

  void read(const ast::Statement& statement) {
    Preparation step{statement.source};
    if (const auto* marker = std::get_if<ast::Marker>(&statement.body)) {
      follow(*marker);
      for (const ast::TypedName& variable : marker->variables) step.names.emplace_back(variable.name);
    } else if (const auto* set = std::get_if<ast::SetVariables>(&statement.body)) {
      for (const ast::TypedName& variable : set->variables) step.names.emplace_back(variable.name);
      step.is_repeatable = true;
    } else if (const auto* function = std::get_if<ast::CreateFunction>(&statement.body)) {
      step.is_repeatable = function->temporary;
      if (step.is_repeatable) step.names.emplace_back(function->name);
    } else if (!read_write(statement, step) && !std::holds_alternative<ast::Reading>(statement.body)) {
      // A CALL or dynamic SQL may set any variable that it names.
      for (const std::string_view token : tokens_of(statement.source)) {
        if (std::ranges::count(variables_, lower_case(token)) > 0) step.names.emplace_back(token);
      }
      step.may_change_any_table = true;
    }
    if (std::holds_alternative<ast::SetVariables>(statement.body))
      std::ranges::transform(step.names, std::back_inserter(variables_),
                             [](const std::string& name) { return lower_case(name); });
    steps_.push_back(std::move(step));
  }

  bool read_write(const ast::Statement& statement, Preparation& step) {
    std::string_view table = ast::table_changed_by(statement);
    if (const auto* create = std::get_if<ast::CreateTable>(&statement.body)) {
      if (create->temporary) temporary_.emplace_back(last_part(create->table.text));
      if (!create->temporary && !create->replaces) return true;
      table = create->table.text;
    }
    if (const auto* drop = std::get_if<ast::DropTable>(&statement.body)) table = drop->table.text;
    if (const auto* alter = std::get_if<ast::AlterTable>(&statement.body)) table = alter->table.text;
    step.is_repeatable = is_temporary(table);
    if (step.is_repeatable) step.names.emplace_back(last_part(table));
    if (!step.is_repeatable) step.lasting_table = table_key(table);
    return !table.empty();
  }

  // What an arm, a loop or a procedure has done is not sure to have happened once it ends.
  void follow(const ast::Marker& marker) {
    if (marker.opens_block()) blocks_.push_back({marker.kind, steps_.size()});
    if (blocks_.empty() ||
        (marker.kind != Kind::kNextBranch && marker.kind != Kind::kEnd && marker.kind != Kind::kRollback)) {
      if (marker.kind == Kind::kRollback || marker.kind == Kind::kTemplateTag) doubt_from(0);
      return;
    }
    if (marker.kind != Kind::kEnd || blocks_.back().kind != Kind::kBegin)
      doubt_from(blocks_.back().first_step);
    if (marker.kind == Kind::kNextBranch) blocks_.back().kind = Kind::kBranch;
    if (marker.kind == Kind::kEnd) blocks_.pop_back();
  }

  void doubt_from(size_t first) {
    for (Preparation& step : std::span(steps_).subspan(first)) step.is_repeatable = false;
  }

  std::vector<Preparation> steps_;
  std::vector<Block> blocks_;
  std::vector<std::string> temporary_;
  std::vector<std::string> variables_;
};

// The names and the tables that some SQL mentions.
struct Mentions {
  NameMap<bool> names;
  std::vector<std::string> tables;

  void add(std::string_view sql) {
    std::string dotted;
    bool goes_on = false;
    for (const std::string_view token : tokens_of(sql)) {
      const std::string_view word = token.starts_with('`') ? token.substr(1, token.size() - 2) : token;
      names[word] = true;
      const bool is_joint = token == "." || token == "-";
      if (!goes_on && !is_joint) dotted.clear();
      dotted += word;
      goes_on = is_joint;
      if (!is_joint && dotted.find('.') != std::string::npos) tables.push_back(table_key(dotted));
    }
  }

  bool has_table(const std::string& key) const {
    return std::ranges::any_of(tables, [&key](const std::string& each) { return same_table(each, key); }) ||
           (last_part(key) == key && names.contains(key));
  }
};

}  // namespace

std::string bare_sql(std::string_view statement) {
  std::string sql;
  std::string_view previous;
  for (const std::string_view token : tokens_of(statement)) {
    const std::string_view gap = previous.empty() ? "" : between(previous, token);
    const size_t line_start = gap.rfind('\n');
    if (line_start == std::string_view::npos) sql += gap.empty() ? "" : " ";
    if (line_start != std::string_view::npos)
      sql += gap.substr(line_start, gap.find_first_not_of(" \t\n", line_start) - line_start);
    sql += same_name(token, "@run_date") ? "CURRENT_DATE()"
                                         : (same_name(token, "@run_time") ? "CURRENT_TIMESTAMP()" : token);
    previous = token;
  }
  return sql;
}

Runnable with_preparations(const std::string& query, std::string_view statement, std::string_view script,
                           std::string_view target) {
  const std::optional<std::vector<Preparation>> steps = PreparationReader().before(statement, script);
  if (!steps) return {.obstacle = "the statement is put together when the script runs"};
  std::string sql = bare_sql(query);
  Mentions needed;
  needed.add(query);
  bool may_be_changed = false;
  for (auto step = steps->rbegin(); step != steps->rend(); ++step) {
    may_be_changed = may_be_changed || step->may_change_any_table;
    if (!step->lasting_table.empty() && !same_table(step->lasting_table, table_key(target)) &&
        needed.has_table(step->lasting_table))
      return {.obstacle = formatted("the script changes `{}` first, which a probe must not do",
                                    last_part(step->lasting_table))};
    const auto name = std::ranges::find_if(
        step->names, [&needed](const std::string& each) { return needed.names.contains(each); });
    const bool sets_the_session = !step->names.empty() && step->names[0].starts_with("@@");
    if (sets_the_session) return {.obstacle = formatted("the script sets `{}` first", step->names[0])};
    if (name == step->names.end()) continue;
    const bool is_variable =
        same_name(first_token(step->sql), "DECLARE") || same_name(first_token(step->sql), "SET");
    if (!step->is_repeatable || (may_be_changed && !is_variable))
      return {.obstacle = formatted("`{}` depends on a branch, a loop or a call of the script", *name)};
    needed.add(step->sql);
    // A DECLARE that does not open the script has to open a block.
    if (same_name(first_token(sql), "DECLARE") && !same_name(first_token(step->sql), "DECLARE"))
      sql = formatted("BEGIN\n{};\nEND", sql);
    sql.insert(0, bare_sql(step->sql) + ";\n");
  }
  for (const std::string_view token : all_tokens_of(sql)) {
    if (token.starts_with('@') || token == "?")
      return {.obstacle = formatted("it needs a value for `{}`, which only a run has", token)};
  }
  return {std::move(sql)};
}

Runnable without_placeholders(std::string sql) {
  if (std::ranges::any_of(all_tokens_of(sql), holds_placeholder))
    return {.obstacle = std::string(kOnlyARunKnows)};
  return {std::move(sql)};
}

}  // namespace prunelint
