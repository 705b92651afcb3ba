#pragma once

#include <string>
#include <string_view>

#include "lint/finding.h"

namespace prunelint {

enum class Ink : uint8_t { kBold, kRed, kYellow, kGreen, kCyan, kBlue };

struct Style {
  bool colour = false;

  // The text is made printable, so that nothing in a user's file can steer the terminal.
  std::string operator()(Ink ink, std::string_view text) const;
};

Ink ink_of(Severity severity);

// Returns `path:line:column`.
std::string place_of(const Location& location);

// Escapes the path, and makes it a `file:` URI if it is absolute.
std::string uri_reference(const std::string& path);

std::string one_line(std::string_view text);
// Returns the place, severity, rule and message as one printable line.
std::string concise_line(const Finding& finding);
// Returns named lines that say how often a finding recurs and what it costs.
std::vector<std::pair<std::string_view, std::string>> cost_lines(const Finding& finding);
// Returns text such as "`orders`, every 24 hours".
std::string describe_schedule(const Schedule& schedule);
// Escapes the text for XML or HTML.
std::string markup_text(std::string_view text);

}  // namespace prunelint
