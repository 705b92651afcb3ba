#include "catalog/ddl.h"

#include <string>
#include <unordered_map>

#include "catalog/procedure.h"
#include "catalog/quantities.h"
#include "catalog/table_name.h"
#include "catalog/view.h"
#include "syntax/parser.h"
#include "text/ascii.h"

namespace prunelint {
namespace {

using ast::Expr;
using Kind = Partitioning::Kind;

// Fills in what the function around the column says, and returns whether it is one that DDL allows.
bool read_partition_function(const Expr& call, Partitioning& result) {
  if (call.calls(Builtin::kConstruct)) {
    result.type = Type::kUnknown;
    result.is_date_of_column = true;
    return call.function.family == Type::kDate && call.arity == 1;
  }
  if (call.arity != 2) return false;
  if (call.calls(Builtin::kRangeBucket)) {
    result.kind = Kind::kIntegerRange;
    result.type = Type::kInt64;
    const Expr& range = call[1];
    if (range.calls(Builtin::kGenerateArray)) {
      result.range_width = range.arity < 3 ? 1 : parse_integer(range[2].text).value_or(0);
    }
    return true;
  }
  const std::optional<TimeUnit> grain = grain_named(call[1].text);
  if (!call.calls(Builtin::kTruncate) || !grain) return false;
  // A DATE is partitioned by day as it is, so `DATE_TRUNC(c, DAY)` is there for a time of either type.
  result.type =
      call.function.family == Type::kDate && *grain <= TimeUnit::kDay ? Type::kUnknown : call.function.family;
  result.grain = *grain;
  return *grain == TimeUnit::kHour || *grain == TimeUnit::kDay || *grain == TimeUnit::kMonth ||
         *grain == TimeUnit::kYear;
}

Partitioning partitioning_from(const Expr& expression) {
  Partitioning result{Kind::kTimeColumn, {}, Type::kDate};
  const bool wrapped = expression.kind == ast::Kind::kCall && expression.arity > 0;
  const Expr& column = wrapped ? expression[0] : expression;
  const bool named = column.kind == ast::Kind::kName && column.path.size() == 1 && !column.traits.hole;
  if (!named || (wrapped && !read_partition_function(expression, result))) return {Kind::kUnreadable};
  result.column = column.text;
  if (same_name(column.text, kPartitionTime) || same_name(column.text, kPartitionDate)) {
    return {Kind::kIngestionTime, std::string(kPartitionTime), Type::kTimestamp, result.grain};
  }
  return result;
}

void apply_options(ast::List<ast::Option> options, Table& table) {
  for (const ast::Option& option : options) {
    if (same_name(option.name, "enable_change_history"))
      table.keeps_change_history = option.value->kind != ast::Kind::kBool || !option.value->negated;
    if (same_name(option.name, "partition_expiration_days"))
      table.retention = retention_of(option.value->text);
    if (!same_name(option.name, "require_partition_filter")) continue;
    table.requires_partition_filter.reset();
    if (option.value->kind == ast::Kind::kBool) table.requires_partition_filter = !option.value->negated;
  }
}

// The word that says what is created lies this close behind CREATE.
constexpr size_t kLongestHead = 300;

// The text from the last place where the keyword may stand. It is empty if there is none.
std::string_view last_mention(std::string_view script, std::string_view keyword) {
  std::string_view last;
  for (const char initial : {to_upper(keyword[0]), keyword[0]}) {
    const size_t start = last.empty() ? 0 : script.size() - last.size();
    for (size_t at = script.find(initial, start); at != std::string_view::npos;
         at = script.find(initial, at + 1)) {
      const std::string_view word = script.substr(at, keyword.size() + 1);
      if (!is_word_char(word.back()) && same_name(word.substr(0, word.size() - 1), keyword))
        last = script.substr(at);
    }
  }
  return last;
}

}  // namespace

std::optional<Micros> retention_of(std::string_view days) {
  return parse_duration(std::string(days.substr(0, days.find('.'))) + " days");
}

Table table_from(const ast::CreateTable& statement, const std::shared_ptr<const SourceMap>& map) {
  using Created = ast::CreateTable::Kind;
  Table table;
  table.name = table_key(statement.table.text);
  table.like = table_key(statement.original.text);
  table.rebuilt = statement.replaces && !statement.body.empty();
  table.all_columns_known = !statement.columns.empty() && statement.kind != Created::kExternal;
  for (const ast::TypedName& column : statement.columns) {
    table.columns.push_back({std::string(column.name), column.type, column.width});
    if (column.is_required) table.required.emplace_back(column.name);
    if (column.name.find('{') != std::string_view::npos) table.all_columns_known = false;
  }
  if (!statement.primary_key.empty())
    table.keys.emplace_back(statement.primary_key.begin(), statement.primary_key.end());
  if (statement.kind == Created::kView) table.view = std::make_shared<View>(map, statement.body);
  if (statement.kind == Created::kView || statement.kind == Created::kExternal) return table;

  // A table that takes its layout from another states only what it changes.
  if (statement.partition_by != nullptr || table.like.empty()) {
    const Expr* expression = statement.partition_by;
    table.partitioning = expression != nullptr ? partitioning_from(*expression) : Partitioning();
    table.partitioning->declared =
        map->locate(expression != nullptr ? expression->source : statement.table.source).value_or(Location());
  }
  if (!statement.cluster_by.empty() || table.like.empty()) table.cluster_by.emplace();
  for (const Expr* column : statement.cluster_by) table.cluster_by->emplace_back(column->text);
  if (table.like.empty()) table.requires_partition_filter = false;
  apply_options(statement.options, table);
  return table;
}

void apply_alteration(const ast::AlterTable& statement, Table& table) {
  apply_options(statement.options, table);
  if (statement.changes_columns) table.all_columns_known = false;
}

std::vector<TablePtr> declared_tables(std::string_view script, const std::shared_ptr<const SourceMap>& map) {
  std::vector<TablePtr> tables;
  const std::string_view last_create = last_mention(script, "create");
  const size_t needed_bytes = [&] {
    const size_t from_alter = last_mention(script, "alter").size();
    return from_alter == 0 || last_create.empty() ? from_alter + last_create.size()
                                                  : std::min(from_alter, last_create.size());
  }();
  if (needed_bytes == 0) return tables;
  const std::string_view heads = script.substr(0, script.size() - last_create.size() + kLongestHead);
  if (!last_mention(heads, "procedure").empty()) tables = declared_procedures(script, *map);
  std::unordered_map<std::string, size_t> positions;
  ScriptParser parser(script);
  while (const ast::Statement* statement = parser.next_declaration(needed_bytes)) {
    if (const auto* created = std::get_if<ast::CreateTable>(&statement->body)) {
      TablePtr table = std::make_shared<Table>(table_from(*created, map));
      const auto [position, is_new] = positions.try_emplace(table->name, tables.size());
      if (is_new) tables.emplace_back();
      if (is_new || !created->if_missing) tables[position->second] = std::move(table);
    } else if (const auto* altered = std::get_if<ast::AlterTable>(&statement->body)) {
      // A migration reaches the table wherever that is declared.
      Table change{.name = table_key(altered->table.text), .all_columns_known = true, .is_alteration = true};
      apply_alteration(*altered, change);
      if (const auto position = positions.find(change.name); position != positions.end()) {
        auto changed = std::make_shared<Table>(*tables[position->second]);
        apply_alteration(*altered, *changed);
        tables[position->second] = std::move(changed);
      }
      tables.push_back(std::make_shared<Table>(std::move(change)));
    }
  }
  return tables;
}

std::optional<Partitioning> parse_partitioning(std::string_view expression) {
  if (same_name(trim(expression), "none")) return Partitioning();
  const std::string script = "CREATE TABLE t PARTITION BY " + std::string(expression);
  ScriptParser parser(script);
  const auto* created = std::get_if<ast::CreateTable>(&parser.next()->body);
  if (created == nullptr) return std::nullopt;
  Partitioning result = partitioning_from(*created->partition_by);
  return result.kind == Kind::kUnreadable ? std::nullopt : std::optional(std::move(result));
}

}  // namespace prunelint
