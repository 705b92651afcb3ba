#pragma once

#include <string>

#include "workspace/run.h"

namespace prunelint {

// Checks the named paths and the readers of their tables, at the base and now, and keeps what is new or
// worse. Throws InputError.
RunResults run_against(const std::string& base, Request request, Files& files);

}  // namespace prunelint
