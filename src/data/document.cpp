#include "data/document.h"
#include "text/ascii.h"

#include <algorithm>

namespace prunelint {
namespace {

const DataNode kNothing;
constexpr size_t kWorthAnIndex = 64;

}  // namespace

const DataNode& DataNode::operator[](std::string_view key) const {
  // Of two equal keys the later counts.
  if (index && kind == Kind::kMap) {
    const auto values = index->find(key);
    return values == index->end() ? kNothing : *values->second.back();
  }
  const auto found = std::find_if(entries.rbegin(), entries.rend(),
                                  [key](const Entry& entry) { return entry.key->text == key; });
  return found == entries.rend() ? kNothing : *found->value;
}

std::vector<const DataNode*> DataNode::named(std::string_view name) const {
  std::vector<const DataNode*> found;
  if (index && kind == Kind::kList) {
    const auto listed = index->find(name);
    return listed == index->end() ? found : listed->second;
  }
  std::ranges::copy_if(items, std::back_inserter(found),
                       [name](const DataNode* item) { return (*item)["name"].text == name; });
  return found;
}

void DataNode::index_if_long() {
  if (items.size() + entries.size() < kWorthAnIndex) return;
  std::unordered_map<std::string_view, std::vector<const DataNode*>> made;
  for (const auto& [key, value] : entries) made[key->text].push_back(value);
  for (const DataNode* item : items) made[(*item)["name"].text].push_back(item);
  index = std::make_shared<const decltype(made)>(std::move(made));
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
