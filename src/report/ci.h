// Reports for CI services. Each keeps names and SQL from the checked files as plain text.
#pragma once

#include <ostream>
#include <string>

#include "check/results.h"

namespace prunelint {

void write_github(std::ostream& out, const Results& results);
// Paths are relative to `project_folder`, which is absolute.
void write_gitlab(std::ostream& out, const Results& results, const std::string& project_folder);
void write_junit(std::ostream& out, const Results& results);
void write_markdown(std::ostream& out, const Results& results);
void write_sarif(std::ostream& out, const Results& results, std::string_view version);

}  // namespace prunelint
