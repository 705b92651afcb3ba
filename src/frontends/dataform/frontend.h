#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "frontends/framework.h"

namespace prunelint::dataform {

inline constexpr std::string_view kSettingsFile = "workflow_settings.yaml";
inline constexpr std::string_view kOldSettingsFile = "dataform.json";

// `root` is empty or ends in a slash. With no `graph_path`, the source is run. Throws InputError for a broken
// graph.
std::unique_ptr<FrameworkProject> open_project(const Files& files, const std::string& root,
                                               const std::string& graph_path,
                                               const FrameworkOptions& options);

}  // namespace prunelint::dataform
