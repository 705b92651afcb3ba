#include "frontends/dbt/columns.h"

#include <algorithm>

#include "catalog/table_name.h"
#include "text/ascii.h"

namespace prunelint::dbt {
namespace {

// A test is written as its name, or as a map from its name to its arguments. One on some rows only promises
// nothing.
std::vector<const DataNode*> tests_named(const DataNode& holder, std::string_view name) {
  std::vector<const DataNode*> found;
  for (const char* key : {"tests", "data_tests"}) {
    for (const DataNode* test : holder[key].items) {
      const DataNode& settings = test->entries.empty() ? *test : *test->entries[0].value;
      const std::string_view written =
          test->entries.empty() ? std::string_view(test->text) : test->entries[0].key->text;
      if (last_part(written) == name && settings["where"].is_null() && settings["config"]["where"].is_null())
        found.push_back(settings["arguments"].is_null() ? &settings : &settings["arguments"]);
    }
  }
  return found;
}

bool is_constrained(const DataNode& column, std::string_view type) {
  return !tests_named(column, type).empty() ||
         std::ranges::any_of(column["constraints"].items, [type](const DataNode* constraint) {
           return (*constraint)["type"].text == type || (*constraint)["type"].text == "primary_key";
         });
}

void add_key(std::vector<std::string> columns, Table& table) {
  const auto is_name = [](const std::string& column) {
    return !column.empty() && std::ranges::all_of(column, is_word_char);
  };
  if (!columns.empty() && std::ranges::all_of(columns, is_name)) table.keys.push_back(std::move(columns));
}

}  // namespace

void add_columns(const DataNode& properties, Table& table) {
  std::vector<const DataNode*> listed = properties["columns"].items;
  for (const DataNode::Entry& entry : properties["columns"].entries) listed.push_back(entry.value);
  const bool is_enforced = properties["config"]["contract"]["enforced"].truth;
  for (const DataNode* column : listed) {
    const std::string& name = (*column)["name"].text;
    const Type type = type_named(trim((*column)["data_type"].text));
    // The config knows the partition column better than a description does.
    const bool is_typed = table.partitions() != nullptr && table.partitions()->type != Type::kUnknown &&
                          same_name(table.partitions()->column, name);
    if (is_temporal(type) && !is_typed && name.find('.') == std::string::npos)
      table.columns.push_back({name, type, 0, !is_enforced});
    if (is_constrained(*column, "unique")) add_key({name}, table);
    if (is_constrained(*column, "not_null")) table.required.push_back(name);
  }
  for (const DataNode* test : tests_named(properties, "unique_combination_of_columns"))
    add_key((*test)["combination_of_columns"].texts(), table);
  for (const DataNode* constraint : properties["constraints"].items) {
    if (const std::string& type = (*constraint)["type"].text; type == "primary_key" || type == "unique")
      add_key((*constraint)["columns"].texts(), table);
  }
}

}  // namespace prunelint::dbt
