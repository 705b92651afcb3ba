#include "lint/config.h"

#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>
#include <utility>

#include "catalog/ddl.h"
#include "catalog/table_name.h"
#include "text/format.h"
#include "text/input_limits.h"
#include "text/suggest.h"
#include "text/unicode.h"

namespace prunelint {
namespace {

using Names = std::span<const std::string_view>;

constexpr std::array<std::string_view, 15> kTopKeys = {"max_cost_increase",
                                                       "price_per_slot_hour",
                                                       "dialect",
                                                       "target",
                                                       "vars",
                                                       "baseline",
                                                       "exclude",
                                                       "catalog",
                                                       "price_per_tib",
                                                       "runs_per_month",
                                                       "min_table_bytes",
                                                       "rules",
                                                       "per_path_ignores",
                                                       "templates",
                                                       "tables"};
constexpr std::array<std::string_view, 1> kTemplateKeys = {"vars"};
constexpr std::array<std::string_view, 11> kTableKeys = {
    "partition_by", "cluster_by", "columns",    "require_partition_filter", "bytes",    "rows",
    "partitions",   "late_data",  "changed_at", "stable_partition",         "full_scan"};
constexpr std::array<std::string_view, 17> kTypeNames = {
    "STRING",   "BYTES",     "FLOAT64", "FLOAT", "NUMERIC", "BIGNUMERIC", "DECIMAL", "BIGDECIMAL", "TIME",
    "INTERVAL", "GEOGRAPHY", "JSON",    "ARRAY", "STRUCT",  "RECORD",     "RANGE",   "BOOL"};

class ConfigReader {
 public:
  ConfigReader(SourcePtr file, Names rule_names, Names group_names)
      : file_(std::move(file)), rule_names_(rule_names), group_names_(group_names) {}

  Config read() {
    refuse_deep_keys(*file_);
    toml::table root;
    try {
      root = toml::parse(valid_utf8(file_->text()));
    } catch (const toml::parse_error& error) {
      fail(error.source(), std::string(error.description()));
    }
    Config config;
    check_keys(root, kTopKeys, "key");
    config.exclude = patterns(root.get("exclude"), "exclude");
    config.catalog = patterns(root.get("catalog"), "catalog");
    config.pricing.price_per_tib =
        number(root.get("price_per_tib"), "price_per_tib").value_or(Pricing().price_per_tib);
    config.pricing.runs_per_month =
        number(root.get("runs_per_month"), "runs_per_month").value_or(Pricing().runs_per_month);
    config.pricing.price_per_slot_hour = number(root.get("price_per_slot_hour"), "price_per_slot_hour")
                                             .value_or(Pricing().price_per_slot_hour);
    config.max_cost_increase =
        number(root.get("max_cost_increase"), "max_cost_increase").value_or(config.max_cost_increase);
    if (const toml::node* dialect = root.get("dialect")) {
      const std::string_view name = dialect->value_or(std::string_view());
      if (name != "bigquery" && name != "auto")
        fail(dialect->source(), R"(`dialect` must be "bigquery" or "auto")");
      config.is_all_bigquery = name == "bigquery";
    }
    config.target = scalar<std::string>(root.get("target"), "target", "a string").value_or("");
    config.baseline = scalar<std::string>(root.get("baseline"), "baseline", "a path").value_or("");
    if (const toml::table* vars = section(root.get("vars"), "vars"); vars != nullptr && !vars->empty()) {
      std::ostringstream json;
      json << toml::json_formatter(*vars);
      config.vars = json.str();
    }
    config.min_table_bytes = bytes(root.get("min_table_bytes"), "min_table_bytes");
    if (const toml::table* rules = section(root.get("rules"), "rules")) read_rules(*rules, config);
    if (const toml::table* ignores = section(root.get("per_path_ignores"), "per_path_ignores"))
      read_path_ignores(*ignores, config);
    if (const toml::table* templates = section(root.get("templates"), "templates")) {
      check_keys(*templates, kTemplateKeys, "key");
      if (const toml::table* values = section(templates->get("vars"), "vars"))
        read_values(*values, "", config.template_values);
    }
    if (const toml::table* tables = section(root.get("tables"), "tables")) {
      for (const auto& [name, entry] : *tables) {
        TablePtr table = read_table(name.str(), *section(&entry, name.str()));
        if (is_glob(table->name)) {
          config.tables.add_pattern(std::move(table));
        } else {
          config.tables.add(std::move(table));
        }
      }
    }
    return config;
  }

 private:
  std::string place(const toml::source_region& region) const {
    return formatted("{}:{}:{}", file_->path(), region.begin.line, region.begin.column);
  }

  [[noreturn]] void fail(const toml::source_region& region, const std::string& cause) const {
    throw InputError(place(region) + ": " + cause);
  }

  Location locate(const toml::source_region& region) const {
    const auto offset = [this](const toml::source_position& position) {
      Span line = file_->line(std::clamp<uint32_t>(position.line, 1, file_->line_count()));
      for (uint32_t column = 1; column < position.column && line.begin < line.end; ++column) {
        line.begin += static_cast<uint32_t>(character_length(file_->slice(line)));
      }
      return line.begin;
    };
    return {file_, {offset(region.begin), offset(region.end)}};
  }

  void check_keys(const toml::table& table, Names known, std::string_view noun) const {
    for (const auto& [key, value] : table) {
      if (std::ranges::find(known, key.str()) != known.end()) continue;
      // `[tables.sales.orders]` is a table named `sales` with a key `orders`.
      const bool is_nested =
          value.is_table() && known.data() == kTableKeys.data() && !value.as_table()->is_inline();
      fail(key.source(),
           formatted(
               "unknown {} `{}`; the nearest is `{}`{}", noun, key.str(), nearest(key.str(), known),
               is_nested ? ". A table name with dots needs quotes, as in [tables.\"dataset.table\"]" : ""));
    }
  }

  const toml::table* section(const toml::node* node, std::string_view key) const {
    if (node != nullptr && !node->is_table())
      fail(node->source(), formatted("`{}` must be a table of keys", key));
    return node == nullptr ? nullptr : node->as_table();
  }

  template <typename T>
  std::optional<T> scalar(const toml::node* node, std::string_view key, std::string_view kind) const {
    if (node != nullptr && !node->is<T>()) fail(node->source(), formatted("`{}` must be {}", key, kind));
    return node == nullptr ? std::nullopt : node->value<T>();
  }

  std::optional<double> number(const toml::node* node, std::string_view key) const {
    if (node != nullptr && (!node->is_number() || !(node->value_or(0.0) >= 0)))
      fail(node->source(), formatted("`{}` must be a number that is not negative", key));
    if (node == nullptr) return std::nullopt;
    return std::min(
        node->is_integer() ? static_cast<double>(node->value_or(int64_t{0})) : node->value_or(0.0), 0x1p62);
  }

  std::vector<Config::Pattern> patterns(const toml::node* node, std::string_view key) const {
    std::vector<Config::Pattern> result;
    if (node == nullptr) return result;
    if (!node->is_array()) fail(node->source(), formatted("`{}` must be a list of strings", key));
    for (const toml::node& element : *node->as_array()) {
      result.push_back(
          {scalar<std::string>(&element, key, "a list of strings").value_or(""), place(element.source())});
    }
    return result;
  }

  std::optional<int64_t> bytes(const toml::node* node, std::string_view key) const {
    if (node == nullptr) return std::nullopt;
    const std::optional<int64_t> size =
        node->is_integer() ? node->value<int64_t>() : parse_bytes(node->value_or(std::string_view("?")));
    if (!size || *size < 0)
      fail(node->source(), formatted("`{}` must be a size such as \"500 MB\" or \"1.5 TiB\"", key));
    return size;
  }

  void read_rules(const toml::table& rules, Config& config) const {
    check_keys(rules, rule_names_, "rule");
    for (const auto& [name, level] : rules) {
      const std::optional<Severity> severity = severity_named(level.value_or(std::string_view()));
      if (!severity)
        fail(level.source(), formatted(R"(`{}` must be "off", "note", "warning" or "error")", name.str()));
      config.rules.emplace(name.str(), *severity);
    }
  }

  void read_path_ignores(const toml::table& ignores, Config& config) const {
    for (const auto& [pattern, names] : ignores) {
      for (const Config::Pattern& name : patterns(&names, pattern.str())) {
        if (std::ranges::find(rule_names_, name.text) == rule_names_.end() &&
            std::ranges::find(group_names_, name.text) == group_names_.end())
          throw InputError(formatted("{}: unknown rule `{}`; the nearest is `{}`", name.place, name.text,
                                     nearest(name.text, rule_names_)));
        config.per_path_ignores[name.text].add(pattern.str().substr(pattern.str().starts_with("./") ? 1 : 0));
      }
    }
  }

  void read_values(const toml::table& values, const std::string& prefix, TemplateValues& out) const {
    for (const auto& [key, value] : values) {
      const std::string name = prefix + std::string(key.str());
      if (value.is_table()) read_values(*value.as_table(), name + ".", out);
      if (!value.is_table()) out[name] = template_value(value);
    }
  }

  TemplateValue template_value(const toml::node& value) const {
    using Kind = TemplateValue::Kind;
    if (value.is_string()) return {Kind::kText, value.value_or(std::string())};
    TemplateValue result{Kind::kText, std::string(file_->slice(locate(value.source()).span))};
    if (value.is_boolean()) result.kind = Kind::kBool;
    if (value.is_number()) result.kind = Kind::kNumber;
    if (const toml::array* items = value.as_array()) {
      result.kind = Kind::kList;
      for (const toml::node& item : *items) result.items.push_back(template_value(item));
    }
    return result;
  }

  void read_columns(const toml::table& columns, Table& table) const {
    for (const auto& [name, spelled] : columns) {
      const std::string text = scalar<std::string>(&spelled, name.str(), "the name of a type").value_or("");
      const std::string_view head = trim(std::string_view(text).substr(0, text.find_first_of("<(")));
      const Type type = type_named(head);
      if (type == Type::kOther && std::ranges::find(kTypeNames, upper_case(head)) == kTypeNames.end()) {
        fail(spelled.source(), formatted("`{}` is not a BigQuery type", text));
      }
      table.columns.push_back({std::string(name.str()), type, fixed_width(head)});
    }
  }

  TablePtr read_table(std::string_view name, const toml::table& entry) const {
    check_keys(entry, kTableKeys, "key");
    auto table = std::make_shared<Table>();
    table->name = table_key(name);
    std::erase(table->name, '`');
    if (const toml::node* node = entry.get("partition_by")) {
      table->partitioning =
          parse_partitioning(scalar<std::string>(node, "partition_by", "a string").value_or(""));
      if (!table->partitioning)
        fail(node->source(),
             R"x(`partition_by` must be as in DDL, such as "day" or "DATE(event_ts)", or "none")x");
      table->partitioning->declared = locate(node->source());
    }
    if (entry.contains("cluster_by")) table->cluster_by.emplace();
    for (Config::Pattern& column : patterns(entry.get("cluster_by"), "cluster_by"))
      table->cluster_by->push_back(std::move(column.text));
    if (const toml::table* columns = section(entry.get("columns"), "columns")) read_columns(*columns, *table);
    if (const toml::node* node = entry.get("late_data")) {
      table->late_data = parse_duration(node->value_or(std::string_view()));
      if (!table->late_data)
        fail(node->source(), R"(`late_data` must be a duration such as "72h" or "3 days")");
    }
    table->requires_partition_filter =
        scalar<bool>(entry.get("require_partition_filter"), "require_partition_filter", "true or false");
    table->stable_partition =
        scalar<bool>(entry.get("stable_partition"), "stable_partition", "true or false");
    table->changed_at =
        scalar<std::string>(entry.get("changed_at"), "changed_at", "the name of a column").value_or("");
    table->full_scan =
        scalar<std::string>(entry.get("full_scan"), "full_scan", "a string that gives the reason");
    table->bytes = bytes(entry.get("bytes"), "bytes");
    if (const std::optional<double> rows = number(entry.get("rows"), "rows"))
      table->rows = std::llround(*rows);
    if (const std::optional<double> count = number(entry.get("partitions"), "partitions"))
      table->partition_count = std::llround(*count);
    return table;
  }

  SourcePtr file_;
  Names rule_names_;
  Names group_names_;
};

}  // namespace

void refuse_deep_keys(const SourceFile& file) {
  size_t parts = 1;
  char quote = '\0';
  bool is_escaped = false;
  for (const char& c : file.text()) {
    if (c == '\n' || (quote == '\0' && (c == ',' || c == '='))) parts = 1;
    if (c == '\n' || (c == quote && c != '#' && !is_escaped)) {
      quote = '\0';
    } else if (quote == '\0' && (c == '"' || c == '\'' || c == '#')) {
      quote = c;
    }
    is_escaped = quote == '"' && c == '\\' && !is_escaped;
    if (quote == '\0' && c == '.' && ++parts > limits::kTomlKeyParts)
      throw InputError(formatted("{}:{}: this key is past the limit of {} parts", file.path(),
                                 file.position(span_in({&c, 1}, file.text()).begin).line,
                                 limits::kTomlKeyParts));
  }
}

Config parse_config(const SourcePtr& file, Names rule_names, Names group_names) {
  return ConfigReader(file, rule_names, group_names).read();
}

}  // namespace prunelint
