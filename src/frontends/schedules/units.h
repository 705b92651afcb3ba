#pragma once

#include "frontends/schedules/configs.h"
#include "frontends/unit.h"

namespace prunelint::schedules {

struct Script {
  Unit unit;
  std::string_view sql;            // as the user wrote it
  std::vector<TablePtr> declared;  // its destination, or what its DDL creates
};

// A SELECT with a destination becomes the statement that has the same effect.
Script script_of(const Query& query);

}  // namespace prunelint::schedules
