#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "frontends/site.h"

namespace prunelint::dataform {

inline constexpr std::string_view kSettingsFile = "workflow_settings.yaml";
inline constexpr std::string_view kOldSettingsFile = "dataform.json";

// `root` is empty or ends in a slash. With no `graph_path`, the source is run. Throws InputError for a broken
// graph.
std::unique_ptr<Site> open_site(const Files& files, const std::string& root, const std::string& graph_path,
                                const SiteOptions& options);

}  // namespace prunelint::dataform
