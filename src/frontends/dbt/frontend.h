#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "frontends/framework.h"

namespace prunelint::dbt {

// `root` is empty or ends in a slash. Without a manifest, it must hold a dbt_project.yml.
// `manifest_path` is empty if there is none. Throws InputError if it is broken.
std::unique_ptr<FrameworkProject> open_project(const Files& files, const std::string& root,
                                               const std::string& manifest_path,
                                               const FrameworkOptions& options);

}  // namespace prunelint::dbt
