// The files that a SQL template takes in with `{% include %}`.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "frontends/jinja/template.h"
#include "text/files.h"

namespace prunelint {

class Includes {
 public:
  Includes(const Files& files, const std::string& includer) : files_(files), includer_(includer) {}

  // It is null for a file that is not found, or is no valid template.
  const jinja::Body* find(std::string_view name);
  bool empty() const { return by_name_.empty(); }
  // The paths of those that are not SQL by themselves, such as a list of columns.
  std::vector<std::string> fragments() const;

 private:
  struct Included {
    SourcePtr file;
    jinja::Body body;
  };

  const Files& files_;
  const std::string& includer_;
  std::map<std::string, Included, std::less<>> by_name_;
};

}  // namespace prunelint
