#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "text/source_map.h"

namespace prunelint {

// The script that BigQuery would receive, and the way back to what the user wrote.
struct Unit {
  std::shared_ptr<SourceMap> map;
  std::string_view script;
};

using TemplateValues = std::map<std::string, std::string, std::less<>>;

}  // namespace prunelint
