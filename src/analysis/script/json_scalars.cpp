#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/script/folding.h"
#include "text/ascii.h"
#include "text/input_limits.h"

namespace prunelint {

std::optional<Scalar> member_of_json(const Scalar& json, std::span<const std::string_view> keys) {
  if (json.kind == Scalar::Kind::kNull) return json;
  // Serialising JSON is recursive, so text that may be deeply nested is refused.
  const auto brackets = std::ranges::count_if(json.text, [](char c) { return c == '[' || c == '{'; });
  if (static_cast<size_t>(brackets) > limits::kNesting) return std::nullopt;
  const nlohmann::json root = nlohmann::json::parse(json.text, nullptr, false);
  if (root.is_discarded()) return std::nullopt;
  const nlohmann::json* node = &root;
  for (const std::string_view key : keys) {
    if (!node->contains(key)) return Scalar();
    node = &node->at(key);
  }
  return Scalar{Scalar::Kind::kText, node->dump()};
}

std::optional<Scalar> scalar_in_json(const Scalar& json, std::string_view path) {
  if (!path.starts_with('$')) return std::nullopt;
  std::vector<std::string_view> keys;
  for (path.remove_prefix(1); !path.empty(); path.remove_prefix(1 + keys.back().size())) {
    keys.push_back(path.substr(1, path.find('.', 1) - 1));
    if (path[0] != '.' || !std::ranges::all_of(keys.back(), is_word_char)) return std::nullopt;
  }
  std::optional<Scalar> member = member_of_json(json, keys);
  if (!member || member->kind == Scalar::Kind::kNull) return member;
  const nlohmann::json value = nlohmann::json::parse(member->text);
  if (value.is_null() || value.is_structured()) return Scalar();
  if (value.is_string()) member->text = value.get<std::string>();
  return member;
}

}  // namespace prunelint
