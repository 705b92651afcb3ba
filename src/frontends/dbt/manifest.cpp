#include "frontends/dbt/manifest.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>
#include <unordered_map>

#include "text/ascii.h"
#include "text/format.h"
#include "text/input_limits.h"

namespace prunelint::dbt {
namespace {

using Kind = DataNode::Kind;
using nlohmann::json;

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

// `path` leads to the map that `key` stands in.
bool is_wanted(const std::vector<std::string>& path, std::string_view key) {
  if (path.empty()) return is_among(key, {"metadata", "nodes", "sources", "macros"});
  if (path[0] == "metadata")
    return is_among(key, {"dbt_schema_version", "dbt_version", "adapter_type", "project_name"});
  if (path.size() == 1 && path[0] == "macros")
    return !key.starts_with("macro.dbt.") && !key.starts_with("macro.dbt_bigquery.");
  if (path.size() == 1)
    return is_among(key.substr(0, key.find('.')), {"model", "snapshot", "seed", "source"});
  if (path.size() == 2) {
    return is_among(
        key,
        {"name",          "version",  "latest_version", "resource_type", "package_name", "original_file_path",
         "fqn",           "database", "schema",         "alias",         "identifier",   "source_name",
         "config",        "meta",     "source_meta",    "columns",       "language",     "raw_code",
         "compiled_code", "macro_sql"});
  }
  if (path[2] == "columns" && path.size() == 4) return key == "name" || key == "data_type";
  return path.size() > 3 || path[2] != "config" ||
         !is_among(key, {"docs", "contract", "persist_docs", "quoting", "column_types", "grants", "labels",
                         "packages"});
}

// NOLINTBEGIN(readability-identifier-naming): the parser's names
class Collector {
 public:
  Collector(Document& document, bool metadata_only) : document_(document), metadata_only_(metadata_only) {}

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
    skips_next_ = !is_wanted(path_, name) || (metadata_only_ && path_.empty() && name != "metadata");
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
    const bool ends_metadata = path_.size() == 1 && path_[0] == "metadata";
    if (path_.size() == 2 && path_[0] == "nodes") drop_unused_code(*open_.back());
    open_.pop_back();
    if (!path_.empty()) path_.pop_back();
    return !metadata_only_ || !ends_metadata;
  }

  // Compiled code is most of a large manifest, and only stands in for an incremental model's body.
  static void drop_unused_code(const DataNode& node) {
    const DataNode& code = node["compiled_code"];
    if (!code.is_null() && node["config"]["materialized"].text != "incremental")
      std::string().swap(const_cast<DataNode&>(code).text);
  }

  Document& document_;
  bool metadata_only_;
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
std::string describe_failure(const std::string& path, std::string_view failure) {
  const size_t line = failure.find("at line ");
  const size_t column = failure.find(", column ");
  const size_t cause = failure.find(" - ");
  if (line == std::string_view::npos || cause == std::string_view::npos)
    return formatted("{}: the JSON cannot be read: {}", path, excerpt(failure, 120));
  return formatted("{}:{}:{}: the JSON is broken: {}", path, failure.substr(line + 8, column - line - 8),
                   failure.substr(column + 9, failure.find(':', column) - column - 9),
                   failure.substr(cause + 3, failure.find("; last read") - cause - 3));
}

std::shared_ptr<const Document> read(const Files& files, const std::string& path, bool metadata_only) {
  const auto document = std::make_shared<Document>();
  Collector collector(*document, metadata_only);
  const std::unique_ptr<std::istream> stream = files.open(path);
  // UTF-16 cannot be streamed, but comes only from a shell's redirection of a small file.
  if (const int first = stream->peek(); first == 0xFF || first == 0xFE) {
    try {
      std::istringstream decoded(std::string(SourceFile(path, files.read(path)).text()));
      json::sax_parse(static_cast<std::istream&>(decoded), &collector);
    } catch (const LimitExceeded& limit) {
      throw InputError(formatted("{}: it is UTF-16, and {}; save it as UTF-8", path, limit.what()));
    }
  } else {
    json::sax_parse(*stream, &collector);
  }
  if (!collector.failure.empty()) throw InputError(describe_failure(path, collector.failure));
  return document;
}

}  // namespace

std::shared_ptr<const Document> read_manifest(const Files& files, const std::string& path) {
  std::shared_ptr<const Document> manifest = read(files, path, false);
  if (manifest->root()["metadata"]["dbt_schema_version"].text.find("manifest") == std::string::npos)
    throw InputError(path + ": it is JSON, but not a dbt manifest: `metadata.dbt_schema_version` names none");
  return manifest;
}

std::shared_ptr<const Document> read_manifest_metadata(const Files& files, const std::string& path) {
  return read(files, path, true);
}

}  // namespace prunelint::dbt
