#include "catalog/refusals.h"

#include <algorithm>
#include <array>

#include "catalog/table_name.h"
#include "syntax/parser.h"
#include "text/ascii.h"

namespace prunelint {
namespace {

constexpr auto kReservedPrefixes = std::to_array<std::string_view>(
    {"_TABLE_", "_FILE_", "_PARTITION", "_ROW_TIMESTAMP", "__ROOT__", "_COLIDENTIFIER",
     "_CHANGE_SEQUENCE_NUMBER", "_CHANGE_TYPE", "_CHANGE_TIMESTAMP"});
constexpr auto kChangeFunctions = std::to_array<std::string_view>({"APPENDS", "CHANGES"});
constexpr auto kChangeColumns = std::to_array<std::string_view>({"_CHANGE_TYPE", "_CHANGE_TIMESTAMP"});

bool is_reserved(std::string_view column) {
  return std::ranges::any_of(kReservedPrefixes, [column](std::string_view prefix) {
    return same_name(column.substr(0, prefix.size()), prefix);
  });
}

bool is_among(std::string_view name, const auto& names) {
  return std::ranges::any_of(names, [name](std::string_view each) { return same_name(name, each); });
}

// Finds the columns of a query's result whose names no table may have.
class ReservedColumns {
 public:
  using Names = std::vector<std::string_view>;

  Names in(const ast::Query& query) {
    const size_t outer = ctes_.size();
    for (const ast::Cte& cte : query.with) {
      if (Names names = in(*cte.query); !names.empty()) ctes_.emplace_back(cte.name, std::move(names));
    }
    Names names = query.select != nullptr ? in(*query.select) : in(*query.operands[0]);
    ctes_.resize(outer);
    return names;
  }

 private:
  Names in(const ast::Select& select) {
    Names names;
    for (const ast::SelectItem& item : select.items) {
      if (item.star) {
        Names passed = in(select.from, item.value != nullptr ? item.value->text : "");
        std::ranges::copy_if(passed, std::back_inserter(names),
                             [&item](std::string_view name) { return !is_among(name, item.except); });
        continue;
      }
      const std::string_view name =
          item.alias.empty() && !item.value->path.empty() ? item.value->path.back() : item.alias;
      if (is_reserved(name)) names.push_back(name);
    }
    return names;
  }

  // `alias` is empty for a bare star.
  Names in(ast::List<ast::FromItem> from, std::string_view alias) {
    Names names;
    for (const ast::FromItem& item : from) {
      if (!alias.empty() && !item.alias.empty() && !same_name(alias, item.alias)) continue;
      Names own = item.query != nullptr ? in(*item.query) : in(item.group, alias);
      if (item.kind == ast::FromItem::Kind::kFunction && is_among(item.table.text, kChangeFunctions))
        own.assign(kChangeColumns.begin(), kChangeColumns.end());
      for (const auto& [name, columns] : ctes_) {
        if (same_name(name, item.table.text)) own = columns;
      }
      std::ranges::copy_if(own, std::back_inserter(names),
                           [&names](std::string_view name) { return !is_among(name, names); });
    }
    return names;
  }

  std::vector<std::pair<std::string_view, Names>> ctes_;
};

// A statement, and what stands around it.
struct Place {
  const ast::Statement& statement;
  const Catalog& catalog;
  bool is_in_transaction;
  bool has_destination;
};

bool has_reserved_column(const Place& place) {
  const auto* create = std::get_if<ast::CreateTable>(&place.statement.body);
  return create != nullptr && create->temporary && create->query != nullptr && create->columns.empty() &&
         !ReservedColumns().in(*create->query).empty();
}

bool nests_transaction(const Place& place) {
  const auto* marker = std::get_if<ast::Marker>(&place.statement.body);
  return place.is_in_transaction && marker != nullptr && marker->kind == ast::Marker::Kind::kBeginTransaction;
}

bool reads_changes_in_transaction(const Place& place) {
  if (!place.is_in_transaction) return false;
  const std::vector<std::string_view> tokens = tokens_of(place.statement.source);
  return std::ranges::adjacent_find(tokens, [](std::string_view name, std::string_view next) {
           return next == "(" && is_among(name, kChangeFunctions);
         }) != tokens.end();
}

bool breaks_change_history(const Place& place) {
  const std::string_view table = place.is_in_transaction ? ast::table_changed_by(place.statement) : "";
  return !table.empty() && place.catalog.find(table_key(table))->keeps_change_history;
}

// Temporary functions are part of the query that follows them.
bool is_script_with_destination(const Place& place) {
  const auto& body = place.statement.body;
  return place.has_destination &&
         (std::holds_alternative<ast::SetVariables>(body) || std::holds_alternative<ast::Marker>(body));
}

struct Refusal {
  bool (*applies)(const Place&);
  std::string_view reason;
};

constexpr auto kRefusals = std::to_array<Refusal>({
    {has_reserved_column,
     "no table may have a column whose name starts like `_PARTITION`, `_TABLE_`, `_FILE_` or `_CHANGE_TYPE`: "
     "give "
     "it a name of its own"},
    {nests_transaction, "BigQuery takes no transaction inside another"},
    {reads_changes_in_transaction, "`CHANGES` and `APPENDS` cannot be called in a transaction"},
    {breaks_change_history, "`CHANGES` cannot read a table's history across a transaction"},
    {is_script_with_destination, "a script cannot have a destination table"},
});

}  // namespace

std::vector<std::string_view> refusals_in(std::string_view script, const Catalog& catalog,
                                          bool has_destination) {
  using enum ast::Marker::Kind;
  std::vector<std::string_view> reasons;
  bool is_in_transaction = false;
  ScriptParser parser(script);
  while (const ast::Statement* statement = parser.next()) {
    for (const Refusal& refusal : kRefusals) {
      if (refusal.applies({*statement, catalog, is_in_transaction, has_destination}))
        reasons.push_back(refusal.reason);
    }
    const auto* marker = std::get_if<ast::Marker>(&statement->body);
    if (marker != nullptr &&
        (marker->kind == kBeginTransaction || marker->kind == kEndTransaction || marker->kind == kRollback))
      is_in_transaction = marker->kind == kBeginTransaction;
  }
  return reasons;
}

}  // namespace prunelint
