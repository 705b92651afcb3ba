// Reads each project file once, and never a file outside the project. It is safe to share between threads.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "data/document.h"
#include "frontends/dataform/sqlx.h"
#include "frontends/lazy.h"
#include "text/files.h"

namespace prunelint::dataform {

struct Source {
  std::string relative;
  SourcePtr file;  // It is empty if the file does not exist.
  bool is_there = false;
  std::string refusal;  // Why the file is not read although it exists.
  std::optional<Sqlx> sqlx;
  std::shared_ptr<const Document> yaml;

  Lazy<DerivedText> module;
  // A sorted search index: the first eight bytes from the start of each word, with their offset.
  Lazy<std::vector<std::pair<uint64_t, uint32_t>>> index;
};

using SourceTable = std::unordered_map<std::string, std::shared_ptr<const Source>>;

class Sources {
 public:
  // A file that is as it was in `earlier` gets the very same Source. That table must outlive this.
  Sources(const Files& store, std::string shown_root, const SourceTable* earlier)
      : files(store), root(std::move(shown_root)), real_root_(files.real_path(root)), earlier_(earlier) {}

  const Source& at(const std::string& relative) const;
  SourceTable read_so_far() const;

  // Returns the files that have been loaded as modules.
  std::vector<const Source*> modules() const;

  // Wraps the file as a CommonJS function, or returns nothing if it is missing. Throws InputError.
  std::optional<std::string> module_code(const std::string& relative) const;

  struct Place {
    const Source* source = nullptr;
    std::string_view at;
  };
  // The innermost frame of a JavaScript stack that lies in the project's own files.
  Place innermost(std::string_view stack) const;

  const Files& files;
  const std::string root;

 private:
  void read(Source& source) const;

  std::string real_root_;
  const SourceTable* earlier_;
  mutable std::mutex mutex_;
  mutable SourceTable sources_;
};

}  // namespace prunelint::dataform
