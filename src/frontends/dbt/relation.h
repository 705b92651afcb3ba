#pragma once

#include <string>
#include <string_view>

#include "frontends/jinja/value.h"

namespace prunelint::dbt {

// Stands for the dataset where no profile names it.
inline constexpr std::string_view kTargetDataset = "{{target.schema}}";

inline constexpr std::string_view kEphemeralPrefix = "__dbt__cte__";

// The name of a table. A part that is not known is left out, or holds a hole.
struct Relation {
  std::string project;
  std::string dataset;
  std::string table;

  // `sql` quotes the name with backticks, and `key` gives it as the catalog compares it.
  std::string sql() const;
  std::string key() const;
};

// Makes the value of `ref`, `source` or `this`. If `filtered` is set, it renders as that, as in microbatch.
jinja::Value relation_value(Relation relation, std::string filtered = {});

// A rendered name, trimmed and with no space in its holes.
std::string name_part(const jinja::Value& value);

}  // namespace prunelint::dbt
