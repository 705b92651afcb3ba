// Finds the project's models that a changed macro or property file may affect. It errs towards too many.
#pragma once

#include <string>
#include <vector>

#include "frontends/dbt/model.h"

namespace prunelint::dbt {

class Project;

std::vector<const Model*> affected_by_macros(const Project& project, const std::string& path);
std::vector<const Model*> affected_by_properties(const Project& project, const Document& properties);

}  // namespace prunelint::dbt
