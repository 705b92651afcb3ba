#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "frontends/dataform/graph.h"
#include "frontends/framework.h"

namespace prunelint::dataform {

inline constexpr std::string_view kSettingsFile = "workflow_settings.yaml";
inline constexpr std::string_view kOldSettingsFile = "dataform.json";

// `root` is empty or ends in a slash. With no `graph_path`, the source is run. Throws InputError for a broken
// graph.
std::unique_ptr<FrameworkProject> open_project(const Files& files, const std::string& root,
                                               const std::string& graph_path,
                                               const FrameworkOptions& options);

// The layouts of the project's tables, its views, and the tables that its operations create.
Declarations tables_of(const Sources& sources, const Graph& graph);

// Empty for an action that is disabled, or whose JavaScript failed.
Variants action_units(const Sources& sources, const Graph& graph, const Action& action,
                      const Declarations& tables);

}  // namespace prunelint::dataform
