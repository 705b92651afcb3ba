#pragma once

#include "text/source_file.h"

namespace prunelint {

// The comments of SQL, Jinja, JavaScript or YAML, which the users' files mix freely. A string is text, unless
// it holds one of `statements`, as that of an EXECUTE IMMEDIATE does.
std::vector<std::string_view> comments_in(std::string_view text, const std::vector<Span>& statements);

}  // namespace prunelint
