#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace prunelint::lsp {

// Absolute. Nothing for another scheme than `file`.
std::optional<std::string> path_of_uri(std::string_view uri);
std::string uri_of_path(const std::string& path);

}  // namespace prunelint::lsp
