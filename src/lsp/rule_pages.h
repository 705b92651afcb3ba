#pragma once

#include <string>
#include <string_view>

namespace prunelint::lsp {

// A link needs a file, so the page is put in the user's cache folder. Empty if that cannot be written.
const std::string& rule_page_uri(std::string_view rule);

}  // namespace prunelint::lsp
