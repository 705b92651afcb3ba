#include <algorithm>
#include <array>
#include <utility>

#include "catalog/ddl.h"
#include "frontends/schedules/configs.h"
#include "syntax/parser.h"
#include "text/ascii.h"
#include "text/format.h"

namespace prunelint::schedules {
namespace {

struct Destination {
  std::string table;
  bool is_rebuilt = false;
  bool may_overlap = false;
  bool is_one_day = false;
};

// `t${run_date}` is a partition of `t`, and `t_{run_date}` a shard of `t_*`.
Destination destination_of(const Query& query) {
  const std::string_view name = trim(query.table_template);
  const size_t end = std::min(name.find_first_of("${"), name.size());
  std::string table = formatted("{}{}{}{}", query.dataset, query.dataset.empty() ? "" : ".",
                                name.substr(0, end), name.substr(end).starts_with('{') ? "*" : "");
  std::erase_if(table, [](char c) { return c == '`' || c == '\\' || c == '\n'; });
  const bool is_whole = end == name.size();
  // Runs on one day share a partition that is named for the day.
  const bool is_by_day =
      name.find("%H") == std::string_view::npos && name.find("{run_time}") == std::string_view::npos;
  const bool names_a_day =
      std::ranges::any_of(std::array{"run_date", "ds_nodash", "%d"},
                          [name](const char* part) { return name.find(part) != std::string_view::npos; });
  const bool is_shared =
      is_whole || (is_by_day && query.schedule && query.schedule->period.value_or(kDay) < kDay);
  return {std::move(table), is_whole && query.disposition.starts_with("WRITE_TRUNCATE"),
          is_shared && query.disposition == "WRITE_APPEND",
          name.substr(end).starts_with('$') && is_by_day && names_a_day};
}

// Temporary functions may come before it. Empty if the last statement is anything else.
std::string_view final_select(std::string_view sql) {
  std::string_view found;
  ScriptParser parser(sql);
  while (const ast::Statement* statement = parser.next())
    found = statement->kind == "query" ? statement->source : "";
  return found;
}

TablePtr destination_table(const Query& query, const Destination& destination, const SourceMap& map) {
  Table table{destination.table};
  table.rebuilt = destination.is_rebuilt;
  table.loaded_by_name = true;
  // The config has neither the column's type nor the grain.
  if (!query.partition_field.empty())
    table.partitioning = {.kind = Partitioning::Kind::kTimeColumn,
                          .column = query.partition_field,
                          .declared = map.locate(query.destination_at).value_or(Location()),
                          .tentative = true};
  return std::make_shared<const Table>(std::move(table));
}

}  // namespace

void add_writes(const Query& query, Unit& unit, std::vector<TablePtr>& declared) {
  const std::string_view sql = unit.script;
  const std::string_view select = trim(query.table_template).empty() ? "" : final_select(sql);
  if (select.empty()) {
    std::ranges::move(declared_tables(unit.script, unit.map), std::back_inserter(declared));
    return;
  }

  const Destination destination = destination_of(query);

  std::string head = formatted("INSERT INTO `{}` ", destination.table);
  if (destination.is_rebuilt) {
    const bool is_partitioned =
        !query.partition_field.empty() && std::ranges::all_of(query.partition_field, is_word_char);
    head = formatted("CREATE OR REPLACE TABLE `{}` {}AS ", destination.table,
                     is_partitioned ? formatted("PARTITION BY DATE(`{}`) ", query.partition_field) : "");
  }
  const auto start = static_cast<size_t>(select.data() - sql.data());
  DerivedText text;
  text.copy(sql.substr(0, start));
  text.substitute(head, select.substr(0, 1));
  text.copy(sql.substr(start));
  unit.script = unit.map->adopt(std::move(text)).text();

  declared.push_back(destination_table(query, destination, *unit.map));
  unit.tables = [own = declared.back()](std::string_view key) { return key == own->name ? own : nullptr; };
  unit.terms = {"the query", "the query"};
  unit.delivery.has_destination = true;
  unit.regions.fills_one_day = destination.is_one_day;
  unit.regions.appends_are_guarded = !destination.may_overlap;
}

FileUnits read_units(const SourcePtr& file, const Surroundings& around) {
  const Export listed = read_export(file, around.now);
  FileUnits read{.errors = listed.errors, .warnings = listed.warnings};
  for (const Query& query : listed.queries) {
    Unit unit{.map = std::make_shared<SourceMap>(file),
              .may_edit = false,
              .extent = query.written,
              .schedule = query.schedule};
    unit.script = unit.map->adopt(query.sql).text();
    add_writes(query, unit, read.declared);
    read.scripts.push_back({std::move(unit)});
  }
  return read;
}

}  // namespace prunelint::schedules
