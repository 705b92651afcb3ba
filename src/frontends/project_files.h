// Reads a project's shared store, and keeps what is wrong with them so that each fault is reported once.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "data/document.h"
#include "frontends/unit.h"
#include "text/files.h"

namespace prunelint {

class ProjectFiles {
 public:
  explicit ProjectFiles(const Files& files) : store(files) {}

  // Empty if it cannot be read.
  SourcePtr read(const std::string& path) const;
  std::shared_ptr<const Document> parse(SourcePtr yaml) const;
  void report(const SourcePtr& file, Problem problem) const;

  std::vector<Unit> problems() const;

  const Files& store;

 private:
  mutable std::mutex mutex_;
  mutable std::map<std::pair<std::string, std::string>, Unit> problems_;
};

}  // namespace prunelint
