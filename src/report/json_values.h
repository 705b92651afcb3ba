// These helpers are shared by the JSON output of every command.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <ostream>
#include <vector>

#include "text/unicode.h"

namespace prunelint {

using Json = nlohmann::ordered_json;

inline constexpr std::string_view kJsonOpening = R"({"version": 1)";

inline Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(valid_utf8(text)); }

template <typename Value>
Json value_or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

// Writes a list as a further member, one item to a line, so that a long list is never held twice.
template <typename Item, typename Convert>
void write_json_list(std::ostream& out, std::string_view name, const std::vector<Item>& items,
                     const Convert& convert) {
  out << ",\n \"" << name << "\": [";
  for (const Item& item : items) out << (&item == items.data() ? "\n  " : ",\n  ") << convert(item).dump();
  out << (items.empty() ? "]" : "\n ]");
}

}  // namespace prunelint
