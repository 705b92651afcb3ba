// These language features expect a document whose results are up to date.
#pragma once

#include <string>
#include <string_view>

#include "lsp/session.h"

namespace prunelint::lsp {

// Where a finding is shown. One that points into another file is shown on the first line of its model.
Location shown_place(const OpenDocument& document, const Finding& finding, const SourcePtr& buffer);
Json diagnostic_of(const Session& session, const Finding& finding, const Location& place);
Json diagnostics_of(Session& session, const OpenDocument& document);

// Each of these answers one LSP request.
Json code_actions(Session& session, OpenDocument& document, const Json& params);
Json hover(Session& session, OpenDocument& document, const Json& params);
Json inlay_hints(Session& session, OpenDocument& document, const Json& params);

inline constexpr const char* kFixAllKind = "source.fixAll.prunelint";

// Writes the page to the user's cache folder, since a link needs a file. The URI is empty if that fails.
const std::string& rule_page_uri(std::string_view rule);

}  // namespace prunelint::lsp
