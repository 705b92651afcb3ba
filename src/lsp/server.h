#pragma once

#include <istream>
#include <ostream>
#include <string_view>

#include "workspace/run.h"

namespace prunelint::lsp {

// Serves one client until it leaves, and returns the exit status. Each file is checked as `request` says.
int serve(const Request& request, std::string_view version, std::istream& in, std::ostream& out);

}  // namespace prunelint::lsp
