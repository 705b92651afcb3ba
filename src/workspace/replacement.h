#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>
#include "text/files.h"

namespace prunelint {

// Puts each file's bytes in its place in one step, with its owner and its mode, or makes the file.
// `is_as_expected` is asked of all of them just before the first step. Throws InputError, and then nothing
// has changed. Returns any warnings.
std::vector<std::string> replace_files(const std::vector<Replacement>& files,
                                       const std::function<bool(const Replacement&)>& is_as_expected);

}  // namespace prunelint
