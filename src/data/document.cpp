#include "data/document.h"
#include "text/ascii.h"

#include <algorithm>

namespace prunelint {
namespace {

const DataNode kNothing;

}  // namespace

const DataNode& DataNode::operator[](std::string_view key) const {
  // Of two equal keys the later counts.
  const auto found = std::find_if(entries.rbegin(), entries.rend(),
                                  [key](const Entry& entry) { return entry.key->text == key; });
  return found == entries.rend() ? kNothing : *found->value;
}

std::vector<std::string> DataNode::texts() const {
  if (kind != Kind::kList) return text.empty() ? std::vector<std::string>() : std::vector{text};
  std::vector<std::string> result;
  result.reserve(items.size());
  for (const DataNode* item : items) result.push_back(item->text);
  return result;
}

bool is_true(const DataNode& node) { return same_name(node.text, "true"); }

bool is_yaml(std::string_view path) { return path.ends_with(".yml") || path.ends_with(".yaml"); }

const DataNode& Document::root() const { return top != nullptr ? *top : kNothing; }

}  // namespace prunelint
