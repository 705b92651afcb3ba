// Finds the files that a change reaches, where only the changed ones are named.
#pragma once

#include <functional>
#include <set>

#include "workspace/configs.h"
#include "workspace/run.h"

namespace prunelint {

bool lies_in_any(const std::string& absolute, const std::set<std::string>& places);

// Adds to the request's paths the files that mention a table of a changed one, and keeps `now` the result of
// that request. `has_changed` takes an absolute path.
void add_readers(Request& request, RunResults& now,
                 const std::function<bool(const std::string&)>& has_changed, Files& files, Configs& configs);

}  // namespace prunelint
