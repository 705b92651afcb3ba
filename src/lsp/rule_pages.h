#pragma once

#include <string>
#include <string_view>

namespace prunelint::lsp {

// Writes the page to the user's cache folder, since a link needs a file. The URI is empty if that fails.
const std::string& rule_page_uri(std::string_view rule);

}  // namespace prunelint::lsp
