#include "lint/loosening.h"

#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "lint/config.h"
#include "text/format.h"
#include "text/unicode.h"

namespace prunelint {
namespace {

using TomlValue = toml::node_view<const toml::node>;

toml::table settings_in(std::string_view text) {
  try {
    refuse_deep_keys(SourceFile("", std::string(text)));
    return toml::parse(valid_utf8(text));
  } catch (const std::runtime_error&) {
    return {};
  }
}

std::string spelled(TomlValue setting) {
  std::ostringstream text;
  text << setting;
  return text.str();
}

void for_each_entry(TomlValue section, const auto& visit) {
  if (const toml::table* entries = section.as_table()) {
    for (const auto& [key, value] : *entries) visit(key.str(), TomlValue(value));
  }
}

std::vector<std::string> items_only_in(TomlValue list, TomlValue other) {
  std::vector<std::string> items;
  for (size_t index = 0; list[index]; ++index) items.push_back(spelled(list[index]));
  for (size_t index = 0; other[index]; ++index) std::erase(items, spelled(other[index]));
  return items;
}

}  // namespace

std::vector<std::string> loosened_between(std::string_view before, std::string_view after) {
  const toml::table was = settings_in(before);
  const toml::table is = settings_in(after);
  std::vector<std::string> found;
  for (const std::string& path : items_only_in(is["exclude"], was["exclude"]))
    found.push_back("excludes " + path);
  for (const std::string& path : items_only_in(was["catalog"], is["catalog"]))
    found.push_back("drops the catalog " + path);
  for_each_entry(is["per_path_ignores"], [&](std::string_view path, TomlValue names) {
    for (const std::string& rule : items_only_in(names, was["per_path_ignores"][path]))
      found.push_back(formatted("ignores {} in {}", rule, path));
  });
  for_each_entry(is["rules"], [&](std::string_view rule, TomlValue level) {
    const Severity old = severity_named(was["rules"][rule].value_or("")).value_or(Severity::kError);
    if (severity_named(level.value_or("")) < old)
      found.push_back(formatted("sets {} to {}", rule, spelled(level)));
  });
  for_each_entry(is["tables"], [&](std::string_view table, TomlValue entry) {
    for (const char* key : {"full_scan", "stable_partition"}) {
      if (entry[key] && entry[key].value_or(true) &&
          spelled(entry[key]) != spelled(was["tables"][table][key]))
        found.push_back(formatted("sets {} for {}", key, table));
    }
  });
  // Both sides are checked with today's tables, so what was known of one is lost on both.
  for_each_entry(was["tables"], [&](std::string_view table, TomlValue entry) {
    for (const char* key : {"partition_by", "bytes", "late_data", "changed_at"}) {
      const TomlValue now = is["tables"][table][key];
      if (entry[key] && spelled(entry[key]) != spelled(now))
        found.push_back(now ? formatted("sets {} for {} to {}", key, table, spelled(now))
                            : formatted("drops {} for {}", key, table));
    }
  });
  const auto changes = [&](const char* key) {
    found.push_back(formatted("sets {} to {}", key, spelled(is[key])));
  };
  for (const char* key :
       {"baseline", "min_table_bytes", "price_per_tib", "price_per_slot_hour", "runs_per_month"}) {
    if (is[key] && spelled(is[key]) != spelled(was[key])) changes(key);
  }
  if (is["max_cost_increase"].value_or(Config().max_cost_increase) >
      was["max_cost_increase"].value_or(Config().max_cost_increase))
    changes("max_cost_increase");
  return found;
}

}  // namespace prunelint
