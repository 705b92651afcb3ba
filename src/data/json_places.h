// Where values stand in JSON text, which the parser does not tell.
#pragma once

#include <string_view>

#include "text/derived_text.h"

namespace prunelint {

// The text of an object's own member, as far as there is any. Empty if it has none of that name.
std::string_view member_in_json(std::string_view object, std::string_view key);

// `value`, with each character tied to its spelling in `written`, the string with its quotes.
DerivedText text_of_json_string(std::string_view written, std::string_view value);

}  // namespace prunelint
