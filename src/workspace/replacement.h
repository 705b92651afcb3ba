#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace prunelint {

// Puts the bytes in the file's place in one step, with its owner and its mode, or makes the file.
// `is_as_expected` is asked just before that step. Throws InputError, and then nothing has changed. Returns a
// warning, or nothing.
std::string replace_file(const std::string& path, std::string_view bytes,
                         const std::function<bool()>& is_as_expected);

}  // namespace prunelint
