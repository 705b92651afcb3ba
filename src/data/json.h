#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "data/document.h"
#include "text/derived_text.h"
#include "text/files.h"

namespace prunelint {

// What to keep of a large file. `path` has the keys that lead to a map.
struct JsonFilter {
  bool (*keeps)(const std::vector<std::string>& path, std::string_view key) = nullptr;
  // Called with each list or map that is kept, once it is whole. False stops the reading.
  bool (*finish)(const std::vector<std::string>& path, DataNode& node) = nullptr;
};

// A member that is null is left out. These throw InputError, naming the line.
std::shared_ptr<const Document> parse_json(std::string_view text, const std::string& path,
                                           const JsonFilter& filter = {}, size_t first_line = 1);
// The file is streamed.
std::shared_ptr<const Document> read_json(const Files& files, const std::string& path,
                                          const JsonFilter& filter = {});

std::string json_string(std::string_view text);
// Throws LimitExceeded.
std::string json_text(const DataNode& node);

// The text of an object's own member, as far as there is any. Empty if it has none of that name.
std::string_view member_in_json(std::string_view object, std::string_view key);

// `value`, with each character tied to its spelling in `written`, the string with its quotes.
DerivedText text_of_json_string(std::string_view written, std::string_view value);

}  // namespace prunelint
