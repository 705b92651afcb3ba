// YAML or JSON as a tree that remembers where each value is written.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "text/source_file.h"

namespace prunelint {

struct DataNode {
  enum class Kind : uint8_t { kNull, kText, kBool, kNumber, kList, kMap };

  struct Entry {
    const DataNode* key;
    const DataNode* value;
  };

  Kind kind = Kind::kNull;
  bool truth = false;
  bool flow = false;    // in brackets or braces
  bool shared = false;  // under an anchor, so that an edit would reach its aliases too
  bool exact = false;   // `source` ends where the scalar does
  std::string text;
  std::string_view
      source;  // a scalar with its quotes, or the first character of a list or map; empty for JSON
  std::vector<const DataNode*> items;
  std::vector<Entry> entries;  // merge keys are resolved
  // A long YAML map has its values here by key, and a long list its items by their `name`.
  std::shared_ptr<const std::unordered_map<std::string_view, std::vector<const DataNode*>>> index;

  // A null node for a key that is not there, so that paths need no checks.
  const DataNode& operator[](std::string_view key) const;
  // The items of a list whose `name` is this.
  std::vector<const DataNode*> named(std::string_view name) const;
  // Call this once it has all its items or entries.
  void index_if_long();
  bool is_null() const { return kind == Kind::kNull; }
  // The text of a scalar, or of each item of a list.
  std::vector<std::string> texts() const;
};

// Whether it is the word `true`, with or without quotes.
bool is_true(const DataNode& node);

struct Document {
  SourcePtr file;
  std::deque<DataNode> nodes;
  const DataNode* top = nullptr;
  std::optional<Problem> problem;

  const DataNode& root() const;
};

bool is_yaml(std::string_view path);

// The first document of the file, or of a part of it. A broken one has a problem and a null root.
std::shared_ptr<const Document> parse_yaml(SourcePtr file,
                                           std::optional<std::string_view> part = std::nullopt);

}  // namespace prunelint
