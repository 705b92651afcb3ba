// Splits a SQLX file into sections as Dataform does.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "frontends/unit.h"

namespace prunelint::dataform {

enum class Section : uint8_t { kQuery, kWhere, kPreOperations, kPostOperations };

// These must match the names in api.js.
inline constexpr std::array<std::string_view, 4> kSectionNames = {"query", "where", "preOps", "postOps"};

// Every string_view is a view into the file.
struct Sqlx {
  struct Part {
    enum class Kind : uint8_t { kText, kPlaceholder, kSeparator };

    Kind kind;
    std::string_view source;
  };

  std::string_view config;                // The config block, including its braces.
  std::vector<std::string_view> scripts;  // the inside of each `js` block
  std::array<std::vector<Part>, kSectionNames.size()> sections;
  std::array<std::string_view, kSectionNames.size()>
      blocks;                        // Each runs from its keyword to its closing brace.
  std::string_view misspelt_config;  // an opener that Dataform does not know, such as `config{`
  std::optional<Problem> problem;
};

Sqlx parse_sqlx(std::string_view text);

// Builds a script that defines the file's action and evaluates a section's placeholders on request.
DerivedText sqlx_script(const Sqlx& sqlx, std::string_view name);

}  // namespace prunelint::dataform
