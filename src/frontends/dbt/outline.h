// Locates the entries of a property file from its indentation alone. One model
// needs only one entry of a file that may describe thousands.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace prunelint::dbt {

struct Outline {
  struct Entry {
    std::string_view section;
    std::string_view name;
    std::string_view text;  // Whole lines, which parse as a YAML list of one item.
  };

  std::vector<Entry> entries;
};

// Returns nothing unless the file consists of block-style lists whose items each have a plain name.
std::optional<Outline> outline_of(std::string_view yaml);

}  // namespace prunelint::dbt
