// Converts between byte offsets and the protocol's lines and code units.
#pragma once

#include <string>
#include <string_view>

#include "lsp/protocol.h"
#include "text/source_file.h"

namespace prunelint::lsp {

enum class Encoding : uint8_t { kUtf8, kUtf16, kUtf32 };

std::string_view name_of(Encoding encoding);
// Picks the first supported encoding that the client offers, or else UTF-16.
Encoding choose_encoding(const Json& offered);

size_t count_units(std::string_view text, Encoding encoding);
// A position past the end of its line, or of the text, is clamped to that end.
size_t offset_at(std::string_view text, const Json& position, Encoding encoding);
Json position_at(const SourceFile& file, uint32_t offset, Encoding encoding);

// Applies one item of `contentChanges`.
void apply_change(std::string& text, const Json& change, Encoding encoding);

}  // namespace prunelint::lsp
