#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/catalog.h"
#include "frontends/unit.h"
#include "lint/finding.h"
#include "text/glob.h"

namespace prunelint {

inline constexpr std::string_view kConfigFileName = "prunelint.toml";

// Paths are relative to the file's folder.
struct Config {
  struct Pattern {
    std::string text;
    std::string place;  // path:line:column
  };

  std::vector<Pattern> exclude;
  std::map<std::string, IgnoreRules> per_path_ignores;  // by rule or group
  std::vector<Pattern> catalog;
  bool is_all_bigquery = false;  // Otherwise the dialect of a file is worked out.
  std::string target;
  std::string vars;  // It is a JSON object, or empty.
  std::string baseline;
  std::optional<int64_t> min_table_bytes;
  Pricing pricing;
  double max_cost_increase = 100;  // in dollars a month
  std::map<std::string, Severity, std::less<>> rules;
  TemplateValues template_values;
  Declarations tables;
};

// The TOML library builds a table for each part of a key, and recurses through them all. Throws InputError.
void refuse_deep_keys(const SourceFile& file);

// Throws InputError, naming the line and the cause.
Config parse_config(const SourcePtr& file, std::span<const std::string_view> rule_names,
                    std::span<const std::string_view> group_names);

}  // namespace prunelint
