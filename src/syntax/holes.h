// Recognises template markers in SQL: `{{ x }}`, `{{.x}}`, `${x}`, `{x}` and `{% tag %}`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace prunelint {

// Returns the length of a leading placeholder, or 0. The test is stricter in quotes, where braces are common.
size_t hole_length(std::string_view text, bool inside_quotes);

// Measures `%s`, `%(name)s`, `{0}` or `{}`, which are a hole only as a whole value, or as the date that
// starts one.
size_t positional_length(std::string_view text);

// Whether a token is a placeholder, or a string or a quoted name with one inside.
bool holds_placeholder(std::string_view token);

// Whether the text has a field that takes its value by its place among the others: `?`, `%s` or `{}`.
bool holds_positional_field(std::string_view sql);

// The trimmed inside of a placeholder or tag: `x` for `{{- x }}`.
std::string_view hole_content(std::string_view marker);

struct MovedDate {
  std::string hole;
  int64_t days = 0;
};
// Gives `{{ ds }}` and -3 for Airflow's `{{ macros.ds_add(ds, -3) }}`.
std::optional<MovedDate> moved_date_in(std::string_view text);

// Splits the text at its `{{ }}` markers, and returns the parts around them.
std::vector<std::string_view> between_holes(std::string_view text);

// Whether a `{{ }}` marker is Go template control flow, such as `{{if .x}}` or `{{end}}`.
bool is_control_action(std::string_view marker);

}  // namespace prunelint
