// Where the entries of a property file lie, found from its indentation alone. YAML is slow to parse, and one
// model needs one entry of a file that may describe thousands.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace prunelint::dbt {

struct Outline {
  struct Entry {
    std::string_view section;
    std::string_view name;
    std::string_view text;  // whole lines, which are a list of one item
  };

  std::vector<Entry> entries;
};

// Nothing unless the file is lists in block style whose items each have a plain name.
std::optional<Outline> outline_of(std::string_view yaml);

}  // namespace prunelint::dbt
