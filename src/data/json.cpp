#include "data/json.h"

#include <nlohmann/json.hpp>
#include <unordered_map>

#include "text/ascii.h"
#include "text/format.h"
#include "text/input_limits.h"
#include "text/unicode.h"

namespace prunelint {
namespace {

using Kind = DataNode::Kind;
using nlohmann::json;

// NOLINTBEGIN(readability-identifier-naming): the parser's names
class Collector {
 public:
  Collector(Document& document, const JsonFilter& filter) : document_(document), filter_(filter) {}

  bool null() { return scalar(Kind::kNull, {}); }
  bool boolean(bool truth) { return scalar(Kind::kBool, truth ? "true" : "false"); }
  bool number_integer(int64_t number) { return scalar(Kind::kNumber, std::to_string(number)); }
  bool number_unsigned(uint64_t number) { return scalar(Kind::kNumber, std::to_string(number)); }
  bool number_float(double /*number*/, const std::string& text) { return scalar(Kind::kNumber, text); }
  bool string(const std::string& text) { return scalar(Kind::kText, text); }
  static bool binary(const json::binary_t& /*bytes*/) { return true; }
  bool start_object(size_t /*size*/) { return open(Kind::kMap); }
  bool start_array(size_t /*size*/) { return open(Kind::kList); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(const std::string& name) {
    if (skipped_levels_ > 0) return true;
    skips_next_ = filter_.keeps != nullptr && !filter_.keeps(path_, name);
    if (!skips_next_) key_ = name;
    return true;
  }

  bool parse_error(size_t /*offset*/, const std::string& /*token*/, const json::exception& error) {
    failure = error.what();
    return false;
  }

  std::string failure;

 private:
  DataNode* add(Kind kind) {
    if (skipped_levels_ > 0 || std::exchange(skips_next_, false)) return nullptr;
    DataNode& node = document_.nodes.emplace_back(DataNode{kind});
    if (open_.empty()) {
      document_.top = &node;
    } else if (open_.back()->kind == Kind::kList) {
      open_.back()->items.push_back(&node);
    } else {
      // Field names repeat in every node, so each is kept once.
      const DataNode*& name = names_[key_];
      if (name == nullptr) name = &document_.nodes.emplace_back(DataNode{.kind = Kind::kText, .text = key_});
      open_.back()->entries.push_back({name, &node});
    }
    return &node;
  }

  bool scalar(Kind kind, const std::string& text) {
    if (kind == Kind::kNull && skipped_levels_ == 0 && !open_.empty() && open_.back()->kind == Kind::kMap)
      skips_next_ = true;
    if (DataNode* node = add(kind)) {
      node->text = text;
      node->truth = kind == Kind::kBool && text == "true";
    }
    return true;
  }

  bool open(Kind kind) {
    if (open_.size() + skipped_levels_ == limits::kNesting) {
      failure = formatted("it is nested past the limit of {} levels", limits::kNesting);
      return false;
    }
    DataNode* node = add(kind);
    if (node == nullptr) {
      ++skipped_levels_;
      return true;
    }
    if (!open_.empty()) path_.push_back(key_);
    open_.push_back(node);
    return true;
  }

  bool close() {
    if (skipped_levels_ > 0) {
      --skipped_levels_;
      return true;
    }
    const bool goes_on = filter_.finish == nullptr || filter_.finish(path_, *open_.back());
    open_.pop_back();
    if (!path_.empty()) path_.pop_back();
    return goes_on;
  }

  Document& document_;
  const JsonFilter& filter_;
  std::vector<DataNode*> open_;
  std::vector<std::string> path_;
  std::unordered_map<std::string, const DataNode*> names_;
  std::string key_;
  size_t skipped_levels_ = 0;
  bool skips_next_ = false;
};
// NOLINTEND(readability-identifier-naming)

// From "[json.exception...] parse error at line 3, column 7: syntax error while parsing value - cause; last
// read: ...".
std::string describe_failure(const std::string& path, size_t first_line, std::string_view failure) {
  const size_t line = failure.find("at line ");
  const size_t column = failure.find(", column ");
  const size_t cause = failure.find(" - ");
  if (failure.find("empty input") != std::string_view::npos)
    return formatted("{}:{}: it is empty, where JSON is expected", path, first_line);
  if (line == std::string_view::npos || cause == std::string_view::npos)
    return formatted("{}:{}: the JSON cannot be read: {}", path, first_line, excerpt(failure, 120));
  return formatted("{}:{}:{}: the JSON is broken: {}", path,
                   first_line - 1 + std::stoul(std::string(failure.substr(line + 8, column - line - 8))),
                   failure.substr(column + 9, failure.find(':', column) - column - 9),
                   failure.substr(cause + 3, failure.find("; last read") - cause - 3));
}

template <typename Input>
std::shared_ptr<const Document> collect(Input&& input, const std::string& path, const JsonFilter& filter,
                                        size_t first_line = 1) {
  const auto document = std::make_shared<Document>();
  Collector collector(*document, filter);
  json::sax_parse(std::forward<Input>(input), &collector);
  if (!collector.failure.empty()) throw InputError(describe_failure(path, first_line, collector.failure));
  return document;
}

void write_json(const DataNode& node, size_t depth, std::string& text) {
  if (depth > limits::kNesting || text.size() > limits::kFileBytes)
    throw LimitExceeded("its aliases make the YAML too large or too deep");
  if (node.kind == Kind::kList || node.kind == Kind::kMap) {
    const size_t start = (text += node.kind == Kind::kList ? '[' : '{').size();
    for (const DataNode* item : node.items)
      write_json(*item, depth + 1, text += text.size() > start ? "," : "");
    for (const auto& [key, value] : node.entries)
      write_json(*value, depth + 1, text += (text.size() > start ? "," : "") + json_string(key->text) + ":");
    text += node.kind == Kind::kList ? ']' : '}';
  } else if (node.is_null()) {
    text += "null";
  } else if (node.kind == Kind::kBool && (same_name(node.text, "true") || same_name(node.text, "false"))) {
    text += lower_case(node.text);
  } else {
    text += node.kind == Kind::kNumber && json::accept(node.text) ? node.text : json_string(node.text);
  }
}

}  // namespace

std::shared_ptr<const Document> parse_json(std::string_view text, const std::string& path,
                                           const JsonFilter& filter, size_t first_line) {
  return collect(text, path, filter, first_line);
}

std::shared_ptr<const Document> read_json(const Files& files, const std::string& path,
                                          const JsonFilter& filter) {
  const std::unique_ptr<std::istream> bytes = files.open(path);
  DecodedStream decoded(*bytes, path);
  return collect(std::istream(&decoded), path, filter);
}

std::string json_string(std::string_view text) { return json(valid_utf8(text)).dump(); }

std::string json_text(const DataNode& node) {
  std::string text;
  write_json(node, 0, text);
  return text;
}

}  // namespace prunelint
