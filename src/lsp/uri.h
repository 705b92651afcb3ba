#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace prunelint::lsp {

// Returns an absolute path, or nothing if the scheme is not `file`.
std::optional<std::string> path_of_uri(std::string_view uri);
std::string uri_of_path(const std::string& path);

}  // namespace prunelint::lsp
