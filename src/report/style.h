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

// path:line:column
std::string place_of(const Location& location);

// Escaped, and a `file:` URI if the path is absolute.
std::string uri_reference(const std::string& path);

std::string one_line(std::string_view text);
// The place, severity, rule and message, printable.
std::string concise_line(const Finding& finding);
// How often a finding recurs and what it costs, in kind and in figures, each with a name.
std::vector<std::pair<std::string_view, std::string>> cost_lines(const Finding& finding);
// "`orders`, every 24 hours"
std::string describe_schedule(const Schedule& schedule);
// As text in XML or HTML.
std::string markup_text(std::string_view text);

}  // namespace prunelint
