// Template markers that stand in SQL: `{{ x }}`, `{{.x}}`, `${x}`, `{x}` and `{% tag %}`.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace prunelint {

// The length of the placeholder that `text` starts with, or 0. Inside quotes the test is stricter,
// because braces are ordinary there.
size_t hole_length(std::string_view text, bool inside_quotes);

// The trimmed inside of a placeholder or tag: `x` for `{{- x }}`.
std::string_view hole_content(std::string_view marker);

// The text before, between and after its `{{ }}` markers.
std::vector<std::string_view> between_holes(std::string_view text);

// Whether a `{{ }}` marker is Go template control flow, such as `{{if .x}}` or `{{end}}`.
bool is_control_action(std::string_view marker);

}  // namespace prunelint
